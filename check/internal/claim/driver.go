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
	extracted := make([][]C, len(w.Pages))
	parallel.Each(len(w.Pages), func(i int) {
		if page := w.Pages[i]; !w.OnlyMemory || page.Doc.IsMemory() {
			extracted[i] = k.Extract(page)
		}
	})
	count := 0
	for _, claims := range extracted {
		count += len(claims)
	}
	mentions, inScope := make([]Mention[C], 0, count), make([]Mention[C], 0, count)
	resolutions, positions := make([]Resolution, 0, count), make([]int, 0, count)
	for i, page := range w.Pages {
		exclusion := k.Scope.exclusion(page)
		for _, c := range extracted[i] {
			if exclusion == "" {
				inScope, positions = append(inScope, Mention[C]{page, c}), append(positions, len(mentions))
			}
			mentions, resolutions = append(mentions, Mention[C]{page, c}), append(resolutions, Unknown(exclusion))
		}
	}
	if len(inScope) > 0 {
		for i, resolution := range k.Resolve(w, inScope) {
			resolutions[positions[i]] = resolution
		}
	}
	outcomes := make([]*Outcome, len(mentions))
	w.Tree.Repo().Each(len(mentions), func(i int) {
		if !resolutions[i].isNoClaim {
			outcomes[i] = k.decide(mentions[i], &resolutions[i])
		}
	})
	return slices.DeleteFunc(outcomes, func(o *Outcome) bool { return o == nil })
}

func (k *Kind[C]) decide(m Mention[C], r *Resolution) *Outcome {
	o := &Outcome{Page: m.Page, Spot: m.Claim.spot(), Kind: k.Name, Verdict: Unchecked, at: r.at, reason: r.reason, sought: func() string { return k.Sought(m) }}
	if r.holds {
		o.Verdict = True
	}
	for _, fault := range r.Faults {
		if guard, why := k.weigh(Case[C]{m, &fault}); guard != "" {
			if o.Verdict == Unchecked && o.Guard == "" {
				o.Guard, o.reason, o.overruled = guard, why, &fault
			}
			continue
		}
		if o.Verdict != False {
			report := fault.Report()
			o.Verdict, o.Report, o.Guard, o.isLineNewer = False, &report, "", fault.isLineNewer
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
func (k *Kind[C]) weigh(c Case[C]) (guard, why string) {
	if guard, why = k.overruling(c); guard != "" || c.Evidence < RemovedEarlier || c.LineIsOlder(c.Claim.spot(), c.Loss) {
		return guard, why
	}
	c.Evidence, c.isLineNewer = Plausible, true
	return k.overruling(c)
}
