package claim

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/parallel"
)

// Judge is a Kind of any type of claim.
type Judge interface {
	// Judge returns an outcome for each claim of the kind, in the order of the documents.
	Judge(*World) []*Outcome
}

// Judge extracts, resolves and decides. It is the one way from a text to a verdict.
func (k *Kind[C]) Judge(w *World) []*Outcome {
	byPage := make([][]Mention[C], len(w.Pages))
	parallel.Each(len(w.Pages), func(i int) {
		if page := w.Pages[i]; !w.OnlyMemory || page.Doc.IsMemory() {
			for _, c := range k.Extract(page) {
				byPage[i] = append(byPage[i], Mention[C]{page, c})
			}
		}
	})
	mentions := slices.Concat(byPage...)
	outcomes := make([]*Outcome, len(mentions))
	w.Tree.Repo().Each(len(mentions), func(i int) { outcomes[i] = k.decide(mentions[i]) })
	return slices.DeleteFunc(outcomes, func(o *Outcome) bool { return o == nil })
}

// decide returns nil for what turns out to be no claim.
func (k *Kind[C]) decide(m Mention[C]) *Outcome {
	r := Unknown(k.Scope.exclusion(m.Page))
	if r.reason == "" {
		r = k.Resolve(m)
	}
	if r.verdict == "" {
		return nil
	}
	o := &Outcome{Page: m.Page, Spot: m.Claim.spot(), Kind: k.Name, Verdict: r.verdict, Sought: func() string { return k.Sought(m) }, at: r.at, reason: r.reason}
	for _, fault := range r.faults {
		if guard, why := k.weigh(m, fault); guard != "" {
			if o.Verdict == Unchecked && o.Guard == "" {
				o.Guard, o.reason, o.fault = guard, why, fault
			}
			continue
		}
		if o.Verdict != False {
			o.Verdict, o.Report, o.Guard, o.fault = False, new(fault.Report()), "", fault
		}
		if slices.Index(firmness, fault.Evidence) > slices.Index(firmness, o.Proof) {
			o.Proof = fault.Evidence
		}
	}
	return o
}

// firmness orders the grades by how little they depend on the depth of a clone.
var firmness = []Evidence{Plausible, RemovedEarlier, Unlisted, RemovedByChange}

// weigh settles a fault's grade, and returns the guard that overrules it, if one does.
// Whoever writes a name that is not there often means it, so a removal proves only an older line wrong.
func (k *Kind[C]) weigh(m Mention[C], f *Fault) (guard, why string) {
	if guard, why = k.overruling(m, f); guard != "" || f.Evidence < RemovedEarlier || m.LineIsOlder(m.Claim.spot(), f.Loss) {
		return guard, why
	}
	f.Evidence, f.isLineNewer = Plausible, true
	return k.overruling(m, f)
}
