package report

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/claudevet/claudevet/check"
)

// Command returns a command line to suggest, such as Command(r, "dismiss", fingerprint). It carries the folder and the flags of
// the run behind the result, so that it sees the same findings. It is untrusted text, like a message.
func Command(r *check.Result, words ...string) string {
	return commandFor(scopeOf(r), words...)
}

// scopeOf returns the options that repeat a check. A result read from JSON knows only its folder and its base's commit.
func scopeOf(r *check.Result) check.Options {
	scope := r.Rerun
	if scope.Dir = cmp.Or(scope.Dir, r.Dir); r.Base != nil {
		scope.Base = cmp.Or(scope.Base, abbreviated(r.Base.Commit))
	}
	return scope
}

// pinned is for a command that may run after a commit, which moves `HEAD~1` or a local branch. Only a remote's branch keeps its name.
func pinned(r *check.Result, scope check.Options) check.Options {
	if r.Base != nil && scope.Base != "" && !strings.HasPrefix(scope.Base, "origin/") {
		scope.Base = abbreviated(r.Base.Commit)
	}
	return scope
}

// abbreviated keeps the 12 digits that the Linux kernel needs to tell its commits apart.
func abbreviated(commit string) string { return commit[:min(len(commit), 12)] }

func commandFor(scope check.Options, words ...string) string {
	line := append([]string{"claudevet"}, words...)
	places := []string{scope.Dir}
	// Only the check itself reads another commit, or single files.
	if isCheck := len(words) == 0 || strings.HasPrefix(words[0], "-"); !isCheck {
		scope.Head = ""
	} else if scope.Files != nil {
		places = scope.Files
	}
	for _, flag := range [][2]string{
		{"--base", scope.Base}, {"--head", abbreviated(scope.Head)}, {"--config", scope.Config}, {"--policy", scope.Policy}, {"--memory-dir", scope.MemoryDir},
	} {
		if flag[1] != "" {
			line = append(line, flag[0], shellWord(flag[1]))
		}
	}
	if scope.User {
		line = append(line, "--user")
	}
	if scope.Runtime == "codex" {
		line = append(line, "--runtime", "codex")
	}
	if scope.StaleDays > 0 {
		line = append(line, "--stale-days", strconv.Itoa(scope.StaleDays))
	}
	for _, place := range places {
		if place != "" && (place != "." || len(places) > 1) {
			line = append(line, shellWord(asFolder(place)))
		}
	}
	return strings.Join(line, " ")
}

// asFolder keeps a folder from being read as a flag or a command, such as "memory".
func asFolder(dir string) string {
	if strings.HasPrefix(dir, "-") || !strings.ContainsAny(dir, `/\.`) {
		return "./" + dir
	}
	return dir
}

// shellWord writes a backtick as an escape, since messages use backticks to mark code.
func shellWord(text string) string {
	if strings.Contains(text, "`") {
		return "$'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "`", `\x60`).Replace(text) + "'"
	}
	quoted, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash) // only a zero byte cannot be quoted
	return quoted
}
