package claim

import "slices"

// Evidence is how strongly the repository shows a claim to be false.
type Evidence uint8

// The grades of evidence, the weakest first. The grade alone decides whether a finding has its rule's severity, or is low.
const (
	// Plausible is low: a thing that is missing and may never have been meant to exist, or any evidence that its kind doubts.
	Plausible Evidence = iota + 1
	// Unlisted is a parsed fact: an import or a link that leads nowhere, or a name that a completely read list lacks.
	Unlisted
	// RemovedEarlier went in history, and RemovedByChange since the base. The driver makes both Plausible unless the line is older than that.
	RemovedEarlier
	RemovedByChange
)

// Resolution is what a kind found when it looked a claim up.
type Resolution struct {
	// verdict stands unless a fault does. It is "" for no claim.
	verdict    Verdict
	at, reason string
	faults     []*Fault
}

// Holds says that the claim is true, by what is at a path. With no path, it needs a reason.
func Holds(at string) Resolution { return Resolution{verdict: True, at: at} }

// Unknown says that the claim could not be shown true, and why that does not make it false.
func Unknown(reason string) Resolution { return Resolution{verdict: Unchecked, reason: reason} }

// Missing says that the claim is false, unless guards overrule each fault.
func Missing(faults ...*Fault) Resolution { return Unknown("").Despite(faults...) }

// NoClaim says that the text turned out to claim nothing of this kind.
func NoClaim() Resolution { return Resolution{} }

// Because gives the reason in words.
func (r Resolution) Because(reason string) Resolution {
	r.reason = reason
	return r
}

// Despite gives the evidence against the claim, of which any may be nil. The first fault that no guard overrules
// makes the claim false and words the finding, which is low unless one such fault is better than Plausible.
func (r Resolution) Despite(faults ...*Fault) Resolution {
	r.faults = slices.DeleteFunc(faults, func(f *Fault) bool { return f == nil })
	return r
}

// Fault is one piece of evidence against a claim.
type Fault struct {
	Evidence Evidence
	// Loss is the removal that shows it, if one does.
	Loss *Loss
	// Report words the finding. It is called only if the fault stands, since following a move may read files.
	Report func() Report

	guard, excuse string
	isLineNewer   bool
}

// Fault makes evidence whose words need no more work.
func (e Evidence) Fault(message, suggestion string) *Fault {
	return &Fault{Evidence: e, Report: func() Report { return Report{Message: message, Suggestion: suggestion} }}
}

// WeakIf grades the fault as Plausible where its kind has a doubt.
func (f *Fault) WeakIf(doubt bool) *Fault {
	if doubt {
		f.Evidence = Plausible
	}
	return f
}

// Report is what a user is told of a false claim.
type Report struct {
	// Message gives the evidence.
	Message, Suggestion string
	// MovedTo is the repository path at which the thing now is, when that is known.
	MovedTo string
	// Fixes make the claim true. They need no judgement, unless the report is Unsure of them or the finding is low.
	Fixes  []Fix
	Unsure bool
	// Subject replaces the claim's, where the fault is about more than the claim names.
	Subject string
	// Folder is a folder above the thing that went as a whole. A file's faults under one such folder cost once.
	Folder string
	// Installed is the evidence that the text was written for another repository, which makes the finding low.
	Installed string
}

// Fix puts Text between two offsets of the source.
type Fix struct {
	Start, End int
	Text       string
}

// Removal advises on a thing that is gone without a known successor.
const Removal = "name what took its place, or remove the reference"

// Sole returns the one candidate for what a text meant, and "" if there is none or a choice.
func Sole(candidates []string) string {
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0]
}
