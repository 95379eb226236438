package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// How far back history is read.
const (
	maxCommits = 20_000
	// Instructions are sometimes written from memory of a layout that has just changed.
	commitsBeforeInstructions = 300
)

// History is what a commit's first parents did to its files. It is read from trees alone.
type History struct {
	// Gone lists every path that was removed at some time, whether or not it came back. Its files cannot be read.
	Gone *Tree
	// removals holds the newest step that removed each file.
	removals map[string]*Step
	versions
}

// Step is one commit's change.
type Step struct {
	// Commit is "" for what is not committed yet.
	Commit, Parent string
	// Age orders steps: the newest has the lowest.
	Age int
	*Change
}

// History reads back from a tree to shortly before the given instruction files came.
func (t *Tree) History(instructions []string) *History {
	return t.histories.Get(strings.Join(instructions, "\x00"), func() *History { return t.readHistory(instructions) })
}

func (t *Tree) readHistory(instructions []string) *History {
	reader := historyReader{
		awaited: map[string]bool{},
		History: History{removals: map[string]*Step{}, versions: versions{repo: t.repo, byPath: map[string][]Version{}}},
	}
	for _, p := range instructions {
		reader.awaited[p] = t.Tracked(p)
	}
	t.repo.noteGap("history could not be read in full, so older moves and deletions may be missed", reader.readFrom(t))
	reader.dated = slices.Collect(maps.Keys(reader.awaited))
	gone := make([]entry, 0, len(reader.removals))
	for p := range reader.removals {
		gone = append(gone, entry{path: p, kind: File})
	}
	reader.Gone = &Tree{listing: &listing{repo: t.repo, entries: sortedByPath(gone)}}
	return &reader.History
}

// Removal returns the newest step that removed a file, or a folder's last files, and nil if none did.
func (h *History) Removal(p string) *Step {
	if step := h.removals[p]; step != nil {
		return step
	}
	var newest *Step
	for _, e := range h.Gone.below(p) {
		if step := h.removals[e.path]; newest == nil || step.Age < newest.Age {
			newest = step
		}
	}
	return newest
}

// HeldAfter reports whether a file or folder that was removed was there right after a step.
func (h *History) HeldAfter(step *Step, p string) bool {
	held := func(file string) bool {
		version, changed := h.VersionAfter(step, file)
		return changed && version.Exists()
	}
	return held(p) || slices.ContainsFunc(h.Gone.below(p), func(e entry) bool { return held(e.path) })
}

type historyReader struct {
	History
	// awaited is true for the instruction files whose birth is still to come.
	awaited map[string]bool
	// pending counts those, and last is the age of the latest birth.
	pending, last int
}

func (h *historyReader) readFrom(t *Tree) error {
	head, newest := h.repo.head, t.commit
	if newest == "" && len(head) > 0 {
		newest = head[0]
	}
	// A clone of one commit is common in CI, and has nothing to tell.
	if isOnlyCommit := h.repo.Shallow && len(head) == 1 && newest == head[0]; newest == "" || isOnlyCommit {
		return nil
	}
	for _, waiting := range h.awaited {
		if waiting {
			h.pending++
		}
	}
	committed := func() (*Tree, error) { return t, nil }
	if t.commit == "" && !h.repo.Shallow {
		committed = Start(t.lastCommit)
	}
	log, err := h.repo.mainlineLog(nil, "--format=%H %P", fmt.Sprint("--max-count=", maxCommits), newest, "--")
	if err != nil {
		return err
	}
	err = h.readUncommitted(t, committed)
	h.readSteps(log)
	return cmp.Or(err, log.end())
}

// readUncommitted records the files that were moved or deleted since the last commit.
func (h *historyReader) readUncommitted(t *Tree, lastCommit func() (*Tree, error)) error {
	committed, err := lastCommit()
	if err == nil && committed != t {
		step := &Step{Parent: committed.commit, Age: -1, Change: Compare(committed, t)}
		h.record(step)
		h.Start = &Step{Commit: committed.commit}
		for _, e := range step.removed.entries {
			h.supersede(e, step)
		}
		for _, e := range step.added.entries {
			h.supersede(entry{path: e.path}, step)
		}
	}
	return err
}

func (h *historyReader) readSteps(log *stream) {
	var removed, added []entry
	onlyEdits := newChange(h.repo, nil, nil)
	for step := (&Step{Age: -1}); ; {
		header := strings.TrimSpace(log.next())
		if old, now, isFile := parseRawChange(header); isFile {
			old.path = log.next()
			switch now.path = old.path; {
			case now.kind == Missing:
				removed = append(removed, old)
			case old.kind == Missing:
				added = append(added, now)
			}
			h.supersede(old, step)
			continue
		}
		if len(removed)+len(added) > 0 {
			step.Change = newChange(h.repo, sortedByPath(removed), sortedByPath(added))
			h.record(step)
			removed, added = nil, nil
		}
		commits := strings.Fields(header)
		if len(commits) < 2 || h.pending == 0 && step.Age > h.last+commitsBeforeInstructions {
			return
		}
		step = &Step{Commit: commits[0], Parent: commits[1], Age: step.Age + 1, Change: onlyEdits}
		h.Start = step.Previous()
	}
}

