// Package annotate puts a result where people see it on GitHub: the log, annotations, outputs, the job summary,
// a pull request's comment and its suggested changes.
package annotate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/report"
)

// CommentMode says when a pull request gets a comment.
type CommentMode string

// The modes. With CommentAuto a comment is posted only if something changed or the gate failed, and is kept up to date from then on.
const (
	CommentAlways CommentMode = "always"
	CommentAuto   CommentMode = "auto"
	CommentNever  CommentMode = "never"
)

// Options say what a job does on a pull request.
type Options struct {
	Token   string
	Comment CommentMode
	// Suggest offers sure fixes and confirmed corrections as suggested changes.
	Suggest bool
	// Instance tells apart the runs of one step, as in a matrix. Each has a comment of its own.
	Instance string
}

// Job is one run of the action.
type Job struct {
	runner  *Runner
	options Options
	event   event
	api     *api
	// repo is "owner/name".
	repo, repoURL string
	// commentMarks open this job's comment. The first is written, and any is recognised.
	commentMarks []string
}

// OpenJob reads the job's event and GitHub's addresses. It assumes no address, so the token goes only where the runner says.
func OpenJob(runner *Runner, options Options) (*Job, error) {
	for _, variable := range []string{"GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "GITHUB_API_URL"} {
		if runner.getenv(variable) == "" {
			return nil, fmt.Errorf("%s is not set; `claudevet action` runs in GitHub Actions, and `claudevet` anywhere else", variable)
		}
	}
	j := &Job{runner: runner, options: options, repo: runner.getenv("GITHUB_REPOSITORY")}
	j.repoURL = strings.TrimRight(runner.getenv("GITHUB_SERVER_URL"), "/") + "/" + j.repo
	j.commentMarks = []string{j.commentMark()}
	var err error
	if j.event, err = readEvent(runner.getenv("GITHUB_EVENT_PATH")); err != nil {
		return nil, err
	}
	if j.api, err = newAPI(runner.getenv("GITHUB_API_URL"), runner.getenv("GITHUB_GRAPHQL_URL"), j.repo, options.Token); err != nil {
		return nil, err
	}
	return j, nil
}

// Publish shows a result and the files at the pull request's head, as a Checkout's Run returned them.
// A fault of GitHub's API is an annotation and no error, so it cannot change the verdict.
func (j *Job) Publish(ctx context.Context, r *check.Result, atPullHead map[string][]byte) error {
	var text strings.Builder
	if err := report.Text(&text, r); err != nil {
		return err
	}
	j.runner.Print(text.String())

	pull, head := j.ownPull(), newHeadFiles(r, atPullHead)
	shown, commit := r, r.Head
	if moved, ok := head.move(r); ok && pull != nil {
		shown, commit = moved, pull.head
	}
	links := j.linksTo(commit)
	links.DiffersAtHead = slices.Collect(maps.Keys(head.lines))
	if err := errors.Join(j.setOutputs(r), j.summarize(shown, links)); err != nil {
		return err
	}
	if pull != nil {
		refused := j.options.Suggest && !j.offerSuggestions(ctx, pull, suggestionsFor(r, head))
		j.excuse("the comment", j.comment(ctx, pull, resultNote(shown, links, refused)))
	}
	j.annotateResult(r, head)
	return nil
}

// Fail says in the summary, the outputs and an existing comment that the check could not run, so that no earlier verdict stands.
func (j *Job) Fail(ctx context.Context, cause error) {
	reason := j.runner.hide(cause.Error())
	if err := errors.Join(j.runner.SetOutput("passed", "false"), j.runner.addSummary(failureText(reason, ""))); err != nil {
		j.runner.Error(err)
	}
	// A cancelled run has usually made way for a newer one.
	if pull := j.ownPull(); pull != nil && ctx.Err() == nil {
		j.excuse("the comment", j.comment(ctx, pull, failureNote(reason, j.linksTo("").DetailsURL)))
	}
}

// ownPull returns the pull request that the job runs for, or nil.
func (j *Job) ownPull() *pull {
	p := j.event.PullRequest
	if p == nil {
		return nil
	}
	run, _ := strconv.ParseInt(j.runner.getenv("GITHUB_RUN_ID"), 10, 64) // without one, runs are not ordered
	return &pull{number: p.Number, head: p.Head.SHA, run: run}
}

func (j *Job) linksTo(commit string) (links report.MarkdownOptions) {
	if commit = cmp.Or(commit, j.runner.getenv("GITHUB_SHA")); isCommit(commit) {
		links.LinkPrefix = j.repoURL + "/blob/" + commit + "/"
	}
	if run := j.runner.getenv("GITHUB_RUN_ID"); run != "" {
		links.DetailsURL = j.repoURL + "/actions/runs/" + run
	}
	return links
}

func (j *Job) summarize(r *check.Result, links report.MarkdownOptions) error {
	var text strings.Builder
	// The summary is what the link to the details leads to.
	links.DetailsURL, links.MaxBytes = "", largestSummary
	if err := report.Markdown(&text, r, links); err != nil {
		return err
	}
	return j.runner.addSummary(text.String())
}

