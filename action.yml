name: claudevet
description: Check CLAUDE.md, skills, rules and memory against the repository, and say what a pull request broke.
branding:
  icon: check-circle
  color: orange

# An input that mirrors a setting has no default here, so that .claudevet.yml can set it.
inputs:
  github-token:
    description: Token that fetches the base and writes the comment.
    default: ${{ github.token }}
  path:
    description: Folder whose instruction files are checked, relative to the workspace.
    default: .
  config:
    description: Configuration file, instead of .claudevet.yml.
  policy:
    description: An organisation's settings, which the repository's may tighten but not loosen.
  min-score:
    description: Fail when the score is lower than this, from 0 to 100.
  ratchet:
    description: Below min-score, let a change pass unless it adds a high or med finding (true or false).
  max-drop:
    description: Fail when new high and med findings cost more points than this. Unless configured, 0.
  fail-on:
    description: Fail on a new finding of at least this severity (high, med or low).
  comment:
    description: When to comment on a pull request (always, auto or never). With auto, only if something changed or the gate failed.
    default: always
  suggest:
    description: Offer sure fixes and Claude's confirmed corrections to lines in the diff as suggested changes.
    default: "false"
  repair:
    description: On schedule or workflow_dispatch, keep one pull request with the sure fixes and the confirmed corrections.
    default: "false"
  sarif-file:
    description: Where to write the SARIF report. Empty writes none.
    default: claudevet.sarif
  json-file:
    description: Where to write the JSON report.
  html-file:
    description: Where to write the health view, one self-contained page.
  badge-file:
    description: Where to write the score as an SVG badge.
  from-json:
    description: In a workflow_run workflow, check nothing and post the comment from this JSON report of a fork's run.
  anthropic-api-key:
    description: API key that turns on Claude's review. If it is given but empty, the report says that the review was skipped.
    default: none
  claude-code-oauth-token:
    description: Token from `claude setup-token`, instead of an API key.
    default: none
  use-bedrock:
    description: Turn on Claude's review through Amazon Bedrock, with the job's AWS credentials (true or false).
  use-vertex:
    description: Turn on Claude's review through Google Vertex AI, with the job's Google credentials (true or false).
  use-foundry:
    description: Turn on Claude's review through Microsoft Foundry, with the job's key or token for it (true or false).
  analyze:
    description: What Claude reviews (changed, all, off, or a list of globs and file types). With a key, changed.
  model:
    description: Model of the review (sonnet, opus, fable or an id). Unless configured, sonnet.
  budget:
    description: Most that the review may cost, in US dollars. Unless configured, 2.
  timeout:
    description: Longest that the review may take, such as 90s. Unless configured, 10m.
  gate-analysis:
    description: With true all of Claude's findings count and a failed review fails the step, with false none counts. Unless configured, the confirmed ones count.
  analysis-cache:
    description: Folder that keeps reviews between runs, for actions/cache.

outputs:
  score:
    description: Health score from 2 to 100, and empty without instruction files.
  base-score:
    description: Score of the base, and empty without one.
  passed:
    description: Whether the gate passed (true or false).
  high:
    description: Number of high findings.
  med:
    description: Number of med findings.
  low:
    description: Number of low findings.
  new:
    description: Number of findings that the change brought.
  sarif-file:
    description: Path of the SARIF report, relative to the workspace.

runs:
  using: docker
  image: Dockerfile
