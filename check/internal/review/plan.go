package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// unit is a file with its imports or supporting files, which follow it.
type unit []*load.Document

// job is one request.
type job struct {
	reviewer reviewer
	kinds    []finding.Kind
	// docs are under review. The others are only named, and the references are the user's files.
	docs, others, references []*load.Document
	// targets are the paths that docs refer to.
	targets []string
	// lookups are the answers about the user's machine.
	lookups []string
	// lines are what the change reviewer gets of the docs, and hunks what it gets of the change.
	lines []askedLine
	hunks string
	// candidates are what the confirmer judges.
	candidates []placed
}

// shows reports whether a line of a file is under review.
func (j *job) shows(file string, line int) bool {
	if j.reviewer == changeReviewer {
		return slices.ContainsFunc(j.lines, func(l askedLine) bool { return l.line == line && l.doc.Path == file })
	}
	return slices.ContainsFunc(j.docs, func(doc *load.Document) bool { return doc.Path == file })
}

// path is the file that the job is about, and "" if it is about several.
func (j *job) path() string {
	if _, isBroad := broadTasks[j.reviewer]; isBroad {
		return ""
	}
	return j.docs[0].Path
}

// name is what a user sees while the job runs.
func (j *job) name() string {
	return cmp.Or(j.path(), broadTasks[j.reviewer].name)
}

// ofUser reports whether the job knows nothing of the repository, so that its result holds in every project.
func (j *job) ofUser() bool { return j.path() != "" && j.docs[0].User }

func reviewable(doc *load.Document) bool {
	return doc.Type != load.Settings && !doc.Flaw.Unread() && doc.Flaw != load.Flattened && strings.TrimSpace(doc.Text.Source) != ""
}

// units puts each reviewable document into exactly one unit. What costs most when wrong comes first, since the budget may not reach the rest.
func units(docs []*load.Document) []unit {
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *load.Document) bool { return !reviewable(doc) })
	present, skills := map[*load.Document]bool{}, map[string]*load.Document{}
	for _, doc := range docs {
		if present[doc] = true; doc.Type == load.Skill {
			skills[doc.Bundle] = doc
		}
	}
	owner := func(doc *load.Document) *load.Document {
		switch importer := doc.ImportedBy; {
		case doc.Type == load.SkillFile:
			return skills[doc.Bundle]
		case present[importer] && (doc.Type == load.Imported || reviewerOf(doc) == reviewerOf(importer)):
			return importer
		}
		return nil
	}
	var heads []*load.Document
	parts := map[*load.Document]unit{}
	for _, doc := range docs {
		chain := unit{doc}
		for next := owner(doc); next != nil; next = owner(next) {
			if at := slices.Index(chain, next); at >= 0 {
				// Files that import each other all settle on the same one.
				chain = unit{slices.MinFunc(chain[at:], func(a, b *load.Document) int { return cmp.Compare(a.Path, b.Path) })}
				break
			}
			chain = append(chain, next)
		}
		if head := chain[len(chain)-1]; head == doc {
			heads = append(heads, doc)
		} else {
			parts[head] = append(parts[head], doc)
		}
	}
	slices.SortStableFunc(heads, func(a, b *load.Document) int { return cmp.Compare(rank(a), rank(b)) })
	var all []unit
	for _, head := range heads {
		all = append(all, append(unit{head}, parts[head]...))
	}
	return all
}

func rank(doc *load.Document) int {
	switch {
	case doc.Loads == load.AtLaunch:
		return 0
	case doc.IsStanding():
		return 1
	case doc.Loads == load.OnDemand:
		return 2
	}
	return 3
}

