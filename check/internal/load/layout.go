package load

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Layout tells a tree where instruction files lie. A repository is opened with it before anything is discovered there.
var Layout = tree.Layout{
	// Claude Code loads these whether git ignores them or not.
	Unignored: []string{
		"!CLAUDE.md", "!CLAUDE.local.md", "!AGENTS.md", "!.claude",
		"!**/.claude/rules", "!**/.claude/skills", "!**/.claude/skills/*", "!**/.claude/commands", "!**/.claude/agents",
		"!**/.claude/agent-memory", "!**/.claude/agent-memory/*", "!**/.claude/**/*.md", "**/.claude/worktrees",
	},
	Forerunner: func(file string) bool { return path.Base(file) == "CLAUDE.md" || path.Base(file) == "AGENTS.md" },
	LikelyRead: func(file string) bool {
		name := path.Base(file)
		return hasDocumentName(name) || strings.HasPrefix(name, ".") || strings.Contains(file, ".claude/") || name == "package.json" || name == "Makefile"
	},
}
