package refs

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file judges the heading that a link to a Markdown file names.

type anchor struct {
	claim.Spot
	file, fragment string
}

type anchorMention = claim.Mention[*anchor]

const anchorPlaceholders vocab.Words = " anchor section heading link fragment sectionname headingname "

// Anchors is what follows the "#" of a link.
var Anchors = &claim.Kind[*anchor]{
	Name: "anchor", Extract: anchorsOn, Resolve: resolveAnchor,
	Sought: func(m anchorMention) string {
		return fmt.Sprintf("a heading in `%s` that makes `#%s`", m.Claim.file, m.Claim.fragment)
	},
	Hedges: []claim.Hedge{{UpTo: claim.Unlisted, Own: prose.Example | prose.Quoted}},
}

func anchorsOn(on *claim.Page) []*anchor {
	var anchors []*anchor
	add := func(piece *claim.Spot, name, file string) {
		_, fragment, _ := strings.Cut(on.TextAt(piece), "#")
		if fragment = paths.Unescape(fragment); vocab.Extension(file) == "md" && namesHeading(fragment) {
			anchors = append(anchors, &anchor{claim.Spot{Start: piece.Start, End: piece.End, Block: piece.Block, Subject: name + "#" + fragment}, file, fragment})
		}
	}
	for piece, text := range on.Source.Pieces(claim.Link) {
		if text[0] == '#' {
			add(&claim.Spot{Start: piece.Start, End: piece.End, Block: piece.Block}, "", on.Doc.Path)
		}
	}
	// A memory index's links have rules of their own.
	if on.Doc.Type != load.MemoryIndex {
		for _, link := range paths.FoundOn(on) {
			if link.IsLink {
				add(link.Spot, link.Subject, link.Path)
			}
		}
	}
	return anchors
}

// namesHeading is false for the fragments that GitHub gives every page.
func namesHeading(fragment string) bool {
	isLineNumber := len(fragment) > 1 && fragment[0] == 'L' && vocab.IsDigit(fragment[1])
	wanted := slug(fragment)
	return wanted != "" && wanted != "top" && wanted != "readme" && !isLineNumber
}

func resolveAnchor(m anchorMention) claim.Resolution {
	file, wanted := m.Claim.file, slug(m.Claim.fragment)
	switch slugs := slugsOf(m.World, file); {
	case slugs == nil:
		return claim.Unknown("the file is too large, or includes others that may hold the heading")
	case slugs[wanted], slugs[strings.TrimRight(wanted, "0123456789")]: // a repeated heading gets a number
		return claim.Holds(file)
	}
	where := "`" + file + "`"
	if file == m.Doc.Path {
		where = "this file"
	}
	message := fmt.Sprintf("no heading in %s makes the anchor `#%s`", where, m.Claim.fragment)
	return claim.Missing(claim.Unlisted.Fault(message, "link to a heading that exists, or drop the anchor").
		Unless(anchorPlaceholders.Has(wanted), "placeholder", "the anchor is a made-up name").
		Unless(!paths.HasLocalLinks(m.Page), "foreign-manual", "this page may be copied from another manual, links and all"))
}
