package hook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// keepFor is how long an idle session's folder stays. One that is resumed later starts from the work tree of that day.
const keepFor = 7 * 24 * time.Hour

var errCacheInside = errors.New("off in this repository, since it holds your cache folder")

// session is what is kept of one Claude Code session in one work tree.
type session struct {
	root, dir string
	// memoryFile is shared by the work trees of a repository, as their memory is.
	memoryFile string
	// isOwnWorktree is set on a worktree that was made during the session, so that all work in it is the session's.
	isOwnWorktree bool
	// beginsUnseen is set where SessionStart could not know of the work tree, so that the first stop there takes its place.
	beginsUnseen bool
}

// openSession returns nil without a root.
func openSession(id, root string) (*session, error) {
	if root == "" {
		return nil, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find a cache folder: %w", err)
	}
	// A home folder may itself be a repository.
	if isWithin(realPath(cache), root) {
		return nil, errCacheInside
	}
	dirOf := func(root string) string {
		sum := sha256.Sum256([]byte(id + "\x00" + root))
		return filepath.Join(cache, "claudevet", "sessions", fmt.Sprintf("%x", sum[:12]))
	}
	return &session{root: root, dir: dirOf(root), memoryFile: filepath.Join(dirOf(mainWorkTree(root)), "memory.json")}, nil
}

// lock makes calls at the same time take turns, as when both the plugin and the settings register the hook.
func (s *session) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, fmt.Errorf("nothing is checked, since there is no place for notes: %w", err)
	}
	return atomicfile.Lock(ctx, filepath.Join(s.dir, "lock"), "another hook is still checking")
}

func (s *session) snapshot() string { return filepath.Join(s.dir, "snapshot") }

func (s *session) hasSnapshot() bool {
	_, err := os.Stat(s.snapshot())
	return err == nil
}

// beganBefore reports whether a file was written after the snapshot.
func (s *session) beganBefore(name string) bool {
	snapshot, err := os.Stat(s.snapshot())
	file, fileErr := os.Stat(name)
	return err == nil && fileErr == nil && file.Mode().IsRegular() && !file.ModTime().Before(snapshot.ModTime())
}

// start keeps what it has noted, since a session starts again after each compaction. What happened before a resume is not Claude's work.
func (s *session) start(ctx context.Context, isResumed bool) error {
	switch {
	case isResumed:
		if err := errors.Join(os.RemoveAll(s.snapshot()), os.RemoveAll(s.memoryFile)); err != nil {
			return err
		}
	case s.hasSnapshot() || s.isOwnWorktree:
		return nil
	}
	if err := s.takeSnapshot(ctx); err != nil {
		return fmt.Errorf("cannot note the work tree, so it will be compared with HEAD: %w", err)
	}
	removeIdle(filepath.Dir(s.dir))
	if _, err := s.checkMemory(ctx); err != nil {
		return fmt.Errorf("cannot note the memory: %w", err)
	}
	return nil
}

func (s *session) takeSnapshot(ctx context.Context) error {
	draft, err := os.MkdirTemp(s.dir, "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := check.Snapshot(ctx, s.root, draft); err != nil {
		return err
	}
	return os.Rename(draft, s.snapshot())
}

// removeIdle is only tidying, so it gives up without a word.
func removeIdle(sessions string) {
	entries, _ := os.ReadDir(sessions)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(sessions, entry.Name()))
		}
	}
}

// told is what a session has heard.
type told struct {
	// Findings holds the fingerprints of those still there, so that a line which breaks a second time is news again.
	Findings []string `json:"findings"`
	// AtRisk holds the file and the text of each line.
	AtRisk []string `json:"at_risk"`
	// Turns counts those that the hook has given Claude since the user last spoke.
	Turns   int    `json:"turns"`
	Failure string `json:"failure,omitempty"`
}

func (s *session) toldFile() string { return filepath.Join(s.dir, "told.json") }

// readNote reports whether a file was there and whole.
func readNote(name string, into any) bool {
	raw, err := os.ReadFile(name)
	return err == nil && json.Unmarshal(raw, into) == nil
}

// writeNote also marks the session as in use, since it renews the date of its folder.
func writeNote(name string, note any) error {
	raw, _ := json.Marshal(note) // strings and numbers always encode
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(name, raw, 0o600)
}
