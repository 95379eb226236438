package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Standing is what git makes of a file on this machine, by all of the clone's and the user's ignore rules.
type Standing uint8

// The standings, from the most private to the most public.
const (
	// Unversioned is a file in no repository.
	Unversioned Standing = iota
	Ignored
	// Untracked is a file that `git add -A` would add.
	Untracked
	Tracked
)

// Standings looks up files by their absolute paths, each in the repository that holds it. They need not exist.
func Standings(ctx context.Context, files []string) (map[string]Standing, error) {
	byFolder := map[string][]string{}
	for _, file := range files {
		folder := nearestFolder(file)
		byFolder[folder] = append(byFolder[folder], file)
	}
	standings := map[string]Standing{}
	for folder, inFolder := range byFolder {
		r := &Repo{Root: folder, ctx: ctx, env: gitEnvironment()}
		if err := r.addStandings(standings, inFolder); err != nil && !isNoRepository(err) {
			return nil, err
		}
	}
	return standings, nil
}

func nearestFolder(file string) string {
	for folder := filepath.Dir(file); ; folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() || folder == filepath.Dir(folder) {
			return folder
		}
	}
}

// addStandings asks about files below the Root, which may be any folder of a work tree.
func (r *Repo) addStandings(standings map[string]Standing, files []string) error {
	tracked, err := r.git("ls-files", "-z")
	if err != nil {
		return err
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimPrefix(filepath.ToSlash(file[len(r.Root):]), "/")
	}
	ignored, err := r.ignoredAmong(names)
	trackedNames := strings.Split(tracked, "\x00")
	for i, file := range files {
		switch {
		case slices.Contains(trackedNames, names[i]):
			standings[file] = Tracked
		case ignored[names[i]]:
			standings[file] = Ignored
		default:
			standings[file] = Untracked
		}
	}
	return err
}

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
