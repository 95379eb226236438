package memoryreport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/gate"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/remark"
	"github.com/claudevet/claudevet/check/internal/session"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// StoredMemory is one project's memory on this machine.
type StoredMemory struct {
	// Project is the name of its folder under the config directory.
	Project string `json:"project"`
	// Path is the project's own folder, and "" if that is gone or unknown.
	Path string `json:"path,omitempty"`
	// Dir is the memory folder.
	Dir string `json:"dir"`
	// Files start with the index.
	Files []StoredFile `json:"-"`
	// Skipped are the files that could not be read.
	Skipped []remark.Skipped `json:"skipped,omitempty"`

	codex bool
}

// StoredFile is a memory file. Its name is the path from the memory folder, and its content has credentials masked.
type StoredFile struct{ Name, Content string }

// ReadStored reads the memory of every project under the config directory, ordered by name; or else MemoryDir, or Codex's memory.
func ReadStored(ctx context.Context, options session.Options) ([]StoredMemory, error) {
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty)
	s, err := session.Open(ctx, session.Options{Dir: empty, MemoryDir: cmp.Or(options.MemoryDir, empty), Runtime: options.Runtime})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	projects := map[string]string{}
	if options.MemoryDir == "" && s.Discovery.CodexMemory == "" {
		if s.Discovery.MemoryDirs, err = projectMemoryDirs(); err != nil {
			return nil, err
		}
		for _, dir := range slices.Backward(s.Discovery.MemoryDirs) {
			resolved, _ := s.Head.Tree.Resolve(filepath.ToSlash(dir))
			projects[resolved] = filepath.Base(filepath.Dir(dir))
		}
	}
	s.Discovery.Everything = true
	found, err := load.Discover(s.Head.Tree, s.Discovery)
	if err != nil {
		return nil, err
	}
	stored := []StoredMemory{}
	for _, m := range found.Memories {
		one := StoredMemory{Project: projects[m.Dir], Dir: m.Dir, codex: m.Origin == "codex"}
		if one.Path = memory.ProjectFolder(one.Project); one.Project == "" {
			one.Project = m.Dir
		}
		for _, doc := range memoryDocuments(m) {
			if doc.Flaw.Unread() {
				one.Skipped = append(one.Skipped, remark.Skipped{File: doc.Path, Reason: doc.Why})
			} else {
				one.Files = append(one.Files, StoredFile{Name: tree.Relative(m.Dir, doc.FoundAt()), Content: secret.Mask(doc.Text.Source)})
			}
		}
		stored = append(stored, one)
	}
	slices.SortFunc(stored, func(a, b StoredMemory) int { return cmp.Compare(a.Project, b.Project) })
	return stored, context.Cause(ctx)
}

func projectMemoryDirs() ([]string, error) {
	_, configDir, err := session.UserFolder("CLAUDE_CONFIG_DIR", ".claude")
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

// Ranked is a StoredMemory with its size and score.
type Ranked struct {
	StoredMemory
	FileCount int `json:"files"`
	Bytes     int `json:"bytes"`
	// Index is nil where the folder has none.
	Index *Index `json:"index"`
	// Score is nil if the memory could not be checked, and Error then says why.
	Score    *int   `json:"score"`
	Findings int    `json:"findings"`
	Error    string `json:"error,omitempty"`
}

// Rank scores each of ReadStored against its project, and ranks them by files and then size.
func Rank(ctx context.Context, options session.Options) ([]Ranked, error) {
	stored, err := ReadStored(ctx, options)
	if err != nil {
		return nil, err
	}
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty)
	ranked := []Ranked{}
	for _, m := range stored {
		one := Ranked{StoredMemory: m, FileCount: len(m.Files) + len(m.Skipped)}
		for _, file := range m.Files {
			one.Bytes += len(file.Content)
		}
		if err := one.score(ctx, options.StaleDays, empty); err != nil {
			one.Error = err.Error()
		}
		ranked = append(ranked, one)
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Or(b.FileCount-a.FileCount, b.Bytes-a.Bytes) })
	return ranked, context.Cause(ctx)
}

// score reviews the memory in its project, or in an empty folder where there is none to check its references against.
func (m *Ranked) score(ctx context.Context, staleDays int, empty string) error {
	options := session.Options{Dir: m.Path, User: m.Path != "", MemoryDir: filepath.FromSlash(m.Dir), StaleDays: staleDays}
	if m.codex {
		options.MemoryDir, options.Runtime = "", "codex"
	}
	// A session started in the home folder or above has no project worth listing.
	home, _ := os.UserHomeDir()
	alone := m.Path == "" || tree.Within(filepath.ToSlash(home), filepath.ToSlash(m.Path))
	if alone {
		options.Dir, options.User = empty, false
	}
	state, err := Check(ctx, options, nil)
	if err != nil {
		return err
	}
	var found []finding.Finding
	for _, category := range state.Categories {
		for _, f := range category.Findings {
			needsProject := f.Kind == finding.Stale && !strings.HasPrefix(f.Rule, "memory-")
			if (!alone || !needsProject) && (!m.codex || tree.Within(f.File, m.Dir)) {
				found = append(found, f)
			}
		}
	}
	i := slices.IndexFunc(state.Folders, func(folder Folder) bool { return folder.Dir == m.Dir || len(state.Folders) == 1 })
	if i < 0 {
		return errors.New("the project's configuration leaves its memory out")
	}
	score, _ := gate.Score(found)
	m.Index, m.Score, m.Findings = state.Folders[i].Index, &score, len(found)
	return nil
}
