package tree

import (
	"bufio"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// This file reads many files in one go. The content that a visitor gets is valid only during the call, which returns whether to go on.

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
	var absent []int
	err := t.repo.eachObject(stored, func(n int, content []byte, found bool) bool {
		if !found {
			absent = append(absent, n)
		}
		return !found || visit(positions[n], content)
	})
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
	err := v.repo.eachObject(ids, func(i int, content []byte, found bool) bool {
		if !found && list[i].Exists() && v.repo.fetcher != nil {
			content, err := v.repo.object(ids[i])
			v.repo.noteOldBlob(err)
			return err != nil || visit(i, content)
		}
		return !found || visit(i, content)
	})
	v.repo.noteGap("old files could not be read, so names that were removed earlier are unchecked", err)
}

// eachObject asks for all objects at once, which spares a round trip for each.
func (r *Repo) eachObject(ids []string, visit func(i int, content []byte, found bool) bool) error {
	if len(ids) == 0 {
		return nil
	}
	r.objects.mu.Lock()
	cmd, err := r.catFile()
	r.objects.mu.Unlock()
	if err != nil {
		return err
	}
	cmd.Args, cmd.Stdin = append(cmd.Args, "--buffer"), strings.NewReader(strings.Join(ids, "\n")+"\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		_ = cmd.Process.Kill() // it may have more to say than is wanted
		_ = cmd.Wait()
	}()
	out := bufio.NewReaderSize(pipe, pipeSize)
	var buffer []byte
	for i := range ids {
		buffer, err = readAnswer(out, buffer)
		if errors.Is(err, ErrTooLarge) {
			err = nil
		}
		if err != nil && !errors.Is(err, ErrMissingBlob) {
			return errors.Join(errors.New("git cat-file ended early"), err)
		}
		if !visit(i, buffer, err == nil) {
			break
		}
	}
	return nil
}

// IsOnDisk reports whether all of a tree's files can be read without git.
func (t *Tree) IsOnDisk() bool {
	return !slices.ContainsFunc(t.entries, func(e entry) bool { return e.kind == File && !e.onDisk })
}
