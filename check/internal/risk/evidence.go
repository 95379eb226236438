package risk

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
)

// role is what a changed file is for.
type role uint8

const (
	manifest role = iota
	code
	guide
	test
	// generated also covers records, such as changelogs and plans, and translations.
	generated
	// instructions are what is ranked, so their text is no evidence.
	instructions
)

var (
	manifestName = lazy.Regexp(`(?i)^(package\.json|composer\.json|go\.mod|pom\.xml|mix\.exs|pubspec\.yaml|requirements.*\.txt|` +
		`(gem|make|just|rake|docker)file|taskfile.*|.*compose.*\.ya?ml|.*\.(toml|gradle|gradle\.kts|gemspec|csproj))$`)
	dataPath   = lazy.Regexp(`(?i)(^|/)(locales?|i18n)/|\.(svg|map|jsonl|csv|po)$`)
	recordPath = lazy.Regexp(`(?i)(^|/)(plans?/|archive/|\.changeset/|changelog|changes\.|history\.)`)
	guideName  = lazy.Regexp(`(?i)\.(mdx?|rst|txt|adoc)$`)
)

func roleOf(p string) role {
	switch name := path.Base(p); {
	case tree.IsGenerated(p), tree.IsVendored(p), dataPath().MatchString(p), guideName().MatchString(name) && recordPath().MatchString(p):
		return generated
	case tree.IsTest(p):
		return test
	case manifestName().MatchString(name):
		return manifest
	case guideName().MatchString(name):
		return guide
	}
	return code
}

// source is a changed file as evidence.
type source struct {
	*tree.FileDiff
	role   role
	weight float64
	// shares is set once an instruction line has one of its terms.
	shares bool
}

// ChangedLines counts what a file's diff removes and adds.
func ChangedLines(f *tree.FileDiff) (lines int) {
	for _, h := range f.Hunks {
		lines += len(h.Removed) + len(h.Added)
	}
	return lines
}

func isImport(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return slices.Contains([]string{"import", "from", "use", "using", "require", "package", "#include"}, first)
}

// maxEvidence bounds the bytes of changed lines that are read, and so the time and memory that a huge change takes.
const maxEvidence = 1 << 20

// changedTerm is a term of the diff.
type changedTerm struct {
	key     string
	tallies []tally
	// lines counts the instruction lines that have the term, the last of which is lastLine.
	lines, lastLine int
	// survives is set if a changed source file or manifest still has the term.
	survives bool
	// best is the evidence for instructions in the folder bestFor.
	best    evidence
	bestFor string
}

// tally is what one file's diff did to a term.
type tally struct {
	source          *source
	removed, added  occurrences
	inNewText       int
	named, pathGone bool
}

// occurrences counts a term on one side of a diff, and knows where it weighs most.
type occurrences struct {
	count, hunk, offset int
	weight              float64
}

// evidence is the weight of a term, and the place that gives it, as in a Cause.
type evidence struct {
	weight       float64
	source       *source
	hunk, offset int
}

// diffIndex holds the terms of a diff.
type diffIndex struct {
	scanner
	sources []*source
	terms   map[string]*changedTerm
}

func indexDiff(diff []tree.FileDiff, isInstruction func(path string) bool) *diffIndex {
	x := &diffIndex{terms: map[string]*changedTerm{}}
	for i := range diff {
		role := instructions
		if !isInstruction(diff[i].Path()) {
			role = roleOf(diff[i].Path())
		}
		weight := roleWeights[role] * math.Pow(1+float64(ChangedLines(&diff[i]))/smallEdit, -sizeDamping)
		x.sources = append(x.sources, &source{FileDiff: &diff[i], role: role, weight: weight})
	}
	slices.SortStableFunc(x.sources, func(a, b *source) int { return cmp.Compare(a.role, b.role) })
	spent := 0
	for _, from := range x.sources {
		x.addName(from)
		if from.role >= generated || spent > maxEvidence {
			continue
		}
		for i, h := range from.Hunks {
			spent += x.addLines(from, i, h.Removed, func(t *tally) *occurrences { return &t.removed })
			spent += x.addLines(from, i, h.Added, func(t *tally) *occurrences { return &t.added })
		}
	}
	return x
}

