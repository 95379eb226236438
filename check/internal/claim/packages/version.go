package packages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// version is a figure that is given as the version of something which a manifest declares.
type version struct {
	claim.Spot
	figure
	// label is the key of the name as written, and key that of its package.
	label, key string
	// release is set for a well-known product in a project's guide. It is the part of the figure that names a release.
	release number
}

type versionOn = claim.Mention[*version]

// Version is that of a toolchain, a dependency or the project itself. A well-known product's is false if every manifest disagrees.
// Of any other, only that it matched once shows that the manifest's was meant.
var Version = &claim.Kind[*version]{
	Name: "version", Extract: versionsOn, Resolve: resolve,
	Sought: func(m versionOn) string { return "`" + plainly(m.Text()) + "` in every manifest, now and earlier" },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned, Around: prose.Gone}},
}

func guarded(m versionOn, fault *claim.Fault, isExample bool) *claim.Fault {
	before, after := m.Sentence(&m.Claim.Spot)
	clause := before[strings.LastIndexAny(before, ":|")+1:]
	isRecord := prose.ReleaseNoteCues.In(prose.PlainWords(after).First(2)) || prose.IsInRecord(m.Doc.Markdown, m.Claim.Block)
	isOther := prose.OtherVersionCues.In(prose.PlainWords(clause).Last(3)) || PointsOnward(after) || isRecord && m.Claim.key != ownVersion
	return fault.Unless(isOther, "other-version", "the text speaks of a version other than the one in use").
		Unless(isExample, "example", "the text does not say it of this project")
}

// PointsOnward reports whether a text goes on with an arrow, as after the first name of "Jest → Vitest".
func PointsOnward(after string) bool {
	after = strings.TrimLeft(after, "`* ")
	return strings.HasPrefix(after, "→") || strings.HasPrefix(after, "->")
}

// IsEntry reports whether a spot is an entry of a list, a table or a label. A sentence may say anything about what it names.
func IsEntry(on *claim.Page, spot *claim.Spot) bool {
	before, after := on.Sentence(spot)
	before, after = strings.TrimRight(before, "*`[ "), strings.TrimLeft(strings.TrimPrefix(after, ".x"), "*`+ ")
	startsEntry := before == "" || strings.ContainsAny(before[len(before)-1:], ":|,+(/-") || strings.HasSuffix(before, "·") || strings.HasSuffix(before, "—")
	next, _, _ := strings.Cut(after, " ")
	return startsEntry && (next == "" || !vocab.IsLower(next[0]) || vocab.Words(" with and for ").Has(next))
}

// wellKnown holds the key of each product whose name can mean nothing else, and how many numbers make one of its releases.
var wellKnown = func() map[string]product {
	products := map[string]product{
		"Go": {"go", 2}, "Golang": {"go", 2}, "Python": {"python", 2}, "Ruby": {"ruby", 2}, "Node.js": {"node", 1}, "NodeJS": {"node", 1},
		"Next.js": {"next", 1}, "NextJS": {"next", 1}, "Angular": {"angularcore", 1}, "Tailwind": {"tailwindcss", 1}, "TailwindCSS": {"tailwindcss", 1},
	}
	for name := range strings.FieldsSeq("Node Rails React Vue Svelte Vite Vitest Jest Astro Nuxt Express Electron TypeScript Prisma Zod ESLint Expo Storybook Fastify") {
		products[name] = product{Key(name), 1}
	}
	return products
}()

type product struct {
	key   string
	parts int
}

var versionsOn = claim.Once(func(on *claim.Page) (found []*version) {
	if on.Doc.User || tree.IsAbs(on.Doc.Path) && !on.AboutRepository {
		return nil
	}
	source := on.Doc.Text.Source
	for _, f := range figuresIn(on.Source) {
		i := slices.IndexFunc(f.labels, func(l label) bool {
			return len(Now(on.World).Named(l.key)) > 0 || wellKnown[source[l.start:l.end]].parts > 0
		})
		// A document may well be headed with the version that it was written for.
		if i < 0 || f.labels[i].key == ownVersion && on.Doc.Type == load.Linked && !f.isCurrent {
			continue
		}
		l := f.labels[i]
		v := &version{Spot: claim.Spot{Start: l.start, End: f.end, Block: on.Doc.Markdown.BlockAt(f.start)}, figure: f, label: l.key, key: l.key}
		v.Subject = v.driftSubject(on)
		name := strings.TrimSuffix(source[l.start:l.end], " CSS")
		if p := wellKnown[name]; p.parts > 0 && len(f.number) >= p.parts && on.AboutRepository && on.IsProjectGuide() && v.Block != nil && !v.InCode() {
			v.Subject, v.key, v.release = name, p.key, f.number[:p.parts]
		}
		// A plugin that is shipped to other repositories still has this one's version.
		if items := v.narrow(Now(on.World).Near(on, v.key)); v.release != nil || len(items) > 0 && (on.AboutRepository || items[0].Role == toolchain.Own) {
			found = append(found, v)
		}
	}
	return found
})

