package tree

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// pipeSize is what a pipe holds, and so the most that one read can bring.
const pipeSize = 64 << 10

// stream is a git call whose output is read as it comes, and perhaps not to its end.
type stream struct {
	name   string
	cmd    *exec.Cmd
	out    io.Reader
	buffer []byte
	// unread is what was read and not yet handed out. Texts are cut from it, which spares a copy for each.
	unread    string
	complaint bytes.Buffer
	drained   bool
}

func (r *Repo) stream(input io.Reader, args ...string) (*stream, error) {
	s := &stream{name: args[0], cmd: r.command(args...)}
	s.cmd.Stdin, s.cmd.Stderr, s.cmd.Env = input, &s.complaint, append(slices.Clip(s.cmd.Env), "GIT_FLUSH=0")
	out, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git %s: %w", s.name, err)
	}
	s.out = out
	return s, nil
}

// next returns the text up to a NUL, and "" at the end.
func (s *stream) next() string {
	for {
		if text, rest, isWhole := strings.Cut(s.unread, "\x00"); isWhole {
			s.unread = rest
			return text
		}
		s.buffer = slices.Grow(append(s.buffer[:0], s.unread...), pipeSize)
		n, err := s.out.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		if s.unread = string(s.buffer[:len(s.buffer)+n]); n == 0 && err != nil {
			s.drained = true
			return ""
		}
	}
}

// end waits for git. Only a call that was read to its end can have failed: any other is killed.
func (s *stream) end() error {
	if !s.drained {
		_ = s.cmd.Process.Kill()
	}
	if err := s.cmd.Wait(); err != nil && s.drained {
		return fmt.Errorf("git %s: %s (%w)", s.name, bytes.TrimSpace(s.complaint.Bytes()), err)
	}
	return nil
}
