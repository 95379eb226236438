package check

import (
	"cmp"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// baseFindings is what is known of the commit that a change is compared with.
type baseFindings struct {
	// Findings include the dismissed ones, and Counted does not.
	Findings, Counted []finding.Finding
	// Unchecked holds what could not be judged, and is therefore never new.
	Unchecked []rules.Identity
}

// markNew sets the status of the head's findings that are new, and returns the base's that are gone.
func markNew(head []finding.Finding, base baseFindings, change *tree.Change) []finding.Finding {
	afterRename := func(id rules.Identity) rules.Identity {
		id.File = cmp.Or(change.MovedTo(id.File), id.File)
		return id
	}
	// before holds the points that each fault cost at the base, so that one which grows worse is new.
	before, now := map[rules.Identity]int{}, map[rules.Identity]bool{}
	for _, id := range base.Unchecked {
		before[afterRename(id)] = finding.High.Points()
	}
	for _, f := range head {
		now[rules.IdentityOf(&f)] = true
	}
	// Text that is cut from one file and pasted into another takes its faults along.
	type line struct{ rule, subject, text string }
	left := map[line]rules.Identity{}
	for _, f := range base.Findings {
		id := afterRename(rules.IdentityOf(&f))
		if before[id] = max(before[id], f.Severity.Points()); !now[id] && f.Subject != "" {
			left[line{f.Rule, f.Subject, f.Excerpt}] = id
		}
	}
	for _, f := range head {
		id := rules.IdentityOf(&f)
		if origin, pasted := left[line{f.Rule, f.Subject, f.Excerpt}]; pasted && before[id] == 0 {
			before[id], now[origin] = before[origin], true
		}
	}
	for i, f := range head {
		if before[rules.IdentityOf(&f)] < f.Severity.Points() && !rules.IsTimed(f.Rule) {
			head[i].Status = finding.New
		}
	}
	// A reference that has another fault in place of its old one is not fixed.
	type reference struct{ file, line, ref string }
	stillFaulty := map[reference]bool{}
	for _, f := range head {
		if f.Ref != "" && f.Status == finding.New {
			stillFaulty[reference{f.File, f.Excerpt, strings.TrimPrefix(f.Ref, "@")}] = true
		}
	}
	fixed := []finding.Finding{}
	for _, f := range base.Counted {
		if id := afterRename(rules.IdentityOf(&f)); !now[id] && !stillFaulty[reference{id.File, f.Excerpt, strings.TrimPrefix(f.Ref, "@")}] {
			f.Edits, f.SureFix = nil, false
			fixed = append(fixed, f)
		}
	}
	return fixed
}