func (h *historyReader) record(step *Step) {
	for _, e := range step.added.entries {
		if h.awaited[e.path] {
			h.awaited[e.path], h.last = false, step.Age
			h.pending--
		}
	}
	isForerunner := h.repo.options.Layout.Forerunner
	for _, e := range step.removed.entries {
		h.removals[e.path] = cmp.Or(h.removals[e.path], step)
		if _, known := h.awaited[e.path]; !known && isForerunner != nil && isForerunner(e.path) {
			h.awaited[e.path] = true
			h.pending++
		}
	}
}

func sortedByPath(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return entries
}

// maxVersions keeps the record of a very busy history to about 50 MB. Documents are recorded all the same, since their lines are dated by it.
const maxVersions = 250_000

// Version is what a path held until a step changed, removed or added it.
type Version struct {
	Path  string
	Until *Step
	// id is empty where the path held no file.
	id string
}

// Exists is false for the time before a file was added.
func (v Version) Exists() bool { return v.id != "" }

// versions is what history knows of the files' earlier contents.
type versions struct {
	// Start stands for the commit at which history was no longer read. It has no Change, and is nil if no history was read.
	Start *Step

	repo   *Repo
	byPath map[string][]Version
	count  int
	// dated are the files with whose versions nearly every question about the past starts.
	dated []string

	// files counts the versions that exist, and oldest holds the last few of them.
	files       int
	oldest      [5]Version
	probe       sync.Once
	hasOldFiles bool
}

func (v *versions) supersede(old entry, by *Step) {
	if v.count++; v.count > maxVersions && !vocab.IsProse(old.path) {
		return
	}
	version := Version{Path: old.path, Until: by}
	if old.kind == File {
		version.id = old.id
		v.oldest[v.files%len(v.oldest)] = version
		v.files++
	}
	v.byPath[old.path] = append(v.byPath[old.path], version)
}

// Versions returns a path's earlier versions, the newest first. The caller must not change the list.
func (v *versions) Versions(p string) []Version { return v.byPath[p] }

// ChangedPaths yields, in no order, each path that has earlier versions.
func (v *versions) ChangedPaths() iter.Seq2[string, []Version] {
	return maps.All(v.byPath)
}

// VersionAfter returns what a path held right after a step. It reports false if no later step touched the path.
func (v *versions) VersionAfter(step *Step, p string) (Version, bool) {
	list := v.byPath[p]
	if later := sort.Search(len(list), func(i int) bool { return list[i].Until.Age >= step.Age }); later > 0 {
		return list[later-1], true
	}
	return Version{}, false
}

// Previous stands for the step before, as far as VersionAfter needs it.
func (s *Step) Previous() *Step { return &Step{Commit: s.Parent, Age: s.Age + 1} }

// HasOldFiles reports whether there is history whose files can be read. Where a partial clone that cannot fetch is the obstacle, the report will say so.
func (v *versions) HasOldFiles() bool {
	v.probe.Do(func() {
		v.hasOldFiles = v.Start != nil && (v.repo.fetcher != nil || !v.repo.isPartial() || v.holdsMostOf(v.oldest[:min(v.files, len(v.oldest))]))
		if v.Start != nil && !v.hasOldFiles {
			v.repo.noteGap("names, versions and values that went out of date before this change are unchecked", errNoOldFiles)
		}
	})
	return v.hasOldFiles
}

// holdsMostOf tells a filter that leaves out large files from one that leaves out all.
func (v *versions) holdsMostOf(sample []Version) bool {
	missing := 0
	for _, version := range sample {
		if _, err := v.repo.object(version.id, nil); errors.Is(err, ErrMissingBlob) {
			missing++
		}
	}
	return missing*2 <= len(sample)
}

// MayHaveOldFiles is false where it is plain, without reading history, that there are none.
func (r *Repo) MayHaveOldFiles() bool {
	const headAndParent = 2
	return r.HasGit && (!r.Shallow || len(r.head) >= headAndParent)
}

// Read returns a version's content. Where that has to be fetched the path's other versions come along, since a search through them
// would otherwise take a fetch for each step.
func (v *versions) Read(version Version) ([]byte, error) {
	if !version.Exists() {
		return nil, fs.ErrNotExist
	}
	content, err := v.repo.object(version.id, func() (ids []string) {
		paths := []string{version.Path}
		if slices.Contains(v.dated, version.Path) {
			paths = v.dated
		}
		for _, p := range paths {
			for _, other := range v.byPath[p] {
				ids = append(ids, other.id)
			}
		}
		return ids
	})
	v.repo.noteOldBlob(err)
	return content, err
}
