//go:build e2e

// Package loading replays the loading cases against the pinned Claude Code, so that raising the pin shows what changed.
package loading

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/loadcase"
)

func TestClaudeCodeSendsWhatTheCasesRecord(t *testing.T) {
	claudemock.Program(t)
	loadcase.Each(t, "../../testdata/loading", func(t *testing.T, c *loadcase.Case) {
		// A test that has changed the environment cannot go on in parallel, but a subtest puts it back.
		var predicted [][]check.ContextItem
		t.Run("claudevet", func(t *testing.T) { predicted = c.Predict(t) })
		t.Parallel()
		s := &session{reads: c.Reads, predicted: predicted}
		claudemock.NewServer(t, s.answer).Run(t, c.Cwd, c.Home, "hello")
		s.mu.Lock()
		defer s.mu.Unlock()
		c.Expect(t, s.sent)

		// Beyond the markers, each text that `claudevet context --print` shows must be there word for word.
		for i, items := range predicted {
			for _, item := range items {
				sent := s.atOnce[i]
				if item.Listing {
					sent = s.sent[i]
				}
				if !strings.Contains(words(sent), words(item.Text)) {
					t.Errorf("%s is not sent as %.400q", item.Path, item.Text)
				}
			}
		}
	})
}

// mostIdleTurns bounds the wait for a listing, so that one which never comes fails the test.
const mostIdleTurns = 100

// session plays the model: it reads each file in turn, and records what the launch and each read bring.
//
// Claude Code does not always have a nested folder's skills ready for the request that follows the read, and then lists them
// in a later one. So while a listing is due the model idles, with a call that touches no file. All else must come at once.
type session struct {
	reads     []string
	predicted [][]check.ContextItem

	mu sync.Mutex
	// atOnce holds the first request of each step, and sent that with the idle turns after it.
	atOnce, sent []string
	idleTurns    int
}

func (s *session) answer(request *claudemock.Request) claudemock.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case request.Turn == 0:
		s.atOnce, s.sent = []string{request.Text}, []string{request.Text}
	case s.idleTurns > 0:
		s.sent[len(s.sent)-1] += request.Latest
	default:
		s.atOnce, s.sent = append(s.atOnce, request.Latest), append(s.sent, request.Latest)
	}
	step := len(s.sent) - 1
	isDue := func(item check.ContextItem) bool {
		return item.Listing && !strings.Contains(words(s.sent[step]), words(item.Text))
	}
	if step > 0 && s.idleTurns < mostIdleTurns && slices.ContainsFunc(s.predicted[step], isDue) {
		s.idleTurns++
		return claudemock.Use("Bash", map[string]string{"command": "sleep 0.1"})
	}
	if s.idleTurns = 0; step < len(s.reads) {
		return claudemock.Read(s.reads[step])
	}
	return claudemock.Say("done")
}

// words leaves out what differs by design: white space, and the "> " that Claude Code puts before each line of memory.
func words(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll("\n"+text, "\n> ", "\n")), " ")
}
