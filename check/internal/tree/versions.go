package tree

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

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
