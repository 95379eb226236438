# Both hooks run on every commit, since the usual break is in a file that the commit did not touch.
# The stage has its old name, `commit`: pre-commit before 3.2, as in Debian 12, refuses the new one, and later versions take both.
- id: claudevet
  name: claudevet
  description: Stop a commit that makes CLAUDE.md, a skill, a rule or memory untrue.
  language: golang
  entry: claudevet check
  args: [--base, HEAD]
  pass_filenames: false
  always_run: true
  stages: [commit, manual]

- id: claudevet-fix
  name: claudevet fix
  description: Apply the fixes that need no judgement, such as the new path of a moved file.
  language: golang
  entry: claudevet fix --yes --sure
  pass_filenames: false
  always_run: true
  stages: [commit, manual]
