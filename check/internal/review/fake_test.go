package review_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/claudecli"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// TestMain lets the test binary stand in for Claude Code: it reports its call to the test, and prints what it is told.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "-p" && os.Args[1] != "--version" {
		m.Run()
		return
	}
	prompt, _ := io.ReadAll(os.Stdin)
	dir, _ := os.Getwd()
	body, _ := json.Marshal(call{Args: os.Args[1:], Env: os.Environ(), Dir: dir, Prompt: string(prompt)})
	response, err := http.Post(os.Getenv("ANTHROPIC_BASE_URL"), "application/json", bytes.NewReader(body))
	if err != nil {
		panic(err)
	}
	_, _ = io.Copy(os.Stdout, response.Body)
	response.Body.Close()
	// A normal exit would complain on standard error under -cover, and linger under -race.
	syscall.Exit(0)
}

type call struct {
	Args, Env   []string
	Dir, Prompt string
}

func (c call) flag(name string) string { return c.Args[slices.Index(c.Args, name)+1] }

// file is what the call reviews: "*" for the comparison, "change" for the lines of a change, and "confirm" for the last request.
func (c call) file() string {
	switch c.flag("--agent") {
	case "change-reviewer":
		return "change"
	case "confirmer":
		return "confirm"
	}
	rest, ok := strings.CutPrefix(c.Prompt, `Review "`)
	if !ok {
		return "*"
	}
	name, _, _ := strings.Cut(rest, `"`)
	if _, inHome, ok := strings.Cut(name, "/home/"); ok {
		return "~/" + inHome
	}
	return name
}

// hang is the reply that never comes.
const hang = "hang"

type trial struct {
	*testrepo.Repo
	t       *testing.T
	options check.Options
	version string
	// replies are by file; any other gets a clean review. reply, if set, decides instead.
	replies map[string]string
	reply   func(call) string

	mu    sync.Mutex
	calls []call
}

func newTrial(t *testing.T, archive string) *trial {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	tr := &trial{Repo: testrepo.New(t, archive), t: t, version: "2.1.358 (Claude Code)", replies: map[string]string{}}
	tr.options = check.Options{Dir: tr.Dir, User: strings.Contains(archive, "-- ~/"), Analysis: &check.AnalysisOptions{Claude: program}}
	if strings.Contains(archive, "-- base/") {
		tr.options.Base = "base"
	}
	server := httptest.NewServer(http.HandlerFunc(tr.serve))
	t.Cleanup(server.Close)
	tr.UseHome()
	t.Setenv("LOCALAPPDATA", tr.Home)
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	for name := range claudecli.Environ() {
		if claudecli.IsLogin(name) || claudecli.IsSwitch(name) {
			t.Setenv(name, "")
		}
	}
	return tr
}

func (tr *trial) serve(w http.ResponseWriter, r *http.Request) {
	var c call
	if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &c) != nil {
		return
	}
	tr.meet()
	if c.Args[0] == "--version" {
		fmt.Fprintln(w, tr.version)
		return
	}
	tr.mu.Lock()
	tr.calls = append(tr.calls, c)
	reply := cmp.Or(tr.replies[c.file()], answer(0.01))
	tr.mu.Unlock()
	if tr.reply != nil {
		reply = tr.reply(c)
		tr.meet()
	}
	if reply == hang {
		<-r.Context().Done()
	}
	fmt.Fprint(w, reply)
}

// run forgets the calls of earlier runs.
func (tr *trial) run() *check.Result {
	tr.t.Helper()
	tr.mu.Lock()
	tr.calls = nil
	tr.mu.Unlock()
	result, err := tr.check(tr.t.Context())
	if err != nil {
		tr.t.Fatal(err)
	}
	return result
}

func (tr *trial) check(ctx context.Context) (*check.Result, error) {
	tr.meet()
	defer tr.meet()
	return check.Run(ctx, tr.options)
}

// meet orders the test and the server for the race detector, which cannot see that a child process does.
func (tr *trial) meet() {
	tr.mu.Lock()
	defer tr.mu.Unlock()
}

func (tr *trial) call(file string) call {
	tr.t.Helper()
	i := slices.IndexFunc(tr.calls, func(c call) bool { return c.file() == file })
	if i < 0 {
		tr.t.Fatalf("%s was not reviewed", file)
	}
	return tr.calls[i]
}

func (tr *trial) wantCalls(want ...string) {
	tr.t.Helper()
	var got []string
	for _, c := range tr.calls {
		got = append(got, c.file())
	}
	slices.Sort(got)
	slices.Sort(want)
	equal(tr.t, "the reviews", got, want)
}

func (tr *trial) wantFindings(r *check.Result, want ...string) {
	tr.t.Helper()
	var got []string
	for _, f := range claudes(r) {
		got = append(got, fmt.Sprintf("%s:%d %s %s %s", tr.short(f.File), f.Line, f.Kind, f.Scope, f.Status))
	}
	equal(tr.t, "the findings", got, want)
}

func (tr *trial) wantFiles(r *check.Result, want ...string) {
	tr.t.Helper()
	var got []string
	for _, file := range r.Analysis.Files {
		got = append(got, tr.short(file.Path)+" "+file.Status+map[bool]string{true: " changed"}[file.Changed])
	}
	equal(tr.t, "the files", got, want)
}

func (tr *trial) short(p string) string { return strings.Replace(p, filepath.ToSlash(tr.Home), "~", 1) }

func (tr *trial) userFile() string { return filepath.ToSlash(tr.Home) + "/.claude/CLAUDE.md" }

func claudes(r *check.Result) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return f.Source != finding.FromClaude })
}

func wantStatus(t *testing.T, r *check.Result, status, cause string) {
	t.Helper()
	if a := r.Analysis; a.Status != status || !strings.Contains(a.Error, cause) {
		t.Errorf("the review is %s (%s), want %s (%s)", a.Status, a.Error, status, cause)
	}
}

func equal(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are\n%q, want\n%q", what, got, want)
	}
}

// holds checks that text has each part, and lacks each that starts with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if wanted, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, wanted) == lacks {
			t.Errorf("%q does not hold of:\n%s", part, text)
		}
	}
}

func notes(r *check.Result) string { return fmt.Sprint(r.Notes) }

// recorded returns what Claude Code 2.1.358 printed in some situation, against a mock of the API.
func recorded(name string) string {
	data, err := os.ReadFile("testdata/envelopes/" + name + ".json")
	if err != nil {
		panic(err)
	}
	return string(data)
}

type object = map[string]any

// answer is the recorded success, with another cost and other findings.
func answer(cost float64, findings ...object) string {
	return amended(object{"total_cost_usd": cost, "structured_output": object{"summary": "A summary.", "findings": append([]object{}, findings...)}})
}

func amended(fields object) string {
	var envelope object
	_ = json.Unmarshal([]byte(recorded("success-hardened")), &envelope)
	for key, value := range fields {
		envelope[key] = value
	}
	data, _ := json.Marshal(envelope)
	return string(data)
}

func alleged(kind, quote string, files ...string) object {
	return object{"kind": kind, "severity": "med", "title": "a title", "detail": "the detail", "suggestion": "a fix", "quote": quote, "files": files}
}
