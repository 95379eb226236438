package check

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
)

// maxFoldersSearched bounds the search below the point at which a long name is cut.
const maxFoldersSearched = 2000

// locateProject returns the folder on disk that a folder under the config directory's "projects" stands for, or "" unless that is certain.
// Its name is the path with all but ASCII letters and digits as hyphens, so it is matched against what exists, and several folders may match.
// The project is gone only if the search saw all that it could be in.
func locateProject(stored string) (dir string, gone bool) {
	name, root := filepath.Base(stored), string(filepath.Separator)
	if len(name) > 2 && name[1:3] == "--" && name[0] != '-' {
		root = name[:1] + ":" + root
	}
	if !filepath.IsAbs(root) || !strings.HasPrefix(name, encoded(root)) {
		return "", false
	}
	search := folderSearch{name: name, budget: maxFoldersSearched}
	if search.below(root); len(search.found) == 0 {
		return "", !search.incomplete
	}
	if launched := launchFolders(stored); len(launched) > 0 {
		search.found = slices.DeleteFunc(search.found, func(dir string) bool { return !holdsFolder(launched, dir) })
	}
	if len(search.found) != 1 {
		return "", false
	}
	return search.found[0], false
}

// launchFolders returns the folders in which a project's sessions started, as their transcripts give them.
func launchFolders(stored string) []string {
	entries, _ := os.ReadDir(stored) // without transcripts the name alone decides
	var folders []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() || filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		if dir := firstFolder(filepath.Join(stored, entry.Name())); encoded(dir) == filepath.Base(stored) && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// firstFolder returns the first working folder in a transcript, or "".
func firstFolder(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	const opening = 1 << 20
	records := json.NewDecoder(io.LimitReader(file, opening))
	for {
		var record struct{ Cwd string }
		if err := records.Decode(&record); err != nil || record.Cwd != "" {
			return record.Cwd
		}
	}
}

// holdsFolder reports whether a folder is among some, under any of its names.
func holdsFolder(folders []string, dir string) bool {
	wanted, err := os.Stat(dir)
	return err == nil && slices.ContainsFunc(folders, func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(info, wanted)
	})
}

func encoded(dir string) string { return filepath.Base(filepath.Dir(load.AutoMemoryDir("", dir))) }

type folderSearch struct {
	name       string
	budget     int
	found      []string
	incomplete bool
}

func (s *folderSearch) below(dir string) {
	const longest = 200
	start := encoded(dir)
	if !strings.HasPrefix(s.name, start[:min(len(start), longest)]) {
		return
	}
	// Stat follows links: a project that moved to another disk often leaves one behind.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		s.incomplete = s.incomplete || errors.Is(err, fs.ErrPermission)
		return
	}
	if start == s.name {
		if !holdsFolder(s.found, dir) {
			s.found = append(s.found, dir)
		}
		return
	}
	if s.budget--; s.budget < 0 {
		s.incomplete = true
		return
	}
	entries, err := os.ReadDir(dir)
	s.incomplete = s.incomplete || err != nil
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			s.below(filepath.Join(dir, entry.Name()))
		}
	}
}
