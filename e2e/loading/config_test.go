//go:build e2e

package loading

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// TestClaudeCodeLosesWhatTheRulesReport replays the archives in testdata/cases/config, whose `want` lines hold claudevet's findings.
// In each session Claude reads a.txt. These further lines of the header describe it:
//
//	works MARKER...   all that takes effect; an archive without this line is not replayed
//	before ARG...     a run of `claude` before the session, such as `plugin install`
//	flags ARG...      the session's flags
//	prompt TEXT       what the user types
//	aborts            the prompt fails on a command of its skill
//	bash COMMAND      what Claude runs after the read
//	write FILE        what Claude then writes
//
// A marker takes effect by reaching the model or by becoming a file's name. RAN_x belongs to a hook's command or
// a server's name, and must be listed by `claudevet context` exactly if it runs. MK_x is any other.
func TestClaudeCodeLosesWhatTheRulesReport(t *testing.T) {
	claudemock.Program(t)
	names, err := filepath.Glob("../../testdata/cases/config/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		header := map[string][]string{}
		for line := range strings.Lines(string(archive.Comment)) {
			word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			header[word] = append(header[word], rest)
		}
		if header["works"] == nil {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			repo, works := testrepo.New(t, string(txtar.Format(archive))), strings.Join(header["works"], " ")
			if got, want := listed(t, repo), distinct(ranMarker, works); !slices.Equal(got, want) {
				t.Errorf("claudevet lists %v, want %v", got, want)
			}
			if got, want := replay(t, repo, header), distinct(anyMarker, works); !slices.Equal(got, want) {
				t.Errorf("in Claude Code %v take effect, want %v", got, want)
			}
		})
	}
}

var (
	ranMarker  = regexp.MustCompile(`RAN_\w+`)
	textMarker = regexp.MustCompile(`MK_\w+`)
	anyMarker  = regexp.MustCompile(`(RAN|MK)_\w+`)
)

func distinct(marker *regexp.Regexp, text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(marker.FindAllString(text, -1))))
}

// listed returns the markers of the hooks and servers that claudevet says take effect.
func listed(t *testing.T, repo *testrepo.Repo) []string {
	loaded, err := check.LoadContext(t.Context(), check.ContextOptions{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, hook := range loaded.Hooks {
		texts = append(texts, hook.Action)
	}
	for _, server := range loaded.Servers {
		texts = append(texts, server.Name)
	}
	return distinct(ranMarker, strings.Join(texts, " "))
}

// replay returns the markers that take effect in a session.
func replay(t *testing.T, repo *testrepo.Repo, header map[string][]string) []string {
	replies := []claudemock.Reply{claudemock.Read(filepath.Join(repo.Dir, "a.txt"))}
	for _, command := range header["bash"] {
		replies = append(replies, claudemock.Use("Bash", map[string]string{"command": command}))
	}
	for _, file := range header["write"] {
		replies = append(replies, claudemock.Use("Write", map[string]string{"file_path": filepath.Join(repo.Dir, file), "content": ""}))
	}
	server := claudemock.NewServer(t, claudemock.Script(append(replies, claudemock.Say("done"))...))
	// A subagent's hooks and a project's `allow` rules need a folder that the user trusts.
	trust, err := json.Marshal(map[string]any{"projects": map[string]any{repo.Dir: map[string]bool{"hasTrustDialogAccepted": true}}})
	if err != nil {
		t.Fatal(err)
	}
	repo.Write("~/.claude/.claude.json", string(trust))
	for _, args := range header["before"] {
		t.Logf("claude %s: %s", args, server.Command(t, repo.Dir, repo.Home, strings.Fields(args)...))
	}
	prompt := strings.Join(header["prompt"], "") + " hello"
	if header["aborts"] == nil {
		server.Run(t, repo.Dir, repo.Home, prompt, strings.Fields(strings.Join(header["flags"], " "))...)
	} else if out := server.Command(t, repo.Dir, repo.Home, "-p", prompt); !strings.Contains(out, "Shell command failed") {
		t.Errorf("the skill was not aborted: %s", out)
	}

	var effects []string
	if requests := server.Requests(); len(requests) > 0 {
		// What Claude's own calls bring is judged by the files that they leave, since a refusal quotes the call.
		effects = textMarker.FindAllString(requests[min(1, len(requests)-1)].Text, -1)
	}
	files, err := os.ReadDir(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		effects = append(effects, file.Name())
	}
	return distinct(anyMarker, strings.Join(effects, " "))
}
