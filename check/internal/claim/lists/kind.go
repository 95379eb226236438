// Package lists judges what a text says of a whole set: a list of all its members, their number, or that there are none.
package lists

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// growth is a set to which the change adds members.
type growth struct {
	// place names the set in a message.
	place, subject string
	// members were there at the base, and are still.
	members, added []string
}

// fewestMembers is how many names make a list; any sentence may name two things.
const fewestMembers = 3

var growthOf = claim.Once(func(w *claim.World) []*growth { return slices.Concat(grownFolders(w), grownChoices(w)) })

// inventory is a list of a set's members. Its spot is the last of them.
type inventory struct {
	claim.Spot
	*growth
	first   int
	saysAll bool
}

type mention = claim.Mention[*inventory]

// Kind is a list, table, drawing or sentence that names the members of a set which the change adds to.
var Kind = &claim.Kind[*inventory]{
	Name: "list", Scope: claim.AboutRepository, Extract: extract, Resolve: resolve,
	Sought: func(m mention) string { return m.Claim.place + ", each in this file" },
}

// word is a place where a list has a name.
type word struct {
	start, end int
	block      *markdown.Block
}

// index holds, for each name that a text sets off as one, the first place in each list, table, drawing or paragraph.
type index map[string]map[*markdown.Block]word

var namesIn = claim.Once(func(source *claim.Source) index {
	names, text := index{}, source.Text.Source
	for piece := range source.Pieces(claim.Prose, claim.Span, claim.Entry, claim.ListedPath, claim.Link) {
		// In running text, the names of a folder may all turn up as ordinary words.
		isBold := strings.HasSuffix(text[:piece.Start], "**") && strings.HasPrefix(text[piece.End:], "**")
		if piece.Form == claim.Prose && !isBold {
			continue
		}
		for offset, name := range code.Words(text[piece.Start:piece.End], "-.") {
			if names[name] == nil {
				names[name] = map[*markdown.Block]word{}
			}
			if outer := cmp.Or(piece.Block.Outer, piece.Block); names[name][outer].block == nil {
				names[name][outer] = word{piece.Start + offset, piece.Start + offset + len(name), piece.Block}
			}
		}
	}
	return names
})

func (x index) find(member string, list *markdown.Block) word {
	return cmp.Or(x[member][list], x[stemOf(member)][list])
}

// listsFor returns the lists that may stand for a set. Where many have its members' names, those that name its place are meant.
func (x index) listsFor(g *growth) map[*markdown.Block]word {
	const many = 20
	lists := map[*markdown.Block]word{}
	// A list that counts has at least half of the members, so it has one of these.
	for _, member := range g.members[:len(g.members)/2+1] {
		for _, name := range []string{member, stemOf(member)} {
			if len(x[name]) > many {
				return x[path.Base(g.subject)]
			}
			maps.Copy(lists, x[name])
		}
	}
	return lists
}

func extract(on *claim.Page) []*inventory {
	if on.Base == nil {
		return nil
	}
	var found []*inventory
	for _, g := range growthOf(on.World) {
		if best := bestInventory(on, g); best != nil {
			found = append(found, best)
		}
	}
	return found
}

// bestInventory returns the first list of a page that stands for a set, or nil.
func bestInventory(on *claim.Page, g *growth) (best *inventory) {
	names := namesIn(on.Source)
	for list := range names.listsFor(g) {
		var words []word
		for _, member := range g.members {
			if at := names.find(member, list); at.block != nil {
				words = append(words, at)
			}
		}
		if len(words) == 0 {
			continue
		}
		slices.SortFunc(words, func(a, b word) int { return a.start - b.start })
		first, last := words[0], words[len(words)-1]
		saysAll := len(words) >= fewestMembers && len(words)*2 > len(g.members) && prose.CompleteCues.In(introduction(on, first.start))
		if (len(words) == len(g.members) || saysAll) && (best == nil || first.start < best.first) {
			best = &inventory{Spot: claim.Spot{Start: last.start, End: last.end, Block: last.block, Subject: g.subject}, growth: g, first: first.start, saysAll: saysAll}
		}
	}
	return best
}

// introduction returns the words that lead up to a list's first name: its heading, its lead-in and the start of its sentence.
func introduction(on *claim.Page, first int) prose.Plain {
	doc := on.Doc.Markdown
	block := doc.BlockAt(first)
	if block == nil {
		return " "
	}
	before, _ := prose.Around(doc.Source, block, first, first)
	return prose.PlainWords(doc.Of(block.Heading) + " " + doc.Of(block.Lead) + " " + doc.Of(block.Parent) + " " + before)
}

func resolve(m mention) claim.Resolution {
	unmentioned := slices.DeleteFunc(slices.Clone(m.Claim.added), func(name string) bool { return m.Holds(stemOf(name)) })
	if len(unmentioned) == 0 {
		return claim.Holds("").Because("the file names what the change adds")
	}
	const shown = 3
	lacking := "`" + strings.Join(unmentioned[:min(len(unmentioned), shown)], "`, `") + "`"
	if more := len(unmentioned) - shown; more > 0 {
		lacking += fmt.Sprintf(" and %d more", more)
	}
	message := fmt.Sprintf("this lists %s, and lacks %s, which this change adds", m.Claim.place, lacking)
	_, after := m.Sentence(&m.Claim.Spot)
	trailsOff := vocab.HoldsAny(after, "...", "…") || prose.PartialCues.In(prose.PlainWords(after).First(2))
	isPartial := trailsOff || !m.Claim.saysAll && prose.PartialCues.In(introduction(m.Page, m.Claim.first))
	return claim.Missing(claim.RemovedByChange.Fault(message, "add to the list, or point to where it is kept instead").
		Unless(isPartial, "subset", "the text says that it names only some"))
}
