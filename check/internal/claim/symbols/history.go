package symbols

import (
	"cmp"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// These bound the old files that are read to about the time that history itself takes.
const (
	mostOldFiles = 600
	mostOldBytes = 6 << 20
)

// readHistory looks for definitions of the missing names in the files as they were when the names were written.
func (s *survey) readHistory() {
	steps, since := map[*tree.Step]bool{}, map[*record]int{}
	for _, m := range s.mentions {
		r := s.records[m.Claim.name]
		if m.World != s.Oldest() || !r.isMissing() {
			continue
		}
		if step := m.WhenWritten(m.Text()); step != nil {
			steps[step], since[r] = true, max(since[r], step.Age)
		}
	}
	names := s.pick(func(r *record) bool { _, dated := since[r]; return dated })
	versions := s.versionsAfter(names, slices.SortedFunc(maps.Keys(steps), func(a, b *tree.Step) int { return b.Age - a.Age }))
	var current tree.Version
	// The newest definition is the one whose end is the name's end.
	note := func(r *record, role code.Role) {
		found := &definition{file: current.Path, role: role, until: current.Until}
		if r.note(&r.earlier, found); r.earlier != nil && r.earlier.role == role && found.until.Age < r.earlier.until.Age {
			r.earlier = found
		}
	}
	wasWrittenBy := func(r *record) bool { return current.Until.Age < since[r] }
	spent := 0
	s.History().ReadEach(versions, func(i int, content []byte) bool {
		current, spent = versions[i], spent+len(content)
		names.visit(current.Path, content, wasWrittenBy, func(r *record, o *code.Occurrence) { note(r, r.sort.defines(o)) })
		for _, r := range names.componentsIn(current.Path) {
			note(r, code.Declaration)
		}
		return spent < mostOldBytes
	})
}

// versionsAfter returns the versions of code that some steps saw and that are gone since. Where the limit cuts, it is the least likely ones.
func (s *survey) versionsAfter(names *wanted, steps []*tree.Step) []tree.Version {
	type candidate struct {
		tree.Version
		rank int
	}
	var candidates []candidate
	history, words := s.History(), map[string]bool{}
	for spelling := range names.bySpelling {
		for _, word := range vocab.SplitName(spelling) {
			words[word] = true
		}
	}
	for file, versions := range history.ChangedPaths() {
		seen := seenBy(steps, versions)
		if len(seen) == 0 || code.IsTest(file) || !code.IsOwn(file) {
			continue
		}
		// Each file's oldest version comes before any file's second.
		rank := s.unlikelihood(file, words)
		for i, version := range seen {
			candidates = append(candidates, candidate{version, rank + 2*i})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, a.Until.Age-b.Until.Age, cmp.Compare(a.Path, b.Path))
	})
	versions := make([]tree.Version, min(len(candidates), mostOldFiles))
	for i := range versions {
		versions[i] = candidates[i].Version
	}
	return versions
}

// seenBy returns those of a file's versions that some steps saw. Steps and result are oldest first.
func seenBy(steps []*tree.Step, versions []tree.Version) (seen []tree.Version) {
	for _, step := range steps {
		version, changed := tree.VersionAfter(step, versions)
		if !changed {
			break
		}
		if version.Exists() && (len(seen) == 0 || seen[len(seen)-1] != version) {
			seen = append(seen, version)
		}
	}
	return seen
}

// unlikelihood ranks a file as the old home of names with some words: source first, then what is named like them, then what is gone.
func (s *survey) unlikelihood(file string, words map[string]bool) (rank int) {
	if !vocab.IsSource(file) {
		rank += 4
	}
	if slices.ContainsFunc(vocab.SplitName(stemOf(file)), func(word string) bool { return !words[word] }) {
		rank += 2
	}
	if s.Tree.Stat(file) != tree.Missing {
		rank++
	}
	return rank
}
