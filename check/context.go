package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/launch"
)

// The types that describe a session of Claude Code.
type (
	// ContextOptions say where Claude Code is launched and which files it reads.
	ContextOptions = launch.Options
	// Context is what Claude gets in a session, what it could still get, and what it never will. Lists are never null.
	Context = launch.Context
	// ContextRead is what reading one file adds to the session.
	ContextRead = launch.Read
	// ContextItem is a file, its line in a listing, or an import that fails.
	ContextItem = launch.Item
	// ContextHook is a hook that takes effect.
	ContextHook = launch.Hook
	// ContextServer is an MCP server that takes effect.
	ContextServer = launch.Server
)

// LoadContext works out what Claude Code loads in a work tree. The configuration's `include` and `exclude` have no say in that.
func LoadContext(ctx context.Context, options ContextOptions) (*Context, error) {
	return launch.Load(ctx, options)
}
