package paths

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// reserve is a way in which a text holds back from saying that a path exists.
type reserve struct {
	name, why string
	upTo      claim.Evidence
	applies   func(*mention) bool
}

var reserves = []reserve{
	{"to-be-made", "the command makes it", claim.Unlisted, func(m *mention) bool { return m.written }},
	{"placeholder", "it holds a made-up name", claim.Unlisted, func(m *mention) bool { return m.template != "" || vocab.HasPlaceholder(m.path()) }},
	{"sample-link", "the link is part of an example or a quotation", claim.Unlisted, func(m *mention) bool {
		isOwnPage := m.page.IsProjectGuide() || m.page.Doc.Type == load.Skill
		return m.place == inLink && (m.says().Own.Has(prose.Quoted) || m.says().Has(prose.Example|prose.Naming) && !isOwnPage)
	}},
	{"hedged", "its sentence makes it an example, a ban, an option, something to be made, or something gone or elsewhere", claim.Unlisted, func(m *mention) bool {
		return m.place != inLink && m.says().Own != 0
	}},
	{"hedged-above", "the heading or lead-in above it speaks of examples, bans, or what is gone or elsewhere", claim.Plausible, func(m *mention) bool {
		return m.place != inLink && m.says().Around.Has(claim.Doubts|prose.Naming)
	}},
	{"list-to-be-made", "the heading or lead-in above it has things made", claim.Plausible, func(m *mention) bool {
		isInGuideProse := m.page.IsProjectGuide() && !m.leadsItem() && !m.InCode()
		return m.place != inLink && m.says().Around.Has(prose.ToBeMade) && !isInGuideProse
	}},
	{"made-elsewhere", "another instruction has it made", claim.Plausible, func(m *mention) bool { return m.place != inLink && m.isMadeSomewhere() }},
}

// isStatedPlainly reports whether the text says without reserve that the path exists.
func (m *mention) isStatedPlainly() bool {
	return !slices.ContainsFunc(reserves, func(r reserve) bool { return r.applies(m) })
}

// statementGuards overrule the evidence that rests on the path's absence alone.
var statementGuards = func() []guard {
	guards := []guard{{Name: "ignored-path", Why: "git ignores that path, so it may be on disk", UpTo: claim.Unlisted, Applies: func(c claim.Case[*mention]) bool {
		isLinkInOtherCase := c.Claim.place == inLink && c.Report().MovedTo != ""
		return !isLinkInOtherCase && c.Claim.isIgnored() && !c.Claim.isLeftOutByIgnore()
	}}}
	for _, r := range reserves {
		guards = append(guards, guard{Name: r.name, Why: r.why, UpTo: r.upTo, Applies: func(c claim.Case[*mention]) bool { return r.applies(c.Claim) }})
	}
	return guards
}()
