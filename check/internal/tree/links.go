package tree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// CommittedLink returns the first symlink on the way to a file that some repository tracks, and "" if there is none.
// Whoever wrote that repository decides where such a link leads. The file need not exist.
func CommittedLink(ctx context.Context, name string) (string, error) {
	at, err := realFolder(".")
	if err != nil && !filepath.IsAbs(name) {
		return "", err
	}
	for links, rest := 0, filepath.ToSlash(name); rest != "" && links <= maxLinks; {
		if IsAbs(rest) {
			volume := filepath.VolumeName(rest)
			at, rest = volume+string(filepath.Separator), rest[len(volume):]
		}
		var step string
		step, rest, _ = strings.Cut(strings.TrimLeft(rest, "/"), "/")
		rest = strings.TrimLeft(rest, "/")
		next := filepath.Join(at, step)
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if tracked, err := isTracked(ctx, at, step); tracked || err != nil {
			return next, err
		}
		links, rest = links+1, filepath.ToSlash(target)+"/"+rest
	}
	return "", nil
}

// isTracked ignores case, as the disk may.
func isTracked(ctx context.Context, dir, name string) (bool, error) {
	r := &Repo{Root: dir, ctx: ctx, env: gitEnvironment()}
	out, err := r.git("ls-files", "--", ":(literal,icase)"+name)
	if isNoRepository(err) {
		return false, nil
	}
	return out != "", err
}
