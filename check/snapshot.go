package check

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Snapshot notes the state of the git work tree that holds dir, for a later check with Options.Since. It writes only to the
// folder into, which must exist, and copies there what is not committed, apart from files with secrets.
func Snapshot(ctx context.Context, dir, into string) error {
	repo, err := tree.Open(ctx, dir, tree.Options{Layout: load.Layout, WorkTree: true, Edits: true})
	if err != nil {
		return err
	}
	defer repo.Close()
	return repo.WriteSnapshot(into)
}

// StartingPoints returns a check for each state on which the work since a snapshot rests, the closest first: the snapshot itself, and
// any commit that a checkout, pull, merge or reset has brought. Only what is new in all of them is that work's doing.
// Without a snapshot the work began with the work tree. There are none while a merge is under way.
func StartingPoints(ctx context.Context, dir, snapshot string) ([]Options, error) {
	repo, err := tree.Open(ctx, dir, tree.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if isMerging, err := repo.IsMerging(); isMerging || err != nil {
		return nil, err
	}
	var start tree.Snapshot
	if snapshot != "" {
		if start, err = tree.ReadSnapshot(snapshot); err != nil {
			return nil, err
		}
	}
	arrivals, err := repo.Arrivals(start)
	var points []Options
	for _, commit := range arrivals {
		if commit != start.Head {
			points = append(points, Options{Dir: dir, Base: commit})
		}
	}
	switch since, restsOnStart := (Options{Dir: dir, Since: snapshot}), len(points) < len(arrivals); {
	case snapshot == "":
		return points, err
	case restsOnStart:
		return append([]Options{since}, points...), err
	default:
		return append(points, since), err
	}
}

// AutoMemoryDir returns the folder of Claude Code's own notes on the repository whose main work tree is root.
// Only the user's settings can move it: a project's could name any folder.
func AutoMemoryDir(root string) (string, error) {
	home, configDir, err := userFolder("CLAUDE_CONFIG_DIR", ".claude")
	if err != nil {
		return "", err
	}
	var settings struct{ AutoMemoryDirectory string }
	raw, _ := os.ReadFile(filepath.Join(configDir, "settings.json")) // Claude Code too goes on without settings that it cannot read
	_ = json.Unmarshal([]byte(textfile.Source(raw)), &settings)
	return load.MemoryDir(settings.AutoMemoryDirectory, home, configDir, root), nil
}
