package paths

import (
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// page is a document's references, and where each leads.
type page struct {
	*claim.Page
	mentions []*mention
	// folders holds, by block, the references that may be the folder of a later one.
	folders map[*markdown.Block][]*reference
	tallies func() map[*markdown.Block]tally
	// homes holds the folder in which most entries of a list lie.
	homes func() map[list]string
	// entries finds what a drawing shows, or a `cd` enters, by its path.
	entries map[entry]*mention
}

type entry struct {
	block *markdown.Block
	path  string
}

// mention is a reference on a page.
type mention struct {
	*reference
	page *page
	now  location

	// lost and was say where it led before, and are worked out once.
	findLoss sync.Once
	lost     *claim.Loss
	was      location
}

var pageOf = claim.Once(func(on *claim.Page) *page {
	references := referencesIn(on.Source)
	p := &page{Page: on, mentions: make([]*mention, len(references)), folders: map[*markdown.Block][]*reference{}, entries: map[entry]*mention{}}
	p.tallies, p.homes = sync.OnceValue(p.count), sync.OnceValue(p.homesOfLists)
	for i, r := range references {
		// Below a placeholder, a name is that of many files.
		if r.place != inLink && !r.dotted && r.template == "" && (r.isFolder || strings.Contains(r.name, "/")) {
			p.folders[r.Block] = append(p.folders[r.Block], r)
		}
		p.mentions[i] = &mention{reference: r, page: p, now: p.find(search{tree: on.Tree, doc: on.Doc}, r)}
		if r.place == inDrawing || r.entered {
			p.entries[entry{r.Block, r.path()}] = p.mentions[i]
		}
	}
	return p
})

func (m *mention) says() prose.Reading { return m.page.Reading(m.Spot) }

func (m *mention) text() string { return m.page.TextAt(m.Spot) }

// pathText is the text without any line number, fragment or pattern.
func (m *mention) pathText() string { return m.page.Doc.Text.Source[m.Start:m.pathEnd] }

func (m *mention) leadsItem() bool { return m.page.LeadsItem(m.Spot) }

func (m *mention) isBareName() bool { return !m.isSpecific() && m.place != inDrawing }

// mustBeExact is true for what a command runs or enters, and for an entry of a drawing. A reader finds any other path by its end.
func (m *mention) mustBeExact() bool {
	return m.place == asProgram || m.entered || m.place == inDrawing
}

// isIgnored reports whether .gitignore covers the path from any folder that it may start in.
func (m *mention) isIgnored() bool {
	return slices.ContainsFunc(bases(m.page.Doc, m.reference), func(base string) bool {
		return m.page.Tree.Ignored(tree.Join(base, m.path()), !vocab.LooksLikeFile(m.name))
	})
}

// neighbours returns the mentions near one, which bounds what a very long list costs.
func (m *mention) neighbours() []*mention {
	const near = 40
	all := m.page.mentions
	at := sort.Search(len(all), func(i int) bool { return all[i].Start >= m.Start })
	return all[max(0, at-near):min(len(all), at+near)]
}

// alsoNames reports whether another reference, in a block that is picked, leads to a path.
func (m *mention) alsoNames(p string, picks func(*markdown.Block) bool) bool {
	return slices.ContainsFunc(m.neighbours(), func(other *mention) bool {
		return other.place != inLink && other.name != m.name && other.now.path == p && other.Block != nil && picks(other.Block)
	})
}

type placed struct {
	page *claim.Page
	*reference
}

// byLastName files the project's paths under their last names.
var byLastName = claim.Once(func(w *claim.World) map[string][]placed {
	const most = 50
	index := map[string][]placed{}
	for _, page := range w.Pages {
		if page.Doc.Type == load.Linked {
			continue
		}
		for _, r := range referencesIn(page.Source) {
			for _, name := range []string{path.Base(r.name), path.Base(r.template)} {
				if r.place != inLink && name != "." && len(index[name]) < most {
					index[name] = append(index[name], placed{page, r})
				}
			}
		}
	}
	return index
})

// isMadeSomewhere reports whether any instruction has the path made, or puts a placeholder above or below it.
func (m *mention) isMadeSomewhere() bool {
	return slices.ContainsFunc(byLastName(m.page.World)[path.Base(m.name)], func(other placed) bool {
		isSame := tree.EndsWith(other.name, m.name) || tree.EndsWith(m.name, other.name) || tree.EndsWith(other.template, m.name)
		return isSame && (other.written || other.template != "" || other.page.Reading(other.Spot).Own.Has(prose.ToBeMade))
	})
}

// Found is a reference that leads to a path.
type Found struct {
	*claim.Spot
	Path string
	// PathEnd is where the path ends, before any line number or fragment.
	PathEnd int
	IsLink  bool
	// Namesakes counts the other paths that fit as well.
	Namesakes int
}

// FoundOn returns the references of a page that lead somewhere, in the order of the text. The caller must not change the list.
var FoundOn = claim.Once(func(on *claim.Page) []Found {
	var found []Found
	for _, m := range pageOf(on).mentions {
		if m.now.tier != nowhere {
			found = append(found, Found{Spot: m.Spot, Path: m.now.path, PathEnd: m.pathEnd, IsLink: m.place == inLink, Namesakes: m.now.matches - 1})
		}
	}
	return found
})
