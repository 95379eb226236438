package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// StoredMemory is one project's memory on this machine.
type StoredMemory struct {
	// Project is the name of its folder under the config directory.
	Project string `json:"project"`
	// Path is the project's own folder, and "" if that is gone or unknown.
	Path string `json:"path,omitempty"`
	// Gone is set where the project's folder is known not to be on the disk.
	Gone bool `json:"gone,omitempty"`
	// Dir is the memory folder.
	Dir string `json:"dir"`
	// Files start with the index.
	Files []StoredFile `json:"-"`
	// Skipped are the files that could not be read.
	Skipped []finding.Skipped `json:"skipped,omitempty"`
	// Error says why the memory could not be read or checked.
	Error string `json:"error,omitempty"`

	// memory is nil if it could not be read.
	memory *load.Memory
}

// StoredFile is a memory file. Its name is the path from the memory folder, and its content has credentials masked.
type StoredFile struct{ Name, Content string }

// StoredMemories reads the memory of every project under the config directory, ordered by name; or else MemoryDir, or Codex's memory.
// A project whose memory cannot be read has an Error, and does not stop the others.
func StoredMemories(ctx context.Context, options Options) ([]StoredMemory, error) {
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty)
	s, err := openSession(ctx, Options{Dir: empty, MemoryDir: cmp.Or(options.MemoryDir, empty), Runtime: options.Runtime, cache: options.cache})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.Discovery.Everything = true
	if options.namesMemory() {
		return readFolders(s)
	}
	_, configDir, err := userFolder("CLAUDE_CONFIG_DIR", ".claude")
	if err != nil {
		return nil, err
	}
	projects, err := os.ReadDir(filepath.Join(configDir, "projects"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the projects: %w", err)
	}
	stored := []StoredMemory{}
	for _, project := range projects {
		folder := filepath.Join(configDir, "projects", project.Name())
		for _, m := range readIfPresent(s, filepath.Join(folder, "memory")) {
			m.Project = project.Name()
			m.Path, m.Gone = locateProject(folder)
			stored = addProject(stored, m)
		}
	}
	return stored, context.Cause(ctx)
}

// readFolders reads the memory folders that a session's discovery names.
func readFolders(s *session) ([]StoredMemory, error) {
	found, err := load.Discover(s.Head.Tree, s.Discovery)
	if err != nil {
		return nil, err
	}
	stored := []StoredMemory{}
	for _, m := range found.Memories {
		one := StoredMemory{Project: m.Dir, Dir: m.Dir, memory: m}
		for _, doc := range m.Documents() {
			if doc.Flaw.Unread() {
				one.Skipped = append(one.Skipped, finding.Skipped{File: doc.Path, Reason: doc.Why})
			} else {
				one.Files = append(one.Files, StoredFile{Name: tree.Relative(m.Dir, doc.FoundAt()), Content: secret.Mask(doc.Text.Source)})
			}
		}
		stored = append(stored, one)
	}
	return stored, nil
}

// readIfPresent returns the one memory in a folder, or none. One that cannot be read has an Error.
func readIfPresent(s *session, dir string) (found []StoredMemory) {
	_, err := os.ReadDir(dir)
	if err == nil {
		s.Discovery.MemoryDirs = []string{dir}
		found, err = readFolders(s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return []StoredMemory{{Dir: filepath.ToSlash(dir), Error: err.Error()}}
	}
	return found
}

// addProject lists once a folder that several projects share through links, under one that still exists.
func addProject(stored []StoredMemory, m StoredMemory) []StoredMemory {
	switch i := slices.IndexFunc(stored, func(other StoredMemory) bool { return other.Dir == m.Dir }); {
	case i < 0:
		return append(stored, m)
	case stored[i].Gone && !m.Gone:
		return append(slices.Delete(stored, i, i+1), m)
	}
	return stored
}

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
