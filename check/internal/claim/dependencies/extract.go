package dependencies

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// name is a mention of a package. Its subject is its inventory.Key.
type name struct {
	claim.Spot
	// lost is the declaration that is gone, if the name has no other.
	lost inventory.Item
	// isSpelledOut is set for a package's full name with its punctuation, which can mean no product or service.
	isSpelledOut bool
	isServer     bool
	isStillUsed  bool
}

// setting is how a stretch of text is set.
type setting uint8

const (
	inProse setting = iota
	inSpan
	inCommand
	inImport
)

// finder looks for the names of some inventories on a page.
type finder struct {
	*claim.Page
	now *inventory.Inventory
	// former are where a name that is gone is looked for, in order.
	former []*inventory.Inventory
	found  []*name
	seen   map[lineAndKey]bool
}

type lineAndKey struct {
	line int
	key  string
}

func extract(on *claim.Page) []*name {
	changed := inventory.BeforeChange(on.World)
	// A skill's further files are mostly notes on a library, which stay true without it.
	if on.Doc.Type == load.SkillFile {
		return nil
	}
	// Skills are many, and history is too weak a witness against what may be written for any project.
	if !on.AboutRepository || !on.IsProjectGuide() && changed.IsEmpty() {
		return nil
	}
	f := &finder{Page: on, now: inventory.Now(on.World), former: []*inventory.Inventory{changed}, seen: map[lineAndKey]bool{}}
	if on.IsProjectGuide() {
		f.former = append(f.former, inventory.Earlier(on.World))
	}
	for _, piece := range on.Source.Pieces() {
		f.piece(&piece)
	}
	for _, block := range on.Doc.Markdown.Blocks {
		for _, span := range block.Spans {
			if span.Label && span.Kind == markdown.Code {
				f.scan(block, span.Start, span.End, inSpan)
			} else if span.Label {
				f.scan(block, span.Start, span.End, inProse)
			}
		}
	}
	slices.SortFunc(f.found, func(a, b *name) int { return a.Start - b.Start })
	return f.found
}

func (f *finder) piece(p *claim.Piece) {
	switch p.Form {
	case claim.Prose, claim.Listing, claim.Remark:
		f.lines(p, func(string) int { return 0 })
	case claim.Code:
		f.lines(p, commentStart)
	case claim.Span:
		if text := f.Source.Of(p); strings.Contains(text, " ") && isImportLine(text) {
			f.lines(p, commentStart)
		} else {
			f.scan(p.Block, p.Start, p.End, inSpan)
		}
	case claim.Command:
		comment := p.Start + commentStart(f.Source.Of(p))
		f.scan(p.Block, p.Start, comment, inCommand)
		f.scan(p.Block, comment, p.End, inProse)
	}
}

// lines reads the imports of a piece, and each other line from where its prose starts.
func (f *finder) lines(p *claim.Piece, proseStart func(line string) int) {
	at := p.Start
	for line := range strings.Lines(f.Source.Of(p)) {
		if mayBeCode := p.Form == claim.Code || p.Form == claim.Span; mayBeCode && isImportLine(line) {
			start, end := importedPart(line)
			f.scan(p.Block, at+start, at+end, inImport)
		} else {
			f.scan(p.Block, at+proseStart(line), at+len(line), inProse)
		}
		at += len(line)
	}
}

// commentStart returns where a line's comment starts, or else its length.
func commentStart(line string) int {
	for _, mark := range []string{" # ", " // "} {
		if i := strings.Index(" "+line, mark); i >= 0 {
			return i
		}
	}
	return len(line)
}

func (f *finder) scan(block *markdown.Block, from, to int, set setting) {
	text, taken := f.Doc.Text.Source[from:to], 0
	for start, token := range tokens(text) {
		switch {
		case start < taken, !vocab.IsLetter(token[0]) && token[0] != '@', strings.HasSuffix(token, "/"):
		case set == inProse && isListOfNames(token):
			for part := range strings.SplitSeq(token, "/") {
				f.take(block, from+start, part, set)
				start += len(part) + 1
			}
		default:
			for _, spelling := range spellings(text[start:], token, set == inImport) {
				if f.take(block, from+start, spelling, set) {
					taken = start + len(spelling)
					break
				}
			}
		}
	}
}

// take records a name if it is used as a package's. It reports whether any manifest knows the name.
func (f *finder) take(block *markdown.Block, start int, text string, set setting) bool {
	key := inventory.Key(text)
	isDeclared := len(f.now.Named(key)) > 0
	if !isDeclared && !slices.ContainsFunc(f.former, func(inv *inventory.Inventory) bool { return len(inv.Named(key)) > 0 }) {
		return false
	}
	n := &name{Spot: claim.Spot{Start: start, End: start + len(text), Block: block, Subject: key}}
	n.isSpelledOut = !vocab.IsUpper(text[0]) && strings.ContainsAny(text, "-_/")
	n.isServer = f.standsBesideMCP(n)
	if f.bind(n, set) {
		line, _ := f.Doc.Text.Position(start)
		if at := (lineAndKey{line, key}); !f.seen[at] {
			f.seen[at], f.found = true, append(f.found, n)
		}
	}
	return true
}

// bind reports whether the name is a claim: of what is declared, or else of what is lost, which it then records.
func (f *finder) bind(n *name, set setting) bool {
	isMeant := func(item inventory.Item) bool { return f.means(n, item, set) }
	if items := n.among(f.now.Near(f.Page, n.Subject)); len(items) > 0 {
		return f.IsProjectGuide() && slices.ContainsFunc(items, isMeant)
	}
	for _, inv := range f.former {
		items := n.among(inv.Near(f.Page, n.Subject))
		// `jest` tells better of "Jest" than `@jest/globals` does.
		slices.SortStableFunc(items, func(a, b inventory.Item) int { return len(a.Name) - len(b.Name) })
		if i := slices.IndexFunc(items, isMeant); i >= 0 {
			n.lost = items[i]
			return true
		}
	}
	return false
}

// standsBesideMCP is true for "the Charts MCP server", "the MCP server `charts`", and the items under a heading about MCP.
func (f *finder) standsBesideMCP(n *name) bool {
	hasServer := func(inv *inventory.Inventory) bool {
		return slices.ContainsFunc(inv.Named(n.Subject), func(item inventory.Item) bool { return item.Role == toolchain.Server })
	}
	if !hasServer(f.now) && !slices.ContainsFunc(f.former, hasServer) {
		return false
	}
	before, after := f.Sentence(&n.Spot)
	near := prose.PlainWords(before).Last(2) + prose.PlainWords(f.TextAt(&n.Spot)) + prose.PlainWords(after).First(1)
	return prose.ServerCues.In(near) || f.LeadsItem(&n.Spot) && prose.IsUnder(f.Doc.Markdown, n.Block, prose.ServerCues)
}