// setOutputs counts as the score does: the occurrences of one fault once, and of Claude's findings those that count.
func (j *Job) setOutputs(r *check.Result) error {
	counts, seen := map[string]int{}, map[[2]string]bool{}
	for _, f := range r.Findings {
		for _, name := range []string{string(f.Severity), string(f.Status)} {
			if key := [2]string{name, countedAs(&f)}; !seen[key] && !r.Advisory(&f) {
				seen[key] = true
				counts[name]++
			}
		}
	}
	var baseScore *int
	if r.Base != nil {
		baseScore = r.Base.Score
	}
	errs := []error{
		j.runner.SetOutput("score", numberOrEmpty(r.Score)),
		j.runner.SetOutput("base-score", numberOrEmpty(baseScore)),
		j.runner.SetOutput("passed", strconv.FormatBool(r.Passed)),
	}
	for _, name := range []string{string(finding.High), string(finding.Med), string(finding.Low), string(finding.New)} {
		errs = append(errs, j.runner.SetOutput(name, strconv.Itoa(counts[name])))
	}
	return cmp.Or(errs...)
}

// countedAs makes one finding of a line that both a rule and Claude report.
func countedAs(f *finding.Finding) string {
	if f.Source == finding.FromClaude {
		return f.Cause()
	}
	return f.Fingerprint
}

func numberOrEmpty(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

// excuse says why something is missing from the pull request.
func (j *Job) excuse(what string, err error) {
	switch {
	case err == nil:
	case !errors.Is(err, errReadOnly):
		j.runner.say(levelWarning, fmt.Sprintf("could not post %s: %v; the job summary has the report", what, err))
	case j.FromFork():
		j.runner.say(levelNotice, "did not post "+what+", since a fork's token is read-only; the job summary has the report")
	default:
		j.runner.say(levelNotice, "did not post "+what+", since the token lacks `pull-requests: write`; the job summary has the report")
	}
}

// event is what the action reads of the payload that started a workflow.
type event struct {
	PullRequest *struct {
		Number     int
		Head, Base pullSide
	} `json:"pull_request"`
	MergeGroup *struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	WorkflowRun *workflowRun `json:"workflow_run"`
	Repository  repository

	// These describe a push.
	Ref, Before     string
	Forced, Deleted bool
}

type pullSide struct {
	Ref, SHA string
	// Repo is empty once a fork is deleted.
	Repo repository
}

type repository struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

type workflowRun struct {
	ID             int64
	WorkflowID     int64 `json:"workflow_id"`
	Name, Event    string
	HeadSHA        string     `json:"head_sha"`
	HeadBranch     string     `json:"head_branch"`
	HeadRepository repository `json:"head_repository"`
}

func readEvent(path string) (e event, err error) {
	raw, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(raw, &e)
	}
	if err != nil {
		return e, fmt.Errorf("cannot read the event: %w", err)
	}
	return e, nil
}

// FromFork reports whether the job runs for a pull request from a fork, which gets no secrets and a read-only token.
func (j *Job) FromFork() bool {
	pull := j.event.PullRequest
	return pull != nil && !strings.EqualFold(pull.Head.Repo.FullName, j.repo)
}

// Checkout says what the job's clone is to be compared with. It refuses an event whose checkout would pass whatever the change.
func (j *Job) Checkout() (*check.Checkout, error) {
	c := &check.Checkout{URL: j.repoURL, Token: j.options.Token, Commit: j.runner.getenv("GITHUB_SHA")}
	name, e := j.runner.getenv("GITHUB_EVENT_NAME"), j.event
	switch {
	case name == "pull_request_target":
		return nil, errors.New("pull_request_target is refused: its checkout holds none of the pull request, so any change would pass, " +
			"and checking out a fork there puts secrets at risk; use pull_request, and from-json to comment on forks")
	case name == "workflow_run":
		return nil, errors.New("workflow_run checks out the default branch, so any change would pass; set from-json to post another run's report")
	case name == "pull_request" && e.PullRequest == nil, name == "merge_group" && e.MergeGroup == nil:
		return nil, fmt.Errorf("the event's payload holds no %s", name)
	case e.PullRequest != nil:
		c.PullHead, c.Branch, c.Before = e.PullRequest.Head.SHA, e.PullRequest.Base.Ref, e.PullRequest.Base.SHA
		return c, needCommits(c.Commit, c.PullHead, c.Before)
	case name == "merge_group":
		c.Before = e.MergeGroup.BaseSHA
		return c, needCommits(c.Commit, c.Before)
	case name == "push":
		return c, comparePush(c, e)
	}
	return c, nil
}

// comparePush leaves a tag, a deletion and a repository's first push without a base.
func comparePush(c *check.Checkout, e event) error {
	branch, isBranch := strings.CutPrefix(e.Ref, "refs/heads/")
	isNew := strings.Trim(e.Before, "0") == ""
	switch {
	case !isBranch || e.Deleted:
	case (isNew || e.Forced) && branch != e.Repository.DefaultBranch:
		if c.Branch = e.Repository.DefaultBranch; c.Branch == "" {
			return errors.New("the event's payload names no default branch to compare with")
		}
	case !isNew:
		c.Before, c.Rewritten = e.Before, e.Forced
		return needCommits(c.Commit, c.Before)
	}
	return nil
}

func needCommits(ids ...string) error {
	for _, id := range ids {
		if !isCommit(id) {
			return fmt.Errorf("the event has %q in the place of a commit id", id)
		}
	}
	return nil
}

// isCommit accepts SHA-1 and SHA-256.
func isCommit(id string) bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == ""
}
