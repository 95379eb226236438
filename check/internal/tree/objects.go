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

// object returns the content of a git object.
func (r *Repo) object(id string) ([]byte, error) {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	content, err := r.localObject(id)
	if !errors.Is(err, ErrMissingBlob) {
		return content, err
	}
	if err := r.fetcher.obtain(id); err != nil {
		return nil, err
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

func (r *Repo) localObject(id string) ([]byte, error) {
	if err := r.startCatFile(); err != nil {
		return nil, err
	}
	o := &r.objects
	content, err := o.read(id)
	if err == nil || errors.Is(err, ErrMissingBlob) || errors.Is(err, ErrTooLarge) {
		return content, err
	}
	if o.kill(); r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	// Git dies on an object that is promised or damaged.
	return nil, ErrMissingBlob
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
	o.cmd, o.in, o.out = cmd, in, bufio.NewReaderSize(out, pipeSize)
	return nil
}

func (o *objectReader) read(id string) ([]byte, error) {
	if _, err := io.WriteString(o.in, id+"\n"); err != nil {
		return nil, err
	}
	return readAnswer(o.out, nil)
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

// This file reads many files in one go. The content that a visitor gets is valid only during the call, which returns whether to go on.
// A visitor must not read other files.

var errNoOldFiles = errors.New("this clone was made with a filter, so it lacks the old files")

// ReadEach visits the regular files among some paths, apart from those over MaxFileSize. An error says that some could not be read.
func (t *Tree) ReadEach(paths []string, visit func(i int, content []byte) bool) error {
	var stored []string
	var positions []int
	var buffer []byte
	var failure error
	for i, p := range paths {
		e := t.find(p)
		switch content, overlaid := t.repo.options.Overlay[p]; {
		case e == nil || e.kind != File:
		case !e.onDisk:
			stored, positions = append(stored, e.id), append(positions, i)
		case overlaid:
			if !visit(i, content) {
				return nil
			}
		default:
			var err error
			if buffer, err = readInto(buffer, filepath.Join(t.repo.Root, p)); !errors.Is(err, ErrTooLarge) && !errors.Is(err, errNotRegular) {
				failure = cmp.Or(failure, err)
			}
			if !visit(i, buffer) {
				return nil
			}
		}
	}
	absent, err := t.repo.eachObject(stored, func(n int, content []byte) bool { return visit(positions[n], content) })
	if len(absent) > 0 && t.lacksOnlyLargeFiles() {
		absent = nil
	}
	for i := range absent {
		content, err := t.repo.object(stored[absent[i]])
		if !errors.Is(err, ErrTooLarge) {
			failure = cmp.Or(failure, err)
		}
		visit(positions[absent[i]], content)
	}
	t.repo.noteGap("the code could not be searched in full, so removed functions and types are unchecked", cmp.Or(failure, err))
	return cmp.Or(failure, err)
}

// lacksOnlyLargeFiles tells a clone that is filtered by size, whose missing files are too large to search, from a blobless one.
func (t *Tree) lacksOnlyLargeFiles() bool {
	return !t.repo.isPartial() || t.repo.fetcher == nil && t.History(nil).HasOldFiles()
}

// ReadEach visits those of some versions that the clone has or can fetch.
func (v *versions) ReadEach(list []Version, visit func(i int, content []byte) bool) {
	ids := make([]string, len(list))
	for i, version := range list {
		ids[i] = version.id
	}
	absent, err := v.repo.eachObject(ids, visit)
	v.repo.noteGap("old files could not be read, so names that were removed earlier are unchecked", err)
	for _, i := range absent {
		if v.repo.fetcher == nil {
			return
		}
		content, err := v.repo.object(ids[i])
		if v.repo.noteOldBlob(err); err == nil && !visit(i, content) {
			return
		}
	}
}

// eachObject visits the objects that the clone has, and returns the positions of the others that came before the visitor stopped it.
func (r *Repo) eachObject(ids []string, visit func(i int, content []byte) bool) (absent []int, err error) {
	// Asking for several spares a round trip for each. Their ids must fit into the pipe, since git answers as it reads.
	const batch = 48
	var buffer []byte
	for first, wanted := 0, true; wanted && first < len(ids); first += batch {
		err := r.askForObjects(ids[first:min(first+batch, len(ids))], func(i int, out *bufio.Reader) (err error) {
			switch buffer, err = readAnswer(out, buffer); {
			case errors.Is(err, ErrMissingBlob):
				if wanted {
					absent = append(absent, first+i)
				}
			case err == nil || errors.Is(err, ErrTooLarge):
				wanted = wanted && visit(first+i, buffer)
			default:
				return err
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return absent, nil
}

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
		return fmt.Errorf("git cat-file ended early: %w", err)
	}
	return nil
}

// IsOnDisk reports whether all of a tree's files can be read without git.
func (t *Tree) IsOnDisk() bool {
	return !slices.ContainsFunc(t.entries, func(e entry) bool { return e.kind == File && !e.onDisk })
}