// plan returns the jobs for the change, for each chosen unit and for the comparison, and says in a few words what was chosen.
func (s *Subject) plan() (jobs []*job, scope string, err error) {
	all := units(s.Documents)
	if err := s.checkOnly(slices.Concat(all...)); err != nil {
		return nil, "", err
	}
	if s.Change != nil {
		jobs = s.changeJobs()
	}
	var userFiles []*load.Document
	for _, u := range all {
		if reviewerOf(u[0]) == userReviewer && u[0].Loads != load.Never {
			userFiles = append(userFiles, u...)
		}
	}
	cross, userAudited, chosen := &job{reviewer: crossReviewer}, false, 0
	for _, u := range all {
		switch r := reviewerOf(u[0]); {
		case slices.ContainsFunc(u, s.isReadWhole):
			jobs, chosen = append(jobs, s.jobFor(u, userFiles)), chosen+1
			cross.docs, userAudited = append(cross.docs, u...), userAudited || r == userReviewer
		case r == userReviewer:
			cross.references = append(cross.references, u...)
		case u[0].IsStanding():
			cross.others = append(cross.others, u...)
		}
	}
	switch cross.kinds = crossReviewer.kinds(userAudited); {
	case chosen > 1:
		jobs = append(jobs, cross)
	case chosen == 1 && !jobs[len(jobs)-1].ofUser():
		jobs[len(jobs)-1].others = cross.others
	}
	return jobs, s.scope(jobs), nil
}

// changeJobs are one job for a usual change, more for one that writes much, and none if no line is in question.
func (s *Subject) changeJobs() (jobs []*job) {
	// The same statement is often in a file that shares no word with the change.
	others := slices.DeleteFunc(slices.Clone(s.Documents), func(doc *load.Document) bool { return !reviewable(doc) || doc.User || !s.isChosen(doc) })
	for _, lines := range s.linesInQuestion(others) {
		j := &job{reviewer: changeReviewer, kinds: changeReviewer.kinds(false), lines: lines, others: others}
		for _, l := range lines {
			if !slices.Contains(j.docs, l.doc) {
				j.docs = append(j.docs, l.doc)
			}
		}
		j.hunks = s.Change.hunksFor(slices.DeleteFunc(slices.Clone(s.Change.atRisk), func(line risk.Line) bool { return !j.shows(line.File, line.Line) }))
		jobs = append(jobs, j)
	}
	return jobs
}

func (s *Subject) jobFor(u unit, userFiles []*load.Document) *job {
	r := reviewerOf(u[0])
	j := &job{reviewer: r, kinds: r.kinds(false), docs: u}
	if j.ofUser() {
		j.lookups = lookUp(u)
		return j
	}
	j.references = userFiles
	for _, doc := range u {
		j.targets = append(j.targets, targetsOf(doc, s.Tree)...)
	}
	slices.Sort(j.targets)
	j.targets = slices.Compact(j.targets)
	return j
}

// targetsOf returns, sorted, the existing paths that a document names and the manifests that define its commands.
func targetsOf(doc *load.Document, t *tree.Tree) []string {
	page := claim.NewWorld(t, nil, nil).With(&load.Project{Tree: t, Documents: []*load.Document{doc}}, nil).Pages[0]
	files := commands.ManifestsOn(page)
	for _, found := range paths.FoundOn(page) {
		if found.Namesakes == 0 {
			files = append(files, found.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// key is the same for two jobs when one's result can stand for the other's.
func (s *Subject) key(j *job) string {
	facts := slices.Clone(j.lookups)
	for _, l := range j.lines {
		facts = append(facts, fmt.Sprintf("%s %c %s", l.doc.Path, l.mark, l.doc.Text.Line(l.line)))
	}
	for _, doc := range j.docs {
		if j.reviewer != changeReviewer {
			facts = append(facts, doc.Path+" "+digest(doc.Text.Source))
		}
	}
	for _, doc := range j.references {
		// An edit of the user's file repeats the comparison, not every review that had it along.
		if facts = append(facts, "reference "+doc.Path); j.reviewer == crossReviewer {
			facts = append(facts, digest(doc.Text.Source))
		}
	}
	for _, target := range j.targets {
		var content []byte
		if !tree.IsAbs(target) {
			content, _ = s.Tree.Read(target) // a folder counts by being there
		}
		facts = append(facts, "target "+target+" "+digest(string(content)))
	}
	slices.Sort(facts)
	return digest(fmt.Sprintf("%q %q %q %q", j.reviewer.rubric(), j.kinds, facts, j.hunks))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
