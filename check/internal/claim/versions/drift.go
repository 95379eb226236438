package versions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// stated is a figure that is given as the version of something which a manifest declares.
type stated struct {
	claim.Spot
	figure
	key string
}

type statedOn = claim.Mention[*stated]

// Drift is the version of any dependency, any toolchain or the project itself. Only that it matched once shows that the manifest's was meant.
var Drift = &claim.Kind[*stated]{
	Name: "version", Extract: extractStated, Resolve: claim.Each(resolveStated),
	Sought: func(m statedOn) string {
		return "the version `" + m.Doc.Text.Source[m.Claim.start:m.Claim.end] + "` in every manifest, now and earlier"
	},
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned, Around: prose.Gone},
		{UpTo: claim.RemovedEarlier, Own: prose.Example, Around: prose.Example},
	},
	Guards: []claim.Guard[*stated]{
		{Name: "other-version", Why: "the sentence speaks of a version other than the one in use", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*stated]) bool {
			before, after := c.Sentence(&c.Claim.Spot)
			clause := before[strings.LastIndexAny(before, ":|")+1:]
			isRelease := c.Claim.key != inventory.OwnVersion && prose.ReleaseNoteCues.In(prose.PlainWords(after).First(2))
			return prose.OtherVersionCues.In(prose.PlainWords(clause).Last(3)) || isRelease || strings.HasPrefix(after, " →") || strings.HasPrefix(after, " ->")
		}},
		{Name: "record", Why: "it stands in a record of past changes", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*stated]) bool {
			return c.Claim.key != inventory.OwnVersion && prose.IsInRecord(c.Doc.Markdown, c.Claim.Block)
		}},
	},
}

func extractStated(on *claim.Page) (found []*stated) {
	if on.Doc.User || tree.IsAbs(on.Doc.Path) && !on.AboutRepository {
		return nil
	}
	for _, f := range figuresIn(on.Source) {
		for _, l := range f.labels {
			s := &stated{Spot: claim.Spot{Start: l.start, End: f.end}, figure: f, key: l.key}
			if len(inventory.Now(on.World).Named(l.key)) == 0 {
				continue
			}
			// A plugin that is shipped to other repositories still has this one's version.
			if items := s.items(on, inventory.Now(on.World)); len(items) > 0 && (on.AboutRepository || items[0].Role == toolchain.Own) {
				s.Block, s.Subject = on.Doc.Markdown.BlockAt(f.start), l.key+" "+on.Doc.Text.Source[f.start:f.end]
				found = append(found, s)
			}
			break
		}
	}
	return found
}

// items returns the declarations that give the named thing a version. One of that very name hides those of its family.
func (s *stated) items(on *claim.Page, inv *inventory.Inventory) []inventory.Item {
	return s.narrow(inv.Near(on, s.key))
}

func (s *stated) narrow(items []inventory.Item) []inventory.Item {
	isNamesake := func(item inventory.Item) bool { return item.Role == toolchain.Toolchain || item.IsOwnName(s.key) }
	items = slices.DeleteFunc(items, func(item inventory.Item) bool { return floors(item.Version) == nil })
	if slices.ContainsFunc(items, isNamesake) {
		return slices.DeleteFunc(items, func(item inventory.Item) bool { return !isNamesake(item) })
	}
	return items
}

func (s *stated) matches(item inventory.Item) bool { return s.isFloorOf(item.Version) }

// fitted is true of a declaration under which the statement was right: it had the version, or asked for no more.
func (s *stated) fitted(item inventory.Item) bool {
	isLeast := item.Role == toolchain.Toolchain && strings.HasPrefix(item.Version, ">") && !s.orLater
	return s.matches(item) || isLeast && slices.Compare(floors(item.Version)[0], s.number) < 0
}

func resolveStated(m statedOn) claim.Resolution {
	s, now := m.Claim, m.Claim.items(m.Page, inventory.Now(m.World))
	isKnown, isContradicted := asKnownProduct(m)
	quiet := claim.Unknown("no manifest is known to have had this version while the text stood")
	if isKnown {
		quiet = claim.NoClaim() // Kind has given the verdict
	}
	switch i := slices.IndexFunc(now, s.matches); {
	case i >= 0 && !isKnown:
		return claim.Holds(now[i].File).Because(fmt.Sprintf("`%s` has `%s`", now[i].File, now[i].Version))
	case i >= 0 || isContradicted:
		return quiet
	}
	was, loss := whenItMatched(m, now)
	switch {
	case loss == nil && !isKnown && !m.History().HasOldFiles():
		return claim.Unknown("no manifest has this version, and this clone has no old files to show that one ever had")
	case loss == nil:
		return quiet
	}
	// The manifest that had it tells best what it is now.
	is := now[max(0, slices.IndexFunc(now, func(item inventory.Item) bool { return item.File == was.File && item.Name == was.Name }))]
	if s.staysTrue(was, is) {
		return quiet
	}
	return claim.Missing(loss.Fault(func() claim.Report { return reportDrift(m, was, is, loss) }))
}

