package tree

import (
	"bufio"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
)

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
	absent, err := t.repo.eachFetched(stored, func(n int, content []byte) bool { return visit(positions[n], content) })
	if len(absent) > 0 && !t.lacksOnlyLargeFiles() {
		failure = cmp.Or(failure, ErrMissingBlob)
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
	absent, err := v.repo.eachFetched(ids, visit)
	v.repo.noteGap("old files could not be read, so names that were removed earlier are unchecked", err)
	if len(absent) > 0 && v.repo.fetcher != nil {
		v.repo.noteOldBlob(ErrMissingBlob)
	}
}

// eachFetched is eachObject for a clone that may fetch what it lacks. The order of the visits stays the same.
func (r *Repo) eachFetched(ids []string, visit func(i int, content []byte) bool) (absent []int, err error) {
	if r.fetcher == nil {
		return r.eachObject(ids, visit)
	}
	visited := 0
	absent, err = r.eachObject(ids, func(i int, content []byte) bool {
		if followsAbsent := i > visited; followsAbsent {
			return true
		}
		visited++
		return visit(i, content)
	})
	if len(absent) == 0 {
		return nil, err
	}
	var wanted []string
	for _, i := range absent {
		wanted = append(wanted, ids[i])
	}
	if err := r.fetcher.obtain(wanted...); err != nil {
		return nil, err
	}
	return r.eachObject(ids[visited:], func(i int, content []byte) bool { return visit(visited+i, content) })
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

// IsOnDisk reports whether all of a tree's files can be read without git.
func (t *Tree) IsOnDisk() bool {
	return !slices.ContainsFunc(t.entries, func(e entry) bool { return e.kind == File && !e.onDisk })
}
