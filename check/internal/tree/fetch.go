package tree

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fetcher fills a clone's gaps in scratch space, which the clone's git calls see as further objects. The clone is never written.
type fetcher struct {
	remote Remote
	dir    string
	// store holds trees and blobs; history holds commits alone, and is made when a merge base is looked for.
	store, history *scratch
	// absent are the blobs of the compared commits that were left on the server.
	absent map[string]bool
	// pending are the blobs that the pass under way has missed. It is nil while none may be put off.
	pending map[string]bool
	// together are blobs of which a pass that misses one will soon miss many. They are fetched without waiting for its end.
	together map[string]bool
	// refused are the blobs that the server lacks too.
	refused map[string]bool
	// batches counts the fetches since InRounds began.
	batches int
	// singles counts the blobs that were fetched one by one, which a pass never does.
	singles int
	inPass  bool
	err     error
}

// FetchFrom lets the repository get what it lacks from a remote, until Close. Call it before any tree is listed.
func (r *Repo) FetchFrom(remote Remote) error {
	dir, err := os.MkdirTemp("", "claudevet-git-")
	if err != nil {
		return fmt.Errorf("cannot make scratch space: %w", err)
	}
	r.fetcher = &fetcher{remote: remote, dir: dir, refused: map[string]bool{}}
	if r.fetcher.store, err = r.newScratch("store", "blob:none"); err != nil {
		return fmt.Errorf("cannot make scratch space: %w", err)
	}
	r.env = append(r.env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(r.fetcher.store.Root, "objects"))
	return nil
}

// FetchError returns the failure that left a file unread after FetchCommits, if there was one.
func (r *Repo) FetchError() error {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	if r.fetcher == nil {
		return nil
	}
	return r.fetcher.err
}

// Parents returns a commit's parents, which a shallow clone hides from every command but cat-file.
func (r *Repo) Parents(commit string) ([]string, error) {
	out, err := r.git("cat-file", "commit", commit)
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// FetchCommits makes commits listable, and fetches in one batch the files that a check is likely to read: those in which
// the base differs from the head, and every commit's documents and manifests. Any other file is fetched once it is missed.
// The head is in the clone; the base may be empty.
func (r *Repo) FetchCommits(head, base string, others ...string) error {
	commits := slices.DeleteFunc(append([]string{head, base}, others...), func(id string) bool { return id == "" })
	if err := r.fetchTrees(commits); err != nil {
		return err
	}
	f, wanted := r.fetcher, map[string]bool{}
	f.absent, r.listed = map[string]bool{}, map[string][]entry{}
	// A blob that is missing on one side only is one in which the sides differ.
	sides := map[string]map[string]bool{}
	for _, commit := range commits {
		missing, err := r.missingBlobs(commit)
		if err != nil {
			return err
		}
		sides[commit] = map[string]bool{}
		for _, e := range missing {
			if sides[commit][e.id] = true; r.likelyRead(e) {
				wanted[e.id] = true
			}
		}
	}
	for _, side := range []string{head, base} {
		for id := range sides[side] {
			if f.absent[id] = true; base != "" && sides[head][id] != sides[base][id] {
				wanted[id] = true
			}
		}
	}
	return f.fetchBlobs(slices.Collect(maps.Keys(wanted)))
}

func (r *Repo) fetchTrees(commits []string) error {
	var unlisted, parentless []string
	for _, commit := range commits {
		if _, err := r.git("ls-tree", "-r", "-d", "--full-tree", commit); err == nil {
			continue
		}
		unlisted = append(unlisted, commit)
		if _, err := r.Commit(commit); err != nil {
			parentless = append(parentless, commit)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	if err := r.fetcher.store.fetch(unlisted, "--depth=1"); err != nil {
		return err
	}
	// A walk through history must stop at the fetched commits, and the clone's own list of such stops is not ours to write.
	stops, err := r.commitsIn("shallow")
	if err != nil || len(parentless) == 0 {
		return err
	}
	name := filepath.Join(r.fetcher.dir, "shallow")
	r.env = append(r.env, "GIT_SHALLOW_FILE="+name)
	return os.WriteFile(name, []byte(strings.Join(append(stops, parentless...), "\n")+"\n"), 0o600)
}

func (r *Repo) missingBlobs(commit string) ([]entry, error) {
	out, err := r.git("rev-list", "--objects", "--quiet", "--missing=print", commit+"^{tree}")
	if err != nil || out == "" {
		return nil, err
	}
	missing := map[string]bool{}
	for line := range strings.FieldsSeq(out) {
		missing[strings.TrimPrefix(line, "?")] = true
	}
	t, err := r.At(commit)
	if err != nil {
		return nil, err
	}
	r.listed[commit] = t.entries
	return slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return !missing[e.id] }), nil
}

func (r *Repo) likelyRead(e entry) bool {
	guess := r.options.Layout.LikelyRead
	return e.kind == Symlink || guess != nil && guess(e.path)
}

func (f *fetcher) fetchBlobs(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	for _, id := range ids {
		delete(f.absent, id)
	}
	return f.store.fetch(ids)
}

func (f *fetcher) remove() {
	if f != nil {
		_ = os.RemoveAll(f.dir)
	}
}
