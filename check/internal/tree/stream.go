package tree

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
)

// pipeSize is what a pipe holds, and so the most that one read can bring.
const pipeSize = 64 << 10

// stream is a git call whose output is read as it comes, and perhaps not to its end.
type stream struct {
	name      string
	cmd       *exec.Cmd
	out       *bufio.Reader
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
	s.out = bufio.NewReaderSize(out, pipeSize)
	return s, nil
}

// next returns the text up to a separator, and "" at the end.
func (s *stream) next(separator byte) string {
	text, err := s.out.ReadString(separator)
	if err != nil {
		s.drained = true
		return ""
	}
	return text[:len(text)-1]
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
