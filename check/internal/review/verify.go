package review

import (
	"cmp"
	"errors"
	"fmt"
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
	// rejections say what was not taken as it was given, and why.
	rejections []string
}

// clean makes model text fit to keep. Each report escapes it for its own medium.
func (v *verifier) clean(text string, limit int) string {
	for _, credential := range v.credentials {
		text = strings.ReplaceAll(text, credential, "********")
	}
	text = strings.ReplaceAll(text, v.dir+string(filepath.Separator), "")
	return display.Clip(squeeze(secret.Mask(strings.ReplaceAll(text, outsideFolder+"/", "/"))), limit)
}

// record puts an outcome into the review of the job with an index.
func (v *verifier) record(reviews []Review, i int, j *job, result outcome) {
	if result.failure == "" && !j.takes(&result.answer) {
		result.failure, result.answer = mismatch, answer{}
	}
	if result.failure == "" && j.reviewer == confirmer {
		if err := v.judge(reviews, j, result.answer.Verdicts); err != nil {
			result.failure = err.Error()
		}
	}
	review := &reviews[i]
	review.Error, review.CostUSD, review.Reused = v.clean(result.failure, textLimit), result.costUSD, false
	review.Summary = v.clean(result.answer.Summary, textLimit)
	for _, claim := range result.answer.Unchecked[:min(len(result.answer.Unchecked), entryLimit)] {
		review.Unchecked = append(review.Unchecked, v.clean(claim, textLimit))
	}
	for n, alleged := range result.answer.Findings {
		remark, err := v.verify(j, &alleged)
		if n >= entryLimit {
			err = fmt.Errorf("an answer may hold %d findings", entryLimit)
		}
		if err != nil {
			review.Dropped++
			v.reject(&alleged, "is left out", err)
		} else {
			review.Findings = append(review.Findings, remark)
		}
	}
}

func (v *verifier) reject(a *allegation, fate string, cause error) {
	said := fmt.Sprintf("the finding on `%s` %s: %v", display.Clip(a.Quote, titleLimit), fate, cause)
	v.rejections = append(v.rejections, v.clean(said, textLimit))
}

// verify keeps a finding whose quote is in a file that it cites, and that the job was given to judge.
func (v *verifier) verify(j *job, a *allegation) (Remark, error) {
	if !slices.Contains(j.kinds, a.Kind) || a.Severity.Points() == 0 {
		return Remark{}, fmt.Errorf("it needs a severity, and one of the kinds %s", j.kinds)
	}
	var cited []string
	for _, name := range a.Files[:min(len(a.Files), entryLimit)] {
		if p := v.resolve(j, name); p != "" && !slices.Contains(cited, p) {
			cited = append(cited, p)
		}
	}
	for i, p := range cited {
		doc := v.document(p)
		if !slices.Contains(j.docs, doc) && (j.reviewer != changeReviewer || !slices.Contains(j.others, doc)) {
			continue
		}
		text := v.show(p)
		at, ok := text.locate(a.Quote, a.Line)
		if !ok {
			continue
		}
		title := v.clean(a.Title, titleLimit)
		remark := Remark{
			Kind: a.Kind, Severity: a.Severity, Scope: v.scopeOf(cited),
			Title: title, Detail: cmp.Or(v.clean(a.Detail, textLimit), title), Suggestion: v.clean(a.Suggestion, textLimit),
			File: p, Line: at.first, Quote: text.Source[at.start:at.end], Cites: slices.Delete(cited, i, i+1),
		}
		if remark.isAboutTruth() && !j.ofUser() {
			if i > 0 {
				a.Replacement = nil // it was written for the file that is named first
			}
			v.substantiate(&remark, doc, at.span, a)
		}
		remark.Subject = squeeze(text.Line(at.first))
		return remark, nil
	}
	return Remark{}, errors.New("its quote is in no instruction file that it names and that is under review")
}

// substantiate makes a false statement of a remark whose evidence holds. Any other is a low remark.
func (v *verifier) substantiate(r *Remark, doc *load.Document, quoted span, a *allegation) {
	text := v.show(doc.Path)
	lines, replacement := narrowed(text, quoted, a)
	for i := range a.Evidence {
		a.Evidence[i].File = v.inCopy(a.Evidence[i].File)
	}
	evidence, err := v.prove(doc, text.lines(lines), a.Evidence)
	if err == nil && slices.ContainsFunc(evidence, func(e finding.Evidence) bool { return v.clean(e.Absent, textLimit) != e.Absent }) {
		err = errors.New("what it calls absent is no plain name")
	}
	if err == nil && v.recheck(doc, evidence) == nil {
		err = errors.New("its evidence cannot be found again")
	}
	if err != nil {
		r.Severity = finding.Low
		v.reject(a, "is only a remark", err)
		return
	}
	switch {
	case replacement == nil && a.Replacement != nil:
		err = errors.New("its `line` and `end_line` do not enclose its quote")
	case replacement == nil:
	case slices.ContainsFunc(v.credentials, func(credential string) bool { return strings.Contains(*replacement, credential) }):
		err = errors.New("it would write a credential")
	default:
		_, err = v.editFor(doc, lines, *replacement)
	}
	if err != nil {
		lines, replacement = quoted, nil
		v.reject(a, "has lost its replacement", err)
	}
	r.Kind, r.Line, r.Quote, r.Cites = finding.Stale, lines.first, text.lines(lines), nil
	r.Evidence, r.Replacement = evidence, replacement
	if copies := text.wholeLines(r.Quote); len(copies) > 1 {
		r.Twin = twinOf(doc, copies, lines)
	}
	if replacement == nil || strings.Contains("\n"+*replacement+"\n", "\n"+r.Quote+"\n") {
		r.Section = v.sectionDigest(doc, lines.first)
	}
}

// inCopy returns a path as a reviewer gave it, relative to its working directory.
func (v *verifier) inCopy(name string) string {
	if name = strings.Trim(name, "` "); name == "" {
		return ""
	}
	return path.Clean(strings.TrimPrefix(filepath.ToSlash(name), filepath.ToSlash(v.dir)+"/"))
}

// resolve returns the path of the file that a reviewer means, or "" if there is none.
func (v *verifier) resolve(j *job, name string) string {
	name = v.inCopy(name)
	withoutLine := strings.TrimSuffix(strings.TrimRight(name, "0123456789-"), ":")
	for _, p := range []string{name, withoutLine} {
		for _, doc := range v.Documents {
			if (doc.User || !j.ofUser()) && (p == doc.Path || p == nameInCopy(doc.Path) || slices.Contains(doc.Aliases, p)) {
				return doc.Path
			}
		}
		if !j.ofUser() && filepath.IsLocal(p) && (v.Tree.Stat(p) != tree.Missing || v.Change.touches(p)) {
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
