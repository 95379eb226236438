package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claudevet/claudevet/internal/process"
)

// mainlineLog streams what each first parent changed: a header, then for each file a raw record and its path, all ended by NUL.
func (r *Repo) mainlineLog(input io.Reader, args ...string) (*stream, error) {
	return r.stream(input, slices.Concat([]string{
		"log", "--first-parent", "-m", "--raw", "-z", "--no-abbrev",
		// These undo what a user's settings may ask for.
		"--no-renames", "--no-color", "--no-show-signature", "--no-follow", "--no-decorate", "--no-use-mailmap", "--ignore-submodules=none",
		"--no-ext-diff", "--no-textconv",
	}, args)...)
}

// parseRawChange reads a record such as ":100644 100644 OLD NEW M". The side that has no file is Missing.
func parseRawChange(record string) (old, now entry, ok bool) {
	var fields [4]string
	rest, ok := strings.CutPrefix(record, ":")
	for i := range fields {
		fields[i], rest, _ = strings.Cut(rest, " ")
	}
	if rest != "A" {
		old = entry{id: fields[2], kind: kindOfGitMode(fields[0])}
	}
	if rest != "D" {
		now = entry{id: fields[3], kind: kindOfGitMode(fields[1])}
	}
	return old, now, ok
}

// pipeSize is what a pipe usually holds.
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
	process.WidenPipe(out)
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

// DatedCommit is a commit and the time at which it was made.
type DatedCommit struct {
	ID   string
	Date time.Time
}

// Mainline lists a commit and its first parents, oldest first.
func (r *Repo) Mainline(commit string) ([]DatedCommit, error) {
	out, err := r.git("rev-list", "--first-parent", "--timestamp", commit, "--")
	if err != nil {
		return nil, err
	}
	var commits []DatedCommit
	for line := range strings.Lines(out) {
		stamp, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		// A date that JSON cannot hold counts as none.
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		if lastYear := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC); seconds < 0 || seconds > lastYear.Unix() {
			seconds = 0
		}
		commits = append(commits, DatedCommit{ID: id, Date: time.Unix(seconds, 0).UTC()})
	}
	slices.Reverse(commits)
	return commits, nil
}

// LastChanged returns the latest time at which each of some files can have last changed; one that changed just now, or at an unknown time, is absent.
//
// A file in git is dated by history, since a checkout's file times say only when it was made. A shallow clone dates old files by its
// first commit. Any other file has its time on disk.
func (t *Tree) LastChanged(files []string) map[string]time.Time {
	times, wanted := map[string]time.Time{}, map[string]bool{}
	var folders []string
	for _, file := range files {
		if _, overlaid := t.repo.options.Overlay[file]; overlaid {
			continue
		}
		if t.Tracked(file) {
			if wanted[file] = true; len(folders) == 0 || !Within(file, folders[len(folders)-1]) {
				folders = append(folders, Parent(file))
			}
		} else if info, err := os.Stat(t.Abs(file)); err == nil {
			times[file] = info.ModTime()
		}
	}
	if len(wanted) == 0 {
		return times
	}
	err := t.eachChange(folders, func(file, id string, at time.Time) bool {
		if wanted[file] {
			if delete(wanted, file); t.holds(file, id) {
				times[file] = at
			}
		}
		return len(wanted) > 0
	})
	t.repo.noteGap("memory files could not be dated, so their age is unchecked", err)
	return times
}

// eachChange visits the changes below some folders on the mainline, newest first, until visit returns false or history ends.
func (t *Tree) eachChange(folders []string, visit func(file, id string, at time.Time) bool) error {
	var input strings.Builder
	input.WriteString("--\n")
	for _, folder := range folders {
		fmt.Fprintf(&input, ":(top,literal)%s\n", strings.SplitN(folder, "\n", 2)[0])
	}
	log, err := t.repo.mainlineLog(strings.NewReader(input.String()), "--root", "--ignore-missing", "--format=%ct", "--stdin", cmp.Or(t.commit, "HEAD"))
	if err != nil {
		return err
	}
	var at time.Time
	for wanted := true; wanted && !log.drained; {
		record := strings.TrimSpace(log.next())
		if _, now, isFile := parseRawChange(record); isFile {
			wanted = visit(log.next(), now.id, at)
		} else {
			seconds, _ := strconv.ParseInt(record, 10, 64)
			at = time.Unix(seconds, 0).UTC()
		}
	}
	return log.end()
}

// holds reports whether a file's content is the blob with an id, as it is or with the line ends that git stores.
func (t *Tree) holds(file, id string) bool {
	e := t.find(file)
	if !e.onDisk {
		return e.id == id
	}
	content, err := t.read(e)
	return err == nil && (isBlob(content, id) || isBlob(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), id))
}
