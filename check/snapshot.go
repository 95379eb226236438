package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Snapshot notes the state of the git work tree that holds dir, for a later check with Options.Since. It writes only to the
// folder into, which must exist, and copies there what is not committed.
func Snapshot(ctx context.Context, dir, into string) error {
	repo, err := tree.Open(ctx, dir, tree.Options{Layout: load.Layout, WorkTree: true, Edits: true})
	if err != nil {
		return err
	}
	defer repo.Close()
	return repo.WriteSnapshot(into)
}
