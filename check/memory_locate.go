package check

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
)

// maxFoldersSearched bounds the search below the point at which a long name is cut.
const maxFoldersSearched = 2000

// locateProject returns the folder on disk whose path Claude Code encodes as a name, or "". The encoding turns all punctuation into
// hyphens, so the name is matched against what exists. The folder is gone only if the search saw all that it could be in.
func locateProject(name string) (dir string, gone bool) {
	root := string(filepath.Separator)
	if len(name) > 2 && name[1:3] == "--" && name[0] != '-' {
		root = name[:1] + ":" + root
	}
	if !filepath.IsAbs(root) || !strings.HasPrefix(name, encoded(root)) {
		return "", false
	}
	search := folderSearch{name: name, budget: maxFoldersSearched}
	dir = search.below(root)
	return dir, dir == "" && !search.incomplete
}

func encoded(dir string) string { return filepath.Base(filepath.Dir(load.AutoMemoryDir("", dir))) }

type folderSearch struct {
	name       string
	budget     int
	incomplete bool
}

func (s *folderSearch) below(dir string) string {
	const longest = 200
	start := encoded(dir)
	if !strings.HasPrefix(s.name, start[:min(len(start), longest)]) {
		return ""
	}
	// Stat follows links: a project that moved to another disk often leaves one behind.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		s.incomplete = s.incomplete || errors.Is(err, fs.ErrPermission)
		return ""
	}
	if start == s.name {
		return dir
	}
	if s.budget--; s.budget < 0 {
		s.incomplete = true
		return ""
	}
	entries, err := os.ReadDir(dir)
	s.incomplete = s.incomplete || err != nil
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		if found := s.below(filepath.Join(dir, entry.Name())); found != "" {
			return found
		}
	}
	return ""
}
