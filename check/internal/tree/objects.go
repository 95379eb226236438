package tree

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/internal/process"
)

// ErrMissingBlob says that a partial clone lacks a file's content.
var ErrMissingBlob = errors.New("its content is not in this clone")

// objectReader serves all reads from one `git cat-file` process, started on first use.
type objectReader struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	// standIn is an empty repository through which a partial clone's objects are read, or "".
	standIn string
}

// object returns the content of a git object. If it has to be fetched, the blobs that are likely to be read next come along.
func (r *Repo) object(id string, next func() []string) ([]byte, error) {
	content, err := r.localObject(id)
	if r.fetcher == nil || !errors.Is(err, ErrMissingBlob) {
		return content, err
	}
	if next != nil && r.fetcher.holding(id) == nil {
		r.fetcher.ask(append(next(), id), false)
	}
	if err := r.fetcher.obtain(id); err != nil {
		return nil, errors.Join(ErrMissingBlob, err)
	}
	return r.localObject(id)
}

// catFile reads a partial clone through a repository that has no remote. In the clone itself, git answers each missing object
// by reading all of its trees, and then dies.
func (r *Repo) catFile() (*exec.Cmd, error) {
	cmd, o := r.command("cat-file", "--batch"), &r.objects
	if o.standIn == "" && r.isPartial() {
		dir, err := os.MkdirTemp("", "claudevet-git-")
		if err != nil {
			return nil, err
		}
		o.standIn = dir
		if err := initBare(dir, r.objectFormat); err != nil {
			return nil, err
		}
	}
	if o.standIn != "" {
		// A later value wins, such as a snapshot's folder of objects.
		cmd.Env = slices.Concat([]string{"GIT_OBJECT_DIRECTORY=" + r.objectDir}, cmd.Env, []string{"GIT_DIR=" + o.standIn})
	}
	return cmd, nil
}

// isPartial reports whether the clone was fetched with a filter, which git marks beside each such pack.
func (r *Repo) isPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.objectDir, "pack"))
	return slices.ContainsFunc(packs, func(pack fs.DirEntry) bool { return strings.HasSuffix(pack.Name(), ".promisor") })
}

// startCatFile does nothing if the process runs already.
func (r *Repo) startCatFile() error {
	if r.objects.cmd != nil {
		return nil
	}
	cmd, err := r.catFile()
	if err == nil {
		err = r.objects.start(cmd)
	}
	if err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	return nil
}

func (r *Repo) localObject(id string) (content []byte, err error) {
	failure := r.askForObjects([]string{id}, func(_ int, out *bufio.Reader) error {
		if content, err = readAnswer(out, nil); errors.Is(err, ErrMissingBlob) || errors.Is(err, ErrTooLarge) {
			return nil
		}
		return err
	})
	// Git dies on an object that is promised or damaged.
	if errors.Is(failure, errEndedEarly) {
		return nil, cmp.Or(r.ctx.Err(), ErrMissingBlob)
	}
	return content, cmp.Or(failure, err)
}

var errEndedEarly = errors.New("git cat-file ended early")

func (r *Repo) askForObjects(ids []string, read func(i int, out *bufio.Reader) error) error {
	o := &r.objects
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := r.startCatFile(); err != nil {
		return err
	}
	_, err := io.WriteString(o.in, strings.Join(ids, "\n")+"\n")
	for i := 0; i < len(ids) && err == nil; i++ {
		err = read(i, o.out)
	}
	if err != nil {
		o.kill()
		return fmt.Errorf("%w: %w", errEndedEarly, err)
	}
	return nil
}

func (o *objectReader) start(cmd *exec.Cmd) error {
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	process.WidenPipe(out)
	o.cmd, o.in, o.out = cmd, in, bufio.NewReaderSize(out, pipeSize)
	return nil
}

// readAnswer returns the next object that `git cat-file --batch` wrote, in the room of a buffer. It is empty after an error.
func readAnswer(out *bufio.Reader, buffer []byte) ([]byte, error) {
	buffer = buffer[:0]
	header, err := out.ReadString('\n')
	if err != nil {
		return buffer, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 || fields[2] == "missing" {
		return buffer, ErrMissingBlob
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return buffer, err
	}
	// A line end follows the content.
	if size > MaxFileSize {
		_, err := out.Discard(size + 1)
		return buffer, cmp.Or(err, ErrTooLarge)
	}
	buffer = withRoom(buffer, size+1)
	if _, err := io.ReadFull(out, buffer[:size+1]); err != nil {
		return buffer, err
	}
	return buffer[:size], nil
}

func (o *objectReader) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.kill(); o.standIn != "" {
		_ = os.RemoveAll(o.standIn)
		o.standIn = ""
	}
}

func (o *objectReader) kill() {
	if o.cmd != nil {
		_ = o.cmd.Process.Kill()
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}
