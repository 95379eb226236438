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

// session is what is kept of one Claude Code session in one repository.
type session struct{ root, dir string }

func openSession(id, root string) (*session, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find a cache folder: %w", err)
	}
	// A home folder may itself be a repository.
	if way, err := filepath.Rel(root, realPath(cache)); err == nil && filepath.IsLocal(way) {
		return nil, errCacheInside
	}
	sum := sha256.Sum256([]byte(id + "\x00" + root))
	return &session{root: root, dir: filepath.Join(cache, "claudevet", "sessions", fmt.Sprintf("%x", sum[:12]))}, nil
}

func (s *session) snapshot() string { return filepath.Join(s.dir, "snapshot") }

func (s *session) hasSnapshot() bool {
	_, err := os.Stat(s.snapshot())
	return err == nil
}

// start keeps an earlier snapshot, since a session starts again after each compaction and on a resume.
func (s *session) start(ctx context.Context) error {
	removeIdle(filepath.Dir(s.dir))
	if s.hasSnapshot() {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(s.dir, "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := check.Snapshot(ctx, s.root, draft); err != nil {
		return err
	}
	if err := os.Rename(draft, s.snapshot()); err != nil && !s.hasSnapshot() {
		return err
	}
	return nil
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
	AtRisk  []string `json:"at_risk"`
	Failure string   `json:"failure,omitempty"`
}

func (s *session) toldFile() string { return filepath.Join(s.dir, "told.json") }

// readTold starts afresh from a missing or damaged file, at the cost of saying something twice.
func (s *session) readTold() *told {
	var t told
	if raw, err := os.ReadFile(s.toldFile()); err != nil || json.Unmarshal(raw, &t) != nil {
		return &told{}
	}
	return &t
}

// writeTold also marks the session as in use, since it renews the date of its folder.
func (s *session) writeTold(t *told) error {
	raw, _ := json.Marshal(t) // strings always encode
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return fmt.Errorf("cannot remember what was said: %w", err)
	}
	return atomicfile.Write(s.toldFile(), raw, 0o600)
}
