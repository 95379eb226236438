package dependencies

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
)

// report words a finding. A line that is younger than the removal was seen by someone who knew of it.
func report(m mention, loss *claim.Loss, lineIsOlder bool) claim.Report {
	lost := m.Claim.lost
	r := claim.Report{Suggestion: claim.Removal, Low: !lineIsOlder || !isSure(m)}
	arrivals := arrivalsIn(m, loss)
	switch {
	case lost.Role == toolchain.Server:
		r.Message = fmt.Sprintf("the MCP server `%s` was removed from `%s` %s", lost.Name, lost.File, loss.Cause())
	case lost.Role == toolchain.Own && len(arrivals) == 1:
		r.Message = fmt.Sprintf("the package `%s` was renamed to `%s` %s", lost.Name, arrivals[0], loss.Cause())
		r.Suggestion = fmt.Sprintf("write `%s`", arrivals[0])
		if m.Text() == lost.Name {
			r.Fixes, r.Unsure = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: arrivals[0]}}, r.Low
		}
		return r
	case lost.Role == toolchain.Own:
		r.Message = fmt.Sprintf("the package `%s` (`%s`) was removed %s", lost.Name, lost.File, loss.Cause())
	default:
		r.Message = fmt.Sprintf("`%s` was removed from `%s` %s", lost.Name, lost.File, loss.Cause())
	}
	// Among more than a few, none stands out as the successor.
	const few = 3
	if len(arrivals) > 0 && len(arrivals) <= few {
		r.Suggestion += fmt.Sprintf(" (`%s` came as it went)", strings.Join(arrivals, "`, `"))
	}
	return r
}

// isSure leaves out skills, which are often written for any project, servers, which may have moved to a user's own settings,
// a part of a name, which may mean a service, and what another part of the repository still declares.
func isSure(m mention) bool {
	isDeclaredElsewhere := m.Claim.lost.Until == nil && len(inventory.Now(m.World).Named(m.Claim.Subject)) > 0
	// "Stripe's guidance" is the company's.
	if strings.HasPrefix(m.Doc.Text.Source[m.Claim.End:], "'s") {
		return false
	}
	return m.IsProjectGuide() && !m.Claim.isServer && m.Claim.lost.IsOwnName(m.Claim.Subject) && !isDeclaredElsewhere
}

// arrivalsIn returns the names, in the role of the lost one, that its manifest gained as it lost that.
func arrivalsIn(m mention, loss *claim.Loss) []string {
	return knownArrivals(m.World).Get(manifestEdit{m.Claim.lost.File, loss.Step, m.Claim.lost.Role}, func() []string { return findArrivals(m, loss) })
}

type manifestEdit struct {
	file string
	step *tree.Step
	role toolchain.Role
}

// knownArrivals spares a manifest that loses many packages a pass for each.
var knownArrivals = claim.Once(func(*claim.World) *lazy.Map[manifestEdit, []string] { return &lazy.Map[manifestEdit, []string]{} })

func findArrivals(m mention, loss *claim.Loss) (names []string) {
	lost := m.Claim.lost
	before, after := inventory.BeforeChange(m.World).In(lost.File), inventory.Now(m.World).In(cmp.Or(loss.MovedTo(), lost.File))
	if loss.Step != nil {
		before, after = inventory.Around(m.World, loss.Step, lost.File)
	}
	had := map[string]bool{}
	for _, entry := range before {
		had[entry.Name] = true
	}
	for _, entry := range after {
		// A successor may have gone in its turn.
		if entry.Role == lost.Role && !had[entry.Name] && len(inventory.Now(m.World).Named(inventory.Key(entry.Name))) > 0 {
			names = append(names, entry.Name)
		}
	}
	return slices.Compact(names)
}
