package check

import (
	"cmp"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// fault is what one side has under an identity. The zero value is nothing.
type fault struct {
	// findings include the dismissed ones, and claims those of any verdict.
	findings []*finding.Finding
	claims   []*claim.Outcome
	// isUnjudged is set where a rule gave up on the subject.
	isUnjudged bool
}

type faults map[rules.Identity]fault

// faults files what a side's rules made of it, under the paths that a function gives.
func (of *side) faults(rename func(file string) string) faults {
	all := faults{}
	file := func(id rules.Identity, add func(*fault)) {
		id.File = rename(id.File)
		entry := all[id]
		add(&entry)
		all[id] = entry
	}
	for i := range of.Findings {
		file(rules.IdentityOf(&of.Findings[i]), func(e *fault) { e.findings = append(e.findings, &of.Findings[i]) })
	}
	for rule, outcomes := range of.claimsByRule {
		for _, o := range outcomes {
			file(identityOf(rule, o), func(e *fault) { e.claims = append(e.claims, o) })
		}
	}
	for _, id := range of.Unchecked {
		file(id, func(e *fault) { e.isUnjudged = true })
	}
	return all
}

// identityOf returns the identity that a claim's finding has, or would have.
func identityOf(rule string, o *claim.Outcome) rules.Identity {
	subject := o.Subject
	if o.Report != nil {
		subject = cmp.Or(o.Report.Subject, subject, o.Page.TextAt(o.Spot))
	}
	return rules.Identity{Rule: rule, File: o.Page.Doc.Path, Subject: textfile.Valid(secret.Mask(subject))}
}

func (e fault) isFound() bool { return len(e.findings) > 0 }

func (e fault) isSeen() bool { return e.isFound() || len(e.claims) > 0 }

func (e fault) isOnLine(line string) bool {
	return slices.ContainsFunc(e.findings, func(f *finding.Finding) bool { return wording(f.Excerpt) == wording(line) })
}

// claimOf returns the claim that one of the findings reports, and nil for a rule that makes none.
func (e fault) claimOf(f *finding.Finding) *claim.Outcome {
	for _, o := range e.claims {
		if o.Verdict == claim.False && lineOf(o) == f.Line {
			return o
		}
	}
	return nil
}

func lineOf(o *claim.Outcome) int {
	line, _ := o.Page.Doc.Text.Position(o.Start)
	return line
}

func proofOf(o *claim.Outcome) claim.Evidence {
	if o == nil {
		return 0
	}
	return o.Proof
}

// covers reports whether the base's fault accounts for a finding of the head, and for the claim that it reports.
// One that grew worse is new, unless it is the same statement on other evidence.
func (e fault) covers(f *finding.Finding, said *claim.Outcome) bool {
	isAsBad := func(old *finding.Finding) bool { return old.Severity.Points() >= f.Severity.Points() }
	switch {
	case e.isUnjudged, slices.ContainsFunc(e.findings, isAsBad):
		return true
	case said == nil, said.Proof == claim.RemovedByChange:
		return false
	}
	return slices.ContainsFunc(e.claims, func(old *claim.Outcome) bool { return restates(old, said) })
}

// restates reports whether a claim that is not shown true has another's reference, and holds back no more than it does.
// So a ban or an example does not restate an order.
func restates(o, other *claim.Outcome) bool {
	if o.Verdict == claim.True || o.Page.TextAt(o.Spot) != other.Page.TextAt(other.Spot) {
		return false
	}
	own, theirs := o.Page.Reading(o.Spot), other.Page.Reading(other.Spot)
	return (own.Own|own.Around)&^(theirs.Own|theirs.Around) == 0
}
