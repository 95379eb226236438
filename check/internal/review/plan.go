package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim/targets"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// unit is a file with its imports or supporting files, which follow it.
type unit []*load.Document

// job is one run of Claude Code.
type job struct {
	reviewer reviewer
	kinds    []finding.Kind
	// docs are under review. A finding may also lie in one of others, but never in a reference.
	docs, others, references []*load.Document
	// targets are the paths that docs refer to.
	targets []string
	// lookups are the answers about the user's machine.
	lookups []string
	// atRisk are the lines that the change reviewer judges.
	atRisk []risk.Line
}

// path is the file that the job is about, and "" for the comparison and the lines at risk.
func (j *job) path() string {
	if j.reviewer == crossReviewer || j.reviewer == changeReviewer {
		return ""
	}
	return j.docs[0].Path
}

// name is what a user sees while the job runs.
func (j *job) name() string {
	switch j.reviewer {
	case crossReviewer:
		return "comparing the files"
	case changeReviewer:
		return "the lines at risk"
	}
	return j.path()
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

// plan returns the jobs for the lines at risk, for each chosen unit and for the comparison, and says in a few words what was chosen.
func (s *Subject) plan(options *Options) (jobs []*job, scope string, err error) {
	all := units(s.Documents)
	choice, err := s.choose(all, options)
	if err != nil {
		return nil, "", err
	}
	if j := s.changeJob(choice); j != nil {
		jobs = append(jobs, j)
	}
	var userFiles []*load.Document
	for _, u := range all {
		if reviewerOf(u[0]) == userReviewer && u[0].Loads != load.Never {
			userFiles = append(userFiles, u...)
		}
	}
	cross, userAudited := &job{reviewer: crossReviewer}, false
	for _, u := range all {
		switch r := reviewerOf(u[0]); {
		case slices.ContainsFunc(u, choice.reviews):
			jobs = append(jobs, s.jobFor(u, userFiles))
			cross.docs, userAudited = append(cross.docs, u...), userAudited || r == userReviewer
		case r == userReviewer:
			cross.references = append(cross.references, u...)
		default:
			cross.others = append(cross.others, u...)
		}
	}
	if cross.kinds = crossReviewer.kinds(userAudited); len(cross.docs) > 0 && len(all) > 1 {
		jobs = append(jobs, cross)
	}
	return jobs, choice.describe(jobs), nil
}

// changeJob is nil where no line is at risk.
func (s *Subject) changeJob(choice choice) *job {
	if s.Change == nil {
		return nil
	}
	j := &job{reviewer: changeReviewer, kinds: changeReviewer.kinds(false)}
	for _, line := range s.Change.atRisk {
		doc := s.document(line.File)
		if !reviewable(doc) || !choice.reviewsRisk(doc) {
			continue
		}
		if j.atRisk = append(j.atRisk, line); !slices.Contains(j.docs, doc) {
			j.docs = append(j.docs, doc)
		}
	}
	if len(j.atRisk) == 0 {
		return nil
	}
	return j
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
		j.targets = append(j.targets, targets.Of(doc, s.Tree)...)
	}
	slices.Sort(j.targets)
	j.targets = slices.Compact(j.targets)
	return j
}

// key is the same for two jobs when one's result can stand for the other's.
func (s *Subject) key(j *job, model string) string {
	facts := slices.Clone(j.lookups)
	for _, doc := range slices.Concat(j.docs, j.others) {
		facts = append(facts, doc.Path+" "+digest(doc.Text.Source))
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
	for _, line := range j.atRisk {
		for _, cause := range s.Change.causes(&line) {
			f := cause.File
			facts = append(facts, fmt.Sprintln("risk", line.File, line.Line, f.OldPath, f.NewPath, digest(f.Old.Source), digest(f.New.Source)))
		}
	}
	slices.Sort(facts)
	return digest(fmt.Sprintf("%q %q %q %q", model, j.reviewer.rubric(), j.kinds, facts))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
