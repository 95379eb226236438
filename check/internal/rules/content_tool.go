package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var missingTool = &Rule{
	ID: "missing-tool", Kind: finding.Stale, Severity: finding.Low,
	Summary: "Your own CLAUDE.md requires a program that is not on your PATH.",
	Explanation: "Checked only with `--user`, and only in your config directory. Claude tries the program in every project and fails. A program counts when a sentence opens " +
		"with \"use\" or \"prefer\" and a well-known tool, or with \"run\" and a command in backticks. \"If available\", a fallback, shell built-ins and " +
		"tools that projects install for themselves stay quiet. A shell alias is not seen.\n\nInstall the program, or delete the rule.",
	Example: "-- ~/.claude/CLAUDE.md --\nAlways run `lantern-lint --all` before a commit.\n",
	Check: func(p *Pass) {
		if p.HasTool == nil {
			return
		}
		for _, s := range p.standing() {
			if !s.Doc.User {
				continue
			}
			if tool := requiredTool(s); tool != "" && !p.HasTool(tool) && !p.HasTool(cmp.Or(installedAs[tool], tool)) {
				p.reportStatement(s, nil, finding.Finding{
					Ref: tool, Message: fmt.Sprintf("`%s` is required here, but is not on your PATH", tool), Suggestion: "install it, or delete the rule",
				})
			}
		}
	},
}

const (
	wellKnownTools vocab.Words = " ag ast-grep aws az bat brew bun cargo conda deno docker eza fd fzf gcloud gh glab helm hyperfine jj jq kubectl mise nix npm pipx pnpm podman " +
		"poetry rg ripgrep sd shellcheck terraform tmux trash uv uvx yarn yq "
	// notOnPath are shell built-ins, scripts' names, and programs that usually live in a project's own environment.
	notOnPath vocab.Words = " alias black build cd check dev eslint eval exec export flake8 format isort jest lint mypy nvm playwright prettier pyright pytest rspec rubocop ruff " +
		"set source test tests tsc tsx typecheck unset vitest "
)

// requiredTool returns the program that a statement tells Claude to use, or "".
func requiredTool(s *prose.Statement) string {
	stance, action := s.Stance()
	if stance == prose.Neutral {
		action = s.Key
	}
	verb, rest, _ := strings.Cut(action, " ")
	tool, _, _ := strings.Cut(strings.TrimPrefix(rest, "the "), " ")
	hedged := vocab.HoldsAny(" "+s.Setting+" "+s.Key, " if ", "available", "installed", " or ", "otherwise", "fall", " unless ", "not/", "avoid")
	switch {
	case stance == prose.Forbids || hedged || tool == "" || strings.Trim(tool, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || tool[0] == '-':
		return ""
	case (verb == "use" || verb == "prefer" || verb == "run") && wellKnownTools.Has(tool):
		return tool
	case notOnPath.Has(tool):
		return ""
	case verb == "run" && strings.Contains(s.Text(), "`"+tool), verb == "use" && strings.Contains(s.Text(), "`"+tool+" -"):
		return tool
	}
	return ""
}

// installedAs holds the other names under which some tools are installed.
var installedAs = map[string]string{"ripgrep": "rg", "fd": "fdfind", "bat": "batcat"}
