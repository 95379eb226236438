package review

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
)

// Limits on model text, in characters and entries.
const (
	titleLimit = 120
	textLimit  = 800
	entryLimit = 50
)

// verifier turns what a model said into what may be kept.
type verifier struct {
	*Subject
	// dir is the reviewer's working directory, by which it may cite files.
	dir string
	// credentials are masked whatever their shape.
	credentials []string
}

// clean makes model text fit to keep. Each report escapes it for its own medium.
func (v *verifier) clean(text string, limit int) string {
	for _, credential := range v.credentials {
		text = strings.ReplaceAll(text, credential, "********")
	}
	text = strings.ReplaceAll(text, v.dir+string(filepath.Separator), "")
	return display.Clip(squeeze(secret.Mask(strings.ReplaceAll(text, outsideFolder+"/", "/"))), limit)
}

// record puts an outcome into a job's review.
func (v *verifier) record(review *Review, j *job, result outcome) {
	review.Error, review.CostUSD = v.clean(result.failure, textLimit), result.costUSD
	review.Summary = v.clean(result.answer.Summary, textLimit)
	for _, claim := range result.answer.Unchecked[:min(len(result.answer.Unchecked), entryLimit)] {
		review.Unchecked = append(review.Unchecked, v.clean(claim, textLimit))
	}
	for _, alleged := range result.answer.Findings {
		if remark, ok := v.verify(j, alleged); ok && len(review.Findings) < entryLimit {
			review.Findings = append(review.Findings, remark)
		} else {
			review.Dropped++
		}
	}
}

// verify keeps a finding whose quote is in a file that it cites, and that the job was given to judge.
func (v *verifier) verify(j *job, a allegation) (Remark, bool) {
	if !slices.Contains(j.kinds, a.Kind) || a.Severity.Points() == 0 {
		return Remark{}, false
	}
	var cited []string
	for _, name := range a.Files[:min(len(a.Files), entryLimit)] {
		if p := v.resolve(j, name); p != "" && !slices.Contains(cited, p) {
			cited = append(cited, p)
		}
	}
	for i, p := range cited {
		doc := v.document(p)
		if !slices.Contains(j.docs, doc) && !slices.Contains(j.others, doc) {
			continue
		}
		if at, ok := v.locate(doc, a.Quote); ok {
			cited = v.withCause(j, cited, doc, at)
			title := v.clean(a.Title, titleLimit)
			return Remark{
				Kind: a.Kind, Severity: a.Severity, Scope: v.scopeOf(cited),
				Title: title, Detail: cmp.Or(v.clean(a.Detail, textLimit), title), Suggestion: v.clean(a.Suggestion, textLimit),
				File: p, Line: at.line, Quote: at.quote, Cites: slices.Delete(cited, i, i+1),
			}, true
		}
	}
	return Remark{}, false
}

// withCause makes sure that a finding on a passage at risk cites a changed file, by which it counts as new.
func (v *verifier) withCause(j *job, cited []string, doc *load.Document, at location) []string {
	if j.reviewer != changeReviewer || slices.ContainsFunc(cited, func(p string) bool { return p != doc.Path && v.Change.touches(p) }) {
		return cited
	}
	for _, p := range passagesOf(doc, j.atRisk) {
		if p.first <= at.line && at.line <= p.last {
			line := &v.Change.atRisk[v.Change.riskRank(doc.Path, p.first, p.last)]
			return append(cited, v.Change.causes(line)[0].File.Path())
		}
	}
	return cited
}

// resolve returns the path of the file that a reviewer means, or "" if there is none.
func (v *verifier) resolve(j *job, name string) string {
	name = path.Clean(strings.TrimPrefix(filepath.ToSlash(strings.Trim(name, "` ")), filepath.ToSlash(v.dir)+"/"))
	withoutLine := strings.TrimSuffix(strings.TrimRight(name, "0123456789-"), ":")
	for _, p := range []string{name, withoutLine} {
		for _, doc := range v.Documents {
			if (doc.User || !j.ofUser()) && (p == doc.Path || p == nameInCopy(doc.Path) || slices.Contains(doc.Aliases, p)) {
				return doc.Path
			}
		}
		if !j.ofUser() && filepath.IsLocal(p) && (v.Tree.Stat(p) != tree.Missing || v.Change != nil && v.Change.touches(p)) {
			return p
		}
	}
	return ""
}

func (s *Subject) scopeOf(cited []string) finding.Scope {
	users := 0
	for _, p := range cited {
		if doc := s.document(p); doc != nil && doc.User {
			users++
		}
	}
	switch users {
	case 0:
		return finding.ScopeProject
	case len(cited):
		return finding.ScopeUser
	}
	return finding.ScopeCross
}

// location is where a quote stands in a document.
type location struct {
	start, end   int
	line, column int
	// quote is the document's own text, masked.
	quote string
	// changed is set when the change under test wrote one of its lines.
	changed bool
}

func (l location) lastLine() int { return l.line + strings.Count(l.quote, "\n") }

// searchable is a document as reviewers saw it.
type searchable struct {
	masked       string
	passage      *passage
	changedLines map[int]bool
}

// locate finds a quote. Of several occurrences it takes the last that the change wrote, or else the one most at risk, or else the first.
func (s *Subject) locate(doc *load.Document, quote string) (found location, ok bool) {
	text := s.searched[doc]
	if text == nil {
		text = &searchable{masked: secret.Mask(doc.Text.Source)}
		if text.passage = newPassage(text.masked); s.Change != nil {
			text.changedLines = s.Change.changedLines(doc)
		}
		if s.searched == nil {
			s.searched = map[*load.Document]*searchable{}
		}
		s.searched[doc] = text
	}
	moreAtRisk := func(a, b location) bool {
		return s.Change != nil && s.Change.riskRank(doc.Path, a.line, a.lastLine()) < s.Change.riskRank(doc.Path, b.line, b.lastLine())
	}
	for start, end := range text.passage.find(quote) {
		at := location{start: start, end: end, quote: text.masked[start:end]}
		at.line, at.column = doc.Text.Position(start)
		for line := at.line; line <= at.lastLine(); line++ {
			at.changed = at.changed || text.changedLines[line]
		}
		if !ok || at.changed || !found.changed && moreAtRisk(at, found) {
			found, ok = at, true
		}
	}
	return found, ok
}