func (v *version) driftSubject(on *claim.Page) string {
	return v.label + " " + on.Doc.Text.Source[v.start:v.end]
}

// givenRightly holds the keys of the well-known products of which a page gives the very release.
var givenRightly = claim.Once(func(on *claim.Page) map[string]bool {
	keys := map[string]bool{}
	for _, v := range versionsOn(on) {
		keys[v.key] = keys[v.key] || v.release != nil && !v.orLater && slices.ContainsFunc(v.narrow(Now(on.World).Near(on, v.key)), v.agrees)
	}
	return keys
})

// narrow keeps the declarations that the statement is about. Those of that very name hide the others of its family,
// and for "1.21+" the least version that will do hides the one that is installed.
func (v *version) narrow(items []Item) []Item {
	items = slices.DeleteFunc(items, func(item Item) bool { return floors(item.Version) == nil })
	items = preferring(items, func(item Item) bool { return item.Role == toolchain.Toolchain || item.IsOwnName(v.key) })
	return preferring(items, func(item Item) bool { return v.orLater && item.Role == toolchain.Toolchain && item.isLeast() })
}

// preferring returns the items that pass a test, or all if none does.
func preferring(items []Item, passes func(Item) bool) []Item {
	if !slices.ContainsFunc(items, passes) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !passes(item) })
}

func (i Item) isLeast() bool { return strings.HasPrefix(i.Version, ">") }

func (v *version) matches(item Item) bool { return v.isFloorOf(item.Version) }

// agrees is true where a well-known product's release fits, or a toolchain is asked for in no later version.
func (v *version) agrees(item Item) bool {
	if v.release != nil {
		return v.release.fits(item, v.orLater)
	}
	return item.Role == toolchain.Toolchain && item.isLeast() && !v.orLater && v.fits(item, false)
}

func resolve(m versionOn) claim.Resolution {
	v, all := m.Claim, Now(m.World).Near(m.Page, m.Claim.key)
	now := v.narrow(slices.Clone(all))
	if len(now) == 0 {
		return claim.Unknown("no manifest gives a version that can be compared")
	}
	holdsBy := func(item Item) claim.Resolution {
		return claim.Holds(item.File).Because(fmt.Sprintf("`%s` has `%s`", item.File, item.Version))
	}
	if i := slices.IndexFunc(now, v.matches); i >= 0 {
		return holdsBy(now[i])
	}
	resolution := claim.Unknown("no manifest has this version, or is known to have had it while the text stood")
	if i := slices.IndexFunc(now, v.agrees); i >= 0 {
		resolution = holdsBy(now[i])
	} else if v.release != nil && !tree.IsSample(now[0].File) && !tree.IsTest(now[0].File) && !isLeftOpen(all) {
		message := fmt.Sprintf("this says `%s`, but `%s` asks for %s", plainly(m.Text()), now[0].File, listed(inFirstFile(now)))
		fault := claim.Unlisted.Fault(message, adviceOn(now[0].File)).WeakIf(!IsEntry(m.Page, &v.Spot))
		return claim.Missing(guarded(m, fault, m.Says().Has(claim.Doubts)).
			Unless(givenRightly(m.Page)[v.key], "names-both", "the file gives the right version too, so it tells of a change"))
	}
	was, loss := whenItMatched(m, all)
	if loss == nil {
		return resolution
	}
	// The manifest that had it tells best what it is now.
	now = preferring(preferring(now, func(item Item) bool { return item.Name == was.Name }), func(item Item) bool { return item.File == was.File })
	staysTrue := func(item Item) bool {
		return v.orLater && was.Role == toolchain.Own || was.Role != toolchain.Own && v.staysTrueUnder(item)
	}
	if slices.ContainsFunc(inFirstFile(now), staysTrue) {
		return resolution
	}
	// Else every update of a dependency, and every release, could block a merge.
	fault := loss.Fault(func() claim.Report { return reportDrift(m, was, inFirstFile(now), loss) }).WeakIf(true)
	return claim.Missing(guarded(m, fault, loss.Step != nil && m.Says().Has(prose.Example)))
}

