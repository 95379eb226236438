package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

type fault struct{ rule, file, subject string }

// unlisted is the subject of the finding that stands for those past the limit of one rule in one file.
const unlisted = "unlisted findings"

// judge objects unless each fix lessens its fault, and no fault is new or more frequent than before. It returns those that are.
func (t *trial) judge(before *check.Result) (added []finding.Finding) {
	newPlace := t.own.places()
	earlier := func(f finding.Finding) fault { return fault{f.Rule, newPlace(f.File), f.Subject} }
	now := func(f finding.Finding) fault { return fault{f.Rule, f.File, f.Subject} }
	was, is := count(before.Findings, earlier), count(t.result.Findings, now)
	// Text that a fix moves to another file takes its faults along. One that also stays behind has become two.
	vacated, tie := map[fault][]fault{}, ties(t.fixes)
	for _, f := range before.Findings {
		if id, inGroup := earlier(f), (fault{f.Rule, tie(f.File), f.Subject}); is[id] == 0 && f.Subject != "" && !slices.Contains(vacated[inGroup], id) {
			vacated[inGroup] = append(vacated[inGroup], id)
		}
	}
	wasChecked := before.Sources()
	for _, f := range t.result.Findings {
		// A mended link leads to a document whose faults were there all along.
		if _, checked := wasChecked[f.File]; f.LinkedFrom != "" && !checked {
			continue
		}
		id, inGroup := now(f), fault{f.Rule, tie(f.File), f.Subject}
		if origins := vacated[inGroup]; is[id] > was[id] && len(origins) > 0 {
			was[id], was[origins[0]], vacated[inGroup] = was[id]+was[origins[0]], 0, origins[1:]
		}
		// Each fix there makes room for a finding that was not listed before.
		if was[fault{f.Rule, f.File, unlisted}] > 0 {
			continue
		}
		// An index that shrinks back under the cut passes through the warning that comes before it.
		if is[id] > was[id] && (f.Rule != "memory-near-limit" || was[fault{"memory-truncated", f.File, f.Subject}] == 0) {
			added = append(added, f)
		}
	}
	switch {
	case slices.ContainsFunc(t.fixes, func(fix Fix) bool { return is[earlier(fix[0])] >= was[earlier(fix[0])] }):
		t.defect = "its edit would not remove the finding"
	case len(t.result.Skipped) > len(before.Skipped):
		t.defect = "it would leave a file unchecked"
	default:
		t.defect = ""
	}
	if t.objection = t.defect; len(added) > 0 {
		// Name the worst, and of those one that cannot be repaired in turn.
		f := slices.MaxFunc(added, func(a, b finding.Finding) int {
			return cmp.Or(cmp.Compare(a.Severity.Points(), b.Severity.Points()), cmp.Compare(len(b.Edits), len(a.Edits)))
		})
		t.objection = fmt.Sprintf("it would bring a new finding in %s: %s (%s)", f.File, f.Message, f.Rule)
	}
	return added
}

func count(findings []finding.Finding, identify func(finding.Finding) fault) map[fault]int {
	occurrences := map[fault]int{}
	for _, f := range findings {
		occurrences[identify(f)]++
	}
	return occurrences
}
