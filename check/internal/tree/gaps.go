package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// noteGap records evidence that git could not give. A check goes on without it, and says so.
func (r *Repo) noteGap(what string, cause error) {
	if cause != nil {
		r.gaps.LoadOrStore(what, cause)
	}
}

// noteOldBlob is for a read whose failure only weakens the evidence.
func (r *Repo) noteOldBlob(err error) {
	if errors.Is(err, ErrMissingBlob) {
		r.noteGap("an older version of a file could not be read, so some moves and removed references may be missed", err)
	}
}

// Gaps says, in a stable order, what could not be read so far and why.
func (r *Repo) Gaps() []string {
	var reasons []string
	for what, cause := range r.gaps.Range {
		reasons = append(reasons, fmt.Sprintf("%s: %.300v", what, cause))
	}
	slices.Sort(reasons)
	return reasons
}

func errLacksFilesOf(commit string) error {
	return fmt.Errorf("this partial clone lacks files of commit %.10s; run `git diff --stat --no-renames %.10[1]s`, which fetches them, or use a full clone", commit)
}

// RequireChanged fails if a partial clone that cannot fetch lacks a file in which two trees differ. It could not tell what the change did.
func RequireChanged(base, head *Tree) error {
	if head.repo.fetcher != nil || !head.repo.isPartial() {
		return nil
	}
	// A copy without a remote to fetch from, such as an archive that left out large files, can only list what it lacks as skipped.
	if head.repo.answer("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) == "" {
		return nil
	}
	changed := Modified(base, head)
	for _, side := range []*Tree{base, head} {
		var ids []string
		for _, p := range changed {
			if e := side.find(p); e != nil && !e.onDisk && e.kind != Submodule {
				ids = append(ids, e.id)
			}
		}
		switch absent, err := side.repo.eachObject(ids, func(int, []byte) bool { return true }); {
		case err != nil:
			return err
		case len(absent) > 0:
			return errLacksFilesOf(cmp.Or(side.commit, "HEAD"))
		}
	}
	return nil
}

// ErrLFSPointer says that a file holds only the pointer to its content.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the content")

// IsLFSPointer reports whether a file stands in for one that Git LFS stores.
func IsLFSPointer(content []byte) bool {
	return bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/"))
}

// NoteUnread records that a file's text could not be had or understood, and that something is unchecked for it.
func (t *Tree) NoteUnread(p string, cause error) {
	if cause != nil && !errors.Is(cause, fs.ErrNotExist) {
		t.unread.LoadOrStore(p, cause)
	}
}

// Unread returns, by path, the files that Read or another reader had to give up so far, and why.
// Most readers go on without such a file, so it has to be said somewhere.
func (t *Tree) Unread() map[string]error {
	causes := map[string]error{}
	for p, cause := range t.unread.Range {
		causes[p.(string)] = cause.(error)
	}
	return causes
}