func (x *diffIndex) tallyOf(key string, from *source) *tally {
	t := x.terms[key]
	if t == nil {
		t = &changedTerm{key: key}
		x.terms[key] = t
	}
	if len(t.tallies) == 0 || t.tallies[len(t.tallies)-1].source != from {
		t.tallies = append(t.tallies, tally{source: from})
	}
	return &t.tallies[len(t.tallies)-1]
}

func (x *diffIndex) addName(from *source) {
	gone := from.OldPath != from.NewPath
	if from.OldPath == "" || from.role == instructions && !gone {
		return
	}
	for _, t := range x.scan(path.Base(from.OldPath)) {
		tally := x.tallyOf(t.key, from)
		tally.named, tally.pathGone = true, gone
	}
}

// addLines counts the terms of one side of a hunk, and returns its size.
func (x *diffIndex) addLines(from *source, hunk int, lines []string, side func(*tally) *occurrences) (size int) {
	hunkWeight := math.Pow(float64(len(lines)), -sizeDamping)
	for offset, line := range lines {
		weight := hunkWeight
		if size += len(line); isImport(line) {
			weight *= importWeight
		}
		for _, t := range x.scan(line) {
			found := side(x.tallyOf(t.key, from))
			if found.count++; weight > found.weight {
				found.weight, found.hunk, found.offset = weight, hunk, offset
			}
		}
	}
	return size
}

// countSurvivors reads the new text of the files that matter, to tell a term that is gone from one on an edited line.
func (x *diffIndex) countSurvivors() {
	shared := map[string]*changedTerm{}
	for key, t := range x.terms {
		if t.lines == 0 {
			continue
		}
		shared[key] = t
		for _, tally := range t.tallies {
			tally.source.shares = tally.source.shares || tally.removed.count+tally.added.count > 0
		}
	}
	counts := map[*changedTerm]int{}
	for _, from := range x.sources {
		if !from.shares {
			continue
		}
		clear(counts)
		for line := range strings.Lines(from.New.Source) {
			for _, found := range x.scan(line) {
				if t := shared[found.key]; t != nil {
					counts[t]++
				}
			}
		}
		for t, count := range counts {
			t.survives = t.survives || from.role <= code
			if i := slices.IndexFunc(t.tallies, func(tally tally) bool { return tally.source == from }); i >= 0 {
				t.tallies[i].inNewText = count
			}
		}
	}
}

// evidenceFor weighs a term for the instructions of a folder.
func (t *changedTerm) evidenceFor(home string) evidence {
	if t.best.source != nil && t.bestFor == home {
		return t.best
	}
	best, total := evidence{source: t.tallies[0].source}, 0.0
	for i := range t.tallies {
		e := t.tallies[i].weigh(t.survives)
		if !tree.Within(e.source.Path(), home) {
			e.weight *= outsideWeight
		}
		if total += e.weight; e.weight > best.weight {
			best = e
		}
	}
	if total > 0 {
		best.weight *= math.Pow(total/best.weight, spreadGain) * math.Pow(float64(t.lines), -repeatDamping)
	}
	if commonWords()[t.key] {
		best.weight *= commonWeight
	}
	t.best, t.bestFor = best, home
	return best
}

func (t *tally) weigh(survives bool) evidence {
	weight, in := 0.0, t.removed
	switch {
	case t.removed.count > 0 && t.inNewText > 0:
		weight = editedWeight
	case t.removed.count > 0 && survives:
		weight = leftWeight
	case t.removed.count > 0:
		weight = goneWeight
	case t.added.count == t.inNewText:
		weight, in = freshWeight, t.added
	}
	e := evidence{weight * in.weight, t.source, in.hunk, in.offset}
	switch {
	case t.pathGone:
		e = evidence{pathGoneWeight, t.source, ByName, 0}
	case t.named && e.weight < namedWeight:
		e = evidence{namedWeight, t.source, ByName, 0}
	}
	e.weight *= t.source.weight
	return e
}
