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
	"time"

	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// patience ends the work before the 30 seconds after which the plugin has Claude Code kill it, so that the user hears why.
const patience = 20 * time.Second

// grace is how long the work may take to notice that.
const grace = 3 * time.Second

// mostTurns bounds the turns that the hook gives Claude in a row, in case each repair breaks something else.
const mostTurns = 3

// event is what is read of a hook's input.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Folder  string `json:"cwd"`
	// Source says why a session starts, such as "startup", "resume" or "compact".
	Source string `json:"source"`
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

// Run answers the hook whose JSON is in input. It returns in time even if the work does not.
func Run(ctx context.Context, input io.Reader) Answer {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("gave up after %s", patience))
	defer cancel()
	answers := make(chan Answer, 1)
	go func() {
		// A panic would end the program with status 2, which sends Claude back to work.
		defer func() {
			if cause := recover(); cause != nil {
				answers <- Failure(errors.New("crashed, so nothing was checked: " + secret.Mask(fmt.Sprint(cause))))
			}
		}()
		answers <- answer(ctx, input)
	}()
	select {
	case a := <-answers:
		return a
	case <-time.After(patience + grace):
		return Failure(fmt.Errorf("nothing was checked: %w", context.Cause(ctx)))
	}
}

func answer(ctx context.Context, input io.Reader) Answer {
	e, err := readEvent(input)
	if err != nil {
		return Failure(err)
	}
	s, err := sessionFor(e)
	switch {
	case errors.Is(err, errCacheInside) && e.Name == "Stop":
		return Answer{} // said at the start
	case err != nil:
		return Failure(err)
	case s == nil:
		return Answer{} // the plugin is on in every folder, and one without git has nothing to compare with
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return Failure(err)
	}
	defer unlock()
	if isUnseen := s.beginsUnseen && !s.hasSnapshot(); e.Name == "Stop" && !isUnseen {
		return s.stop(ctx, e.Continued)
	}
	if err := s.start(ctx, e.Source == "resume"); err != nil {
		return Failure(err)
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

// stop tells Claude what it has not been told yet, and the user of each failure once.
func (s *session) stop(ctx context.Context, continued bool) (answer Answer) {
	// A missing or damaged note costs no more than saying something twice.
	var heard told
	if readNote(s.toldFile(), &heard); !continued {
		heard.Turns = 0
	}
	if heard.Turns >= mostTurns {
		return Answer{}
	}
	news, err := s.news(ctx, &heard)
	if news != "" {
		heard.Turns++
		answer.ForClaude = &feedback{Event: "Stop", Text: opening(s.root) + news}
	}
	lastFailure := heard.Failure
	if heard.Failure = ""; err != nil {
		heard.Failure = Failure(err).ForUser
	}
	if heard.Failure != lastFailure {
		answer.ForUser = heard.Failure
	}
	if err := writeNote(s.toldFile(), heard); err != nil {
		// What cannot be remembered would be said at every stop, and Claude would never come to rest.
		return Failure(fmt.Errorf("cannot remember what was said: %w", err))
	}
	return answer
}

// news may return both a text and an error, if only a part could be checked.
func (s *session) news(ctx context.Context, heard *told) (news string, err error) {
	work, err := s.checkWork(ctx)
	if work != nil {
		news = heard.tell(work)
	}
	memory, memoryErr := s.checkMemory(ctx)
	if memory != nil {
		news += tellMemory(memory)
	}
	if err == nil && memoryErr != nil {
		err = fmt.Errorf("memory was not checked: %w", memoryErr)
	}
	return news, err
}
