package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Standing is what git makes of a file on this machine. A greater one is more public.
type Standing = tree.Standing

// The standings.
const (
	Unversioned = tree.Unversioned
	Ignored     = tree.Ignored
	Untracked   = tree.Untracked
	Tracked     = tree.Tracked
)

// Standings asks git about files by their absolute paths, each in the repository that holds it. They need not exist.
func Standings(ctx context.Context, files []string) (map[string]Standing, error) {
	return tree.Standings(ctx, files)
}
