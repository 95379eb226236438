// Package compare tells the findings that a change brought from those that it found or fixed.
package compare

import (
	"cmp"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// identity is what stays of a finding when lines move, messages change and its file is renamed.
type identity struct{ rule, file, subject string }

// Base is what is known of the commit that a change is compared with.
type Base struct {
	// Findings include the dismissed ones, and Counted does not.
	Findings, Counted []finding.Finding
	// Unchecked holds what could not be judged, and is therefore never new.
	Unchecked []finding.Finding
}

// Mark sets the status of the head's findings that are new, and returns the base's that are gone.
func Mark(head []finding.Finding, base Base, change *tree.Change) []finding.Finding {
	atBase := func(f *finding.Finding) identity {
		return identity{f.Rule, cmp.Or(change.MovedTo(f.File), f.File), f.Subject}
	}
	// before holds the points that each fault cost at the base, so that one which grows worse is new.
	before, now := map[identity]int{}, map[identity]bool{}
	for _, f := range base.Unchecked {
		before[atBase(&f)] = finding.High.Points()
	}
	for _, f := range head {
		now[identity{f.Rule, f.File, f.Subject}] = true
	}
	// Text that is cut from one file and pasted into another takes its faults along.
	type line struct{ rule, subject, text string }
	left := map[line]identity{}
	for _, f := range base.Findings {
		id := atBase(&f)
		if before[id] = max(before[id], f.Severity.Points()); !now[id] && f.Subject != "" {
			left[line{f.Rule, f.Subject, f.Excerpt}] = id
		}
	}
	for _, f := range head {
		id := identity{f.Rule, f.File, f.Subject}
		if origin, pasted := left[line{f.Rule, f.Subject, f.Excerpt}]; pasted && before[id] == 0 {
			before[id], now[origin] = before[origin], true
		}
	}
	for i, f := range head {
		if before[identity{f.Rule, f.File, f.Subject}] < f.Severity.Points() && !rules.IsTimed(f.Rule) {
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
		if id := atBase(&f); !now[id] && !stillFaulty[reference{id.file, f.Excerpt, strings.TrimPrefix(f.Ref, "@")}] {
			f.Edits, f.SureFix = nil, false
			fixed = append(fixed, f)
		}
	}
	return fixed
}