// asKnownProduct reports whether Kind judges the same words, and whether it has evidence against them.
func asKnownProduct(m statedOn) (isKnown, isContradicted bool) {
	all := statementsIn(m.Source)
	i, _ := slices.BinarySearchFunc(all, m.Claim.start, func(s *statement, at int) int { return s.End - 1 - at })
	if i == len(all) || all[i].Start > m.Claim.start || !m.AboutRepository || !m.IsProjectGuide() {
		return false, false
	}
	return true, len(resolve(mention{Page: m.Page, Claim: all[i]}).Faults) > 0
}

// whenItMatched returns the declaration that had the stated version at the base, or else when the text was written, and what ended that.
func whenItMatched(m statedOn, now []inventory.Item) (inventory.Item, *claim.Loss) {
	s, words := m.Claim, m.Text()
	if m.Base != nil {
		before := s.items(m.Page, inventory.BeforeChange(m.World))
		if i := slices.IndexFunc(before, s.fitted); i >= 0 && m.SaidAtBase(words) {
			return before[i], m.NewLoss(before[i].File, nil)
		}
		// History may only confirm what it shows of the base too, or it would make a finding new that a shallow clone cannot see.
		if now = s.items(m.Page, inventory.Now(m.Base)); slices.ContainsFunc(now, s.matches) || m.AtBase() == nil {
			return inventory.Item{}, nil
		}
	}
	written := m.WhenWritten(words)
	// The manifests nearest to the top speak for the project, and a monorepo has thousands.
	const mostAsked = 6
	for i := 0; written != nil && i < min(len(now), mostAsked); i++ {
		file := now[i].File
		then := s.narrow(inventory.After(m.World, written, file, s.key))
		if j := slices.IndexFunc(then, s.matches); j >= 0 {
			hasIt := func(text string) bool {
				return slices.ContainsFunc(s.narrow(inventory.In(m.World, file, text, s.key)), s.matches)
			}
			if step := m.StepThatEnded(written, file, hasIt); step != nil {
				return then[j], m.NewLoss(file, step)
			}
		}
	}
	return inventory.Item{}, nil
}

// staysTrue is true where the statement takes in the new version, or the new range the stated one.
func (s *stated) staysTrue(was, is inventory.Item) bool {
	floor := floors(is.Version)[0]
	order := slices.Compare(s.number, floor)
	isLeast := strings.HasPrefix(is.Version, ">")
	switch {
	case was.Role == toolchain.Own:
		return s.orLater
	case s.firstDifference(floor) >= len(floor):
		return true // `22` no longer says which 22
	case order > 0:
		return isLeast && !s.orLater
	}
	// "React 18+" is true of React 19, but "Go 1.21+" will not build what needs 1.24.
	return s.orLater && !isLeast
}

func reportDrift(m statedOn, was, is inventory.Item, loss *claim.Loss) claim.Report {
	s, floor := m.Claim, floors(is.Version)[0]
	message := fmt.Sprintf("this says `%s`, but `%s` has `%s`; `%s` was replaced %s", plainly(m.Text()), is.File, is.Version, was.Version, loss.Cause())
	parts := make([]string, min(len(s.number), len(floor)))
	for i := range parts {
		parts[i] = fmt.Sprint(floor[i])
	}
	return claim.Report{
		Message: message, Suggestion: fmt.Sprintf("drop the number and point to `%s`, or bring it up to date", is.File),
		// The rest of the line may tell of the old version.
		Fixes: []claim.Fix{{Start: s.start, End: s.end, Text: strings.Join(parts, ".")}}, Unsure: true,
		// Else every update of a dependency, and every release, could block a merge.
		Low: true,
	}
}

// plainly drops the markup between a name and its version.
func plainly(text string) string {
	return strings.NewReplacer("*", "", "`", "", "| ", "", `"`, "", "(", "").Replace(text)
}
