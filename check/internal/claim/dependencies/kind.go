// Package dependencies judges the libraries, tools, workspace packages and MCP servers that a text names.
package dependencies

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
)

type (
	mention = claim.Mention[*name]
	guard   = claim.Guard[*name]
)

// Kind is a name that a manifest declares, or declared while the text stood.
var Kind = &claim.Kind[*name]{
	Name: "dependency", Scope: claim.AboutRepository, Extract: extract, Resolve: resolve,
	Sought: func(m mention) string { return "`" + m.Text() + "` in every manifest" },
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Banned | prose.Dropped | prose.Gone | prose.Quoted, Around: prose.Gone},
		{UpTo: claim.RemovedEarlier, Own: claim.Doubts, Around: prose.Outside},
	},
	Guards: []guard{
		{Name: "left-behind", Why: "the sentence tells of leaving it, or compares something to it", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*name]) bool {
			before, after := c.Sentence(&c.Claim.Spot)
			return prose.LeavingCues.In(prose.PlainWords(before).Last(4)) || prose.LeftCues.In(prose.PlainWords(after).First(3)) || pointsOnward(after)
		}},
		{Name: "banned", Why: "it stands in a list of what not to use", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*name]) bool {
			return prose.IsUnderBareBan(c.Doc.Markdown, c.Claim.Block)
		}},
		{Name: "record", Why: "it stands in a record of past changes", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*name]) bool {
			return prose.IsInRecord(c.Doc.Markdown, c.Claim.Block)
		}},
		{Name: "one-of-several", Why: "the sentence offers it as one choice", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*name]) bool {
			before, after := c.Sentence(&c.Claim.Spot)
			return !c.IsProjectGuide() && (prose.PlainWords(before).EndsWith("or") || prose.PlainWords(after).First(1).EndsWith("or"))
		}},
		{Name: "still-used", Why: "code or configuration still names it", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*name]) bool { return c.Claim.isStillUsed }},
	},
}

func resolve(w *claim.World, mentions []mention) []claim.Resolution {
	resolutions := make([]claim.Resolution, len(mentions))
	var doubted []mention
	for i, m := range mentions {
		if resolutions[i] = resolveOne(m); len(resolutions[i].Faults) > 0 {
			doubted = append(doubted, m)
		}
	}
	markThoseStillUsed(w, doubted)
	return resolutions
}

func resolveOne(m mention) claim.Resolution {
	now, n := inventory.Now(m.World), m.Claim
	if items := n.among(now.Near(m.Page, n.Subject)); len(items) > 0 {
		return claim.Holds(items[0].File).Because(fmt.Sprintf("`%s` declares `%s`", items[0].File, items[0].Name))
	}
	switch {
	case now.IsDamaged(n.lost.File):
		return claim.Unknown(fmt.Sprintf("`%s` cannot be read", n.lost.File))
	case n.lost.Until == nil:
		return lostByChange(m)
	}
	return lostEarlier(m)
}

func lostByChange(m mention) claim.Resolution {
	if !m.SaidAtBase(m.Text()) {
		return claim.Unknown("the change that removed it also wrote this")
	}
	loss := m.NewLoss(m.Claim.lost.File, nil)
	return claim.Missing(loss.Fault(func() claim.Report { return report(m, loss, m.SaidAtBase(m.LineAt(&m.Claim.Spot))) }))
}

func lostEarlier(m mention) claim.Resolution {
	n := m.Claim
	// Else history would make a finding new that a shallow clone cannot see.
	if m.Base != nil && len(inventory.Now(m.Base).Near(m.Page, n.Subject)) > 0 {
		return claim.Unknown("only a sample declared it at the base")
	}
	removal := inventory.Removal(m.World, n.lost)
	stoodBefore := func(text string) bool {
		written := m.WhenWritten(text)
		return removal != nil && written != nil && written.Age > removal.Age
	}
	if !stoodBefore(m.Text()) {
		return claim.Unknown("no manifest has declared it since this was written")
	}
	loss := m.NewLoss(n.lost.File, removal)
	return claim.Missing(loss.Fault(func() claim.Report { return report(m, loss, stoodBefore(m.LineAt(&n.Spot))) }))
}

// among returns the items that the name can mean.
func (n *name) among(items []inventory.Item) []inventory.Item {
	return slices.DeleteFunc(items, func(item inventory.Item) bool {
		// A package and a server of one name come and go apart.
		if (item.Role == toolchain.Server) != n.isServer || item.Role == toolchain.Pinned {
			return true
		}
		// `drizzle-kit` keeps "Drizzle" true, but not `drizzle-orm`.
		return n.isSpelledOut && !n.isServer && !item.IsOwnName(n.Subject)
	})
}