// isLeftOpen is true where some manifest takes any version, and no catalog or lock file says which.
func isLeftOpen(items []Item) bool {
	isPinned := slices.ContainsFunc(items, func(item Item) bool { return item.Role == toolchain.Pinned })
	return !isPinned && slices.ContainsFunc(items, func(item Item) bool {
		return item.Version == "latest" || item.Version == "*" || item.Version == "catalog:"
	})
}

// staysTrueUnder is true where the statement takes in a new version, or a new range the stated one.
func (v *version) staysTrueUnder(item Item) bool {
	floor := floors(item.Version)[0]
	switch {
	case v.firstDifference(floor) >= len(floor):
		return true // `22` no longer says which 22
	case slices.Compare(v.number, floor) > 0:
		return item.isLeast() && !v.orLater
	}
	return v.fits(item, v.orLater)
}

// whenItMatched returns the declaration that had the stated version at the base, or else when the text was written, and what ended that.
func whenItMatched(m versionOn, now []Item) (Item, *claim.Loss) {
	v := m.Claim
	if m.Base != nil {
		before := v.narrow(BeforeChange(m.World).Near(m.Page, v.key))
		fitted := func(item Item) bool { return v.matches(item) || v.release == nil && v.agrees(item) }
		if i := slices.IndexFunc(before, fitted); i >= 0 {
			return before[i], m.NewLoss(before[i].File, nil)
		}
		// History may only confirm what it shows of the base too, or it would make a finding new that a shallow clone cannot see.
		if now = Now(m.Base).Near(m.Page, v.key); slices.ContainsFunc(now, v.matches) {
			return Item{}, nil
		}
	}
	written := m.WhenWritten(m.Text())
	// The manifests nearest to the top speak for the project, and a monorepo has thousands.
	const mostAsked = 6
	for i := 0; written != nil && i < min(len(now), mostAsked); i++ {
		file := now[i].File
		matchIn := func(text *claim.Text) []Item {
			return slices.DeleteFunc(v.narrow(itemsIn(m.World, file, text, v.key)), func(item Item) bool { return !v.matches(item) })
		}
		if lost := m.LossSince(written, file, func(text *claim.Text) bool { return len(matchIn(text)) > 0 }); lost != nil {
			return matchIn(m.TextAfter(written, file))[0], lost
		}
	}
	return Item{}, nil
}

func inFirstFile(items []Item) []Item {
	return preferring(items, func(item Item) bool { return item.File == items[0].File && item.Name == items[0].Name })
}

// listed names every version that one manifest gives, such as a toolchain's and a target's, since nothing tells which the text means.
func listed(items []Item) string {
	versions := make([]string, len(items))
	for i, item := range items {
		versions[i] = "`" + item.Version + "`"
	}
	return strings.Join(slices.Compact(versions), " and ")
}

func adviceOn(file string) string {
	return fmt.Sprintf("drop the number and point to `%s`, or bring it up to date", file)
}

func reportDrift(m versionOn, was Item, now []Item, loss *claim.Loss) claim.Report {
	v := m.Claim
	report := claim.Report{
		Message:    fmt.Sprintf("this says `%s`, but `%s` has %s; `%s` was replaced %s", plainly(m.Text()), now[0].File, listed(now), was.Version, loss.Cause()),
		Suggestion: adviceOn(now[0].File), Subject: v.driftSubject(m.Page),
	}
	asStated := func(item Item) string { return floors(item.Version)[0].cutTo(len(v.number)) }
	if !slices.ContainsFunc(now, func(item Item) bool { return asStated(item) != asStated(now[0]) }) {
		// The rest of the line may tell of the old version.
		report.Fixes, report.Unsure = []claim.Fix{{Start: v.start, End: v.end, Text: asStated(now[0])}}, true
	}
	return report
}

// plainly drops the markup between a name and its version.
func plainly(text string) string {
	return strings.NewReplacer("*", "", "`", "", "| ", "", `"`, "", "(", "").Replace(text)
}
