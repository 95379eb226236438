package githubmock

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// Job is one run of a workflow, up to the action's step.
type Job struct {
	// Root is what the container sees as /github, and Workspace lies in it.
	Root, Workspace string
	// Commit is the event's.
	Commit  string
	Payload map[string]any
	// With are the step's inputs. Others take the defaults in action.yml.
	With map[string]string
	// Env is the step's environment besides inputs and paths.
	Env map[string]string

	server *Server
	t      testing.TB
}

// Launcher runs the action, and returns its log and exit status. Paths in the environment start with /github, for root.
type Launcher func(root string, env []string) (log string, status int)

// NewJob starts a run for an event, with a revision checked out as actions/checkout does by default.
func (s *Server) NewJob(event, revision string, payload map[string]any) *Job {
	s.t.Helper()
	root, err := filepath.EvalSymlinks(s.t.TempDir())
	s.runs++
	j := &Job{
		Root: root, Workspace: filepath.Join(root, "workspace"), Commit: s.Origin.Git("rev-parse", revision), server: s, t: s.t,
		Payload: object{"repository": object{"full_name": Repository, "default_branch": "main"}}, With: map[string]string{},
		Env: map[string]string{
			"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "GITHUB_REPOSITORY": Repository, "GITHUB_RUN_ID": strconv.Itoa(s.runs),
			"GITHUB_WORKFLOW": "claudevet", "GITHUB_JOB": "check", "GITHUB_ACTION": "__self",
			"GITHUB_SERVER_URL": s.URL, "GITHUB_API_URL": s.URL + "/api/v3", "GITHUB_GRAPHQL_URL": s.URL + "/api/graphql",
			// No test is to reach the real API.
			"ANTHROPIC_BASE_URL": s.URL + "/no-such-api",
		},
	}
	j.must(err)
	maps.Copy(j.Payload, payload)
	for _, dir := range []string{"home", "workflow", "file_commands", "runner_temp"} {
		j.must(os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	j.Checkout(j.Commit, "--depth=1")
	return j
}

// PullRequest starts a run for the pull request as it is now. A fork's has a read-only token.
func (s *Server) PullRequest() *Job {
	s.t.Helper()
	j := s.NewJob("pull_request", s.testMerge(), object{"pull_request": s.pull()})
	if s.HeadRepository != Repository {
		j.With["github-token"] = ReadOnlyToken
	}
	return j
}

// WorkflowRun starts the run that follows one for the pull request as it is now.
func (s *Server) WorkflowRun() *Job {
	s.t.Helper()
	return s.NewJob("workflow_run", "main", object{"workflow_run": object{
		"id": s.runs, "workflow_id": 7, "name": "claudevet", "event": "pull_request", "pull_requests": []object{},
		"head_sha": s.Origin.Git("rev-parse", Branch), "head_branch": Branch, "head_repository": object{"full_name": s.HeadRepository},
	}})
}

// Checkout replaces the workspace by a fetch of one revision, which leaves no credentials. With sparse patterns it has only those files.
func (j *Job) Checkout(revision string, fetchFlagsAndSparsePatterns ...string) {
	j.t.Helper()
	j.must(os.RemoveAll(j.Workspace))
	j.must(os.Mkdir(j.Workspace, 0o755))
	origin, fetch := j.server.Origin, []string{"fetch", "-q", "--no-tags"}
	j.Git("init", "-q", "--template=", "--object-format="+origin.Git("rev-parse", "--show-object-format"))
	j.Git("remote", "add", "origin", "file://"+origin.Dir)
	var patterns []string
	for _, arg := range fetchFlagsAndSparsePatterns {
		if strings.HasPrefix(arg, "--") {
			fetch = append(fetch, arg)
		} else {
			patterns = append(patterns, arg)
		}
	}
	commit := origin.Git("rev-parse", revision)
	j.Git(append(fetch, "origin", commit)...)
	if len(patterns) > 0 {
		j.Git(append([]string{"sparse-checkout", "set", "--no-cone"}, patterns...)...)
	}
	j.Git("checkout", "-q", "--detach", commit)
}

// Git runs git in the workspace.
func (j *Job) Git(args ...string) string {
	j.t.Helper()
	return j.server.Origin.Git(append([]string{"-C", j.Workspace}, args...)...)
}

// Read returns a file of the workspace.
func (j *Job) Read(name string) string {
	j.t.Helper()
	content, err := os.ReadFile(filepath.Join(j.Workspace, name))
	j.must(err)
	return string(content)
}

// Run runs the step. The test fails if it breaks a limit of the runner, shows a secret or writes in .git.
func (j *Job) Run(launch Launcher) *Outcome {
	j.t.Helper()
	payload, err := json.Marshal(j.Payload)
	j.must(err)
	files := map[string][]byte{"workflow/event.json": payload, "file_commands/output": nil, "file_commands/summary": nil}
	for name, content := range files {
		j.must(os.WriteFile(filepath.Join(j.Root, name), content, 0o644))
	}
	inputs := j.inputs()
	env := []string{
		"HOME=/github/home", "GITHUB_WORKSPACE=/github/workspace", "RUNNER_TEMP=/github/runner_temp", "GITHUB_EVENT_PATH=/github/workflow/event.json",
		"GITHUB_OUTPUT=/github/file_commands/output", "GITHUB_STEP_SUMMARY=/github/file_commands/summary", "GITHUB_SHA=" + j.Commit,
	}
	for name, value := range j.Env {
		env = append(env, name+"="+value)
	}
	for name, value := range inputs {
		env = append(env, "INPUT_"+strings.ToUpper(name)+"="+value)
	}
	before := j.gitFolder()
	log, status := launch(j.Root, env)
	if after := j.gitFolder(); !slices.Equal(before, after) {
		j.t.Errorf("the step changed .git from\n%v\nto\n%v", before, after)
	}
	outcome, err := readOutcome(log, status, j.Read("../file_commands/output"), j.Read("../file_commands/summary"))
	if err != nil {
		j.t.Errorf("%v\n%s", err, log)
	}
	for _, name := range []string{"github-token", "anthropic-api-key", "claude-code-oauth-token"} {
		if secret := strings.TrimSpace(inputs[name]); secret != "" && secret != "none" && strings.Contains(log+outcome.Summary, secret) {
			j.t.Errorf("the step showed its %s:\n%s", name, log)
		}
	}
	return outcome
}

// OnHost is an environment for a Launcher that has no container to mount root at /github.
func OnHost(root string, env []string) []string {
	moved := make([]string, len(env))
	for i, entry := range env {
		moved[i] = strings.Replace(entry, "=/github/", "="+root+"/", 1)
	}
	return moved
}

func (j *Job) inputs() map[string]string {
	j.t.Helper()
	inputs := map[string]string{}
	for name, input := range ReadMetadata(j.t).Inputs {
		inputs[name] = strings.Replace(input.Default, "${{ github.token }}", WorkflowToken, 1)
	}
	for name, value := range j.With {
		if _, known := inputs[name]; !known {
			j.t.Fatalf("action.yml has no input %q", name)
		}
		inputs[name] = value
	}
	return inputs
}

// gitFolder lists .git with sizes and times. A workspace without one has an empty list.
func (j *Job) gitFolder() (listing []string) {
	_ = filepath.Walk(filepath.Join(j.Workspace, ".git"), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			listing = append(listing, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	return listing
}

func (j *Job) must(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

// Metadata is action.yml.
type Metadata struct {
	Inputs  map[string]struct{ Description, Default string }
	Outputs map[string]struct{ Description string }
}

// startDir is read before any test can leave it.
var startDir, _ = os.Getwd()

// ProjectDir returns the folder that holds action.yml.
func ProjectDir(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "action.yml")); err == nil {
			return dir
		}
	}
	t.Fatalf("no action.yml above %s", startDir)
	return ""
}

// ReadMetadata reads the project's action.yml.
func ReadMetadata(t testing.TB) (m Metadata) {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join(ProjectDir(t), "action.yml"))
	if err == nil {
		err = yaml.Unmarshal(raw, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}
