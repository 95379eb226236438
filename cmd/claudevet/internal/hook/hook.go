// Package hook answers Claude Code's hooks: it notes the work tree when a session starts, and at each stop tells Claude
// what it has broken since.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

// patience ends the work before the 30 seconds after which the plugin has Claude Code kill it, so that the user hears why.
const patience = 20 * time.Second

// event is what is read of a hook's input.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Folder  string `json:"cwd"`
	// Continued is set when Claude stops again after a hook sent it back to work.
	Continued bool `json:"stop_hook_active"`
}

// Answer is a hook's output. The zero value is silence.
type Answer struct {
	ForUser   string    `json:"systemMessage,omitempty"`
	ForClaude *feedback `json:"hookSpecificOutput,omitempty"`
}

// feedback gives Claude one more turn. Unlike a "block" decision, it is sent once and not shown as an error.
type feedback struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// Failure is one line for the user, and nothing for Claude.
func Failure(err error) Answer {
	const longest = 500
	return Answer{ForUser: "claudevet hook: " + display.Line(display.Clip(err.Error(), longest))}
}

// Write prints the answer, unless it is silence.
func (a Answer) Write(w io.Writer) error {
	if a == (Answer{}) {
		return nil
	}
	return json.NewEncoder(w).Encode(a)
}

// Run answers the hook whose JSON is in input.
func Run(ctx context.Context, input io.Reader) Answer {
	e, err := readEvent(input)
	if err != nil {
		return Failure(err)
	}
	// The plugin is on in every folder, and one without git has nothing to compare with.
	root := cmp.Or(repositoryOf(e.Folder), repositoryOf(os.Getenv("CLAUDE_PROJECT_DIR")))
	if root == "" || e.Continued {
		return Answer{}
	}
	s, err := openSession(e.Session, root)
	if errors.Is(err, errCacheInside) && e.Name == "Stop" {
		return Answer{} // said at the start
	}
	if err != nil {
		return Failure(err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("gave up after %s", patience))
	defer cancel()
	if e.Name == "Stop" {
		return s.stop(ctx)
	}
	if err := s.start(ctx); err != nil {
		return Failure(fmt.Errorf("cannot note the work tree, so it will be compared with HEAD: %w", err))
	}
	return Answer{}
}

func readEvent(input io.Reader) (e event, err error) {
	// A stop carries Claude's last message, which is far shorter than this.
	const largest = 16 << 20
	raw, err := io.ReadAll(io.LimitReader(input, largest))
	if err = cmp.Or(err, json.Unmarshal([]byte(textfile.Source(raw)), &e)); err != nil {
		return e, fmt.Errorf("standard input is not a hook's JSON: %w", err)
	}
	if e.Name != "SessionStart" && e.Name != "Stop" {
		return e, fmt.Errorf("hook_event_name is %q; use this command for SessionStart and Stop", e.Name)
	}
	if e.Session == "" {
		return e, errors.New("the input has no session_id")
	}
	e.Folder = cmp.Or(e.Folder, ".")
	// Claude may have deleted the folder that it stood in, so the project's serves too.
	if _, err := os.Stat(e.Folder); err != nil && os.Getenv("CLAUDE_PROJECT_DIR") == "" {
		return e, fmt.Errorf("cwd: %w", err)
	}
	return e, nil
}

// repositoryOf returns the top of the work tree that holds a folder, or "".
func repositoryOf(folder string) string {
	if folder == "" {
		return ""
	}
	for dir := realPath(folder); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// realPath makes a path absolute and resolves its links, as far as it exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name) // it fails only without a current folder, and so does all that follows
	if resolved, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
}

// stop tells Claude what it has not been told yet, and the user of each failure once.
func (s *session) stop(ctx context.Context) (answer Answer) {
	told := s.readTold()
	result, err := s.check(ctx)
	if result != nil {
		if text := told.tell(result); text != "" {
			answer.ForClaude = &feedback{Event: "Stop", Text: text}
		}
	}
	lastFailure := told.Failure
	if told.Failure = ""; err != nil {
		told.Failure = Failure(err).ForUser
	}
	if told.Failure != lastFailure {
		answer.ForUser = told.Failure
	}
	if err := s.writeTold(told); err != nil {
		answer.ForUser = cmp.Or(answer.ForUser, Failure(err).ForUser)
	}
	return answer
}

// check compares with the session's start, or else with HEAD. It returns a result and an error if it had to fall back.
func (s *session) check(ctx context.Context) (*check.Result, error) {
	var sinceErr error
	if s.hasSnapshot() {
		result, err := check.Run(ctx, check.Options{Dir: s.root, Since: s.snapshot()})
		if err == nil {
			if result.Rerun.Base == "" {
				result.Base = nil // the session began before the first commit, so no command can name its start
			}
			return result, nil
		}
		sinceErr = fmt.Errorf("compared with HEAD instead of the session's start: %w", err)
	}
	result, err := check.Run(ctx, check.Options{Dir: s.root, Base: "HEAD"})
	if err != nil {
		return nil, fmt.Errorf("nothing was checked: %w", err)
	}
	result.Rerun.Base = "" // a suggested command then names the commit, which a further commit does not move
	return result, sinceErr
}
