package check

import (
	"context"
	"fmt"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Root returns what a check of dir would give as its Result's Root, without reading any file.
func Root(ctx context.Context, dir string) (string, error) {
	return askRepository(ctx, dir, func(repo *tree.Repo) (string, error) { return repo.Root, nil })
}

// Origin returns what tells the repository that holds dir from another at the same path, and "" for a plain folder.
func Origin(ctx context.Context, dir string) (string, error) {
	return askRepository(ctx, dir, func(repo *tree.Repo) (string, error) { return repo.Origin(), nil })
}

// Revisions returns the branches and tags of the repository that holds dir: names for Options.Base and Options.Head.
func Revisions(ctx context.Context, dir string) ([]string, error) {
	return askRepository(ctx, dir, (*tree.Repo).RefNames)
}

func askRepository[T any](ctx context.Context, dir string, ask func(*tree.Repo) (T, error)) (answer T, err error) {
	repo, err := tree.Open(ctx, dir, tree.Options{})
	if err != nil {
		return answer, err
	}
	defer repo.Close()
	return ask(repo)
}

// VetOutput refuses a file to write if a committed symlink lies on the way to it, by which a repository could have any other file overwritten.
func VetOutput(ctx context.Context, name string) error {
	link, err := tree.CommittedLink(ctx, name)
	if err == nil && link != "" {
		return fmt.Errorf("%s is a committed symlink, which is not written through; name another file", link)
	}
	return err
}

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
