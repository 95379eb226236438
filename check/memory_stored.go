package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	if options.MemoryDir != "" || s.Discovery.CodexMemory != "" {
		return readFolders(s)
	}
	dirs, err := projectMemoryDirs()
	if err != nil {
		return nil, err
	}
	stored := []StoredMemory{}
	for _, dir := range dirs {
		stored = addProject(stored, readProject(s, dir))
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
		for _, doc := range memoryDocuments(m) {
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

// readProject returns nil for a project without memory.
func readProject(s *session, dir string) *StoredMemory {
	_, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	var found []StoredMemory
	if err == nil {
		s.Discovery.MemoryDirs = []string{dir}
		found, err = readFolders(s)
	}
	switch {
	case err != nil:
		found = []StoredMemory{{Dir: filepath.ToSlash(dir), Error: err.Error()}}
	case len(found) == 0:
		return nil
	}
	m := &found[0]
	m.Project = filepath.Base(filepath.Dir(dir))
	m.Path, m.Gone = locateProject(filepath.Dir(dir))
	return m
}

// addProject lists once a folder that several projects share through links, under one that still exists.
func addProject(stored []StoredMemory, m *StoredMemory) []StoredMemory {
	if m == nil {
		return stored
	}
	i := slices.IndexFunc(stored, func(other StoredMemory) bool { return other.Dir == m.Dir })
	if i < 0 {
		return append(stored, *m)
	}
	if stored[i].Gone && !m.Gone {
		return append(slices.Delete(stored, i, i+1), *m)
	}
	return stored
}

func projectMemoryDirs() ([]string, error) {
	_, configDir, err := userFolder("CLAUDE_CONFIG_DIR", ".claude")
	if err != nil {
		return nil, err
	}
	projects := filepath.Join(configDir, "projects")
	entries, err := os.ReadDir(projects)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the projects: %w", err)
	}
	var dirs []string
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(projects, entry.Name(), "memory"))
	}
	return dirs, nil
}
