//go:build e2e

package claudemock

import (
	"encoding/json"
	"io"
	"testing"
)

// Session is a running Claude Code that is given no prompt and answers the control requests of its SDK.
type Session struct {
	t       testing.TB
	input   io.Writer
	replies *json.Decoder
}

// Start launches a session in dir that lasts until the test ends.
func (s *Server) Start(t testing.TB, dir, home string) *Session {
	t.Helper()
	cmd := s.command(t, dir, home, []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"})
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	// The end of the test's context has killed it by now.
	t.Cleanup(func() { _ = cmd.Wait() })
	return &Session{t, input, json.NewDecoder(output)}
}

// Ask sends a request such as "get_settings" and decodes its answer.
func (s *Session) Ask(request string, answer any) {
	s.t.Helper()
	must(s.t, json.NewEncoder(s.input).Encode(object{"type": "control_request", "request_id": "1", "request": object{"subtype": request}}))
	for {
		var reply struct {
			Type     string
			Response struct {
				Error    string
				Response json.RawMessage
			}
		}
		must(s.t, s.replies.Decode(&reply))
		if reply.Response.Error != "" {
			s.t.Fatalf("claude refuses %s: %s", request, reply.Response.Error)
		}
		if reply.Type == "control_response" {
			must(s.t, json.Unmarshal(reply.Response.Response, answer))
			return
		}
	}
}
