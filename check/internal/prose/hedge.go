package prose

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
)

// Hedge is how a text holds back from saying that something exists. With no bit set it says so plainly.
type Hedge uint16

// The hedges.
const (
	Gone Hedge = 1 << iota
	Banned
	Example
	ToBeMade
	Maybe
	Outside
	// Quoted is a part of someone's imagined words.
	Quoted
	// Dropped is told of a thing after it is named, as in "x was removed". Unlike Gone it is no chance word.
	Dropped

	AnyHedge = Dropped<<1 - 1
)

var hedgeWords = [...]struct{ name, meaning string }{
	{"said-gone", "speaks of something that is gone"},
	{"banned", "forbids it"},
	{"example", "gives it as an example"},
	{"to-be-made", "has it made or written"},
	{"optional", "leaves open whether it exists"},
	{"elsewhere", "puts it outside this repository"},
	{"quoted", "quotes someone's words"},
	{"said-gone", "says that it is gone"},
}

// Describe returns the name of the first hedge that is set, and what a text with it does.
func (h Hedge) Describe() (name, meaning string) {
	for i, words := range hedgeWords {
		if h&(1<<i) != 0 {
			return words.name, words.meaning
		}
	}
	return "", ""
}

// Has reports whether one of some hedges is set.
func (h Hedge) Has(some Hedge) bool { return h&some != 0 }

// Reading is the hedges of a mention's own sentence, and those of the headings and lead-ins above it.
type Reading struct{ Own, Around Hedge }

// Has reports whether one of some hedges is set in either place.
func (r Reading) Has(some Hedge) bool { return (r.Own | r.Around).Has(some) }

// Read says how a document speaks of what stands between two offsets. The block is nil in frontmatter.
func Read(doc *markdown.Document, block *markdown.Block, start, end int) Reading {
	before, after := Around(doc.Source, block, start, end)
	r := Reading{Own: hedgesBefore(before) | hedgesAfter(after)}
	if block == nil {
		return r
	}
	inQuotes := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”")
	if inQuotes && !block.IsCode() {
		r.Own |= Quoted
	}
	if strings.HasSuffix(before, "~~") || strings.HasSuffix(before, "~~`") {
		r.Own |= Gone | Dropped
	}
	if strings.Contains(after, "2>/dev/null") {
		r.Own |= Maybe
	}
	if block.Header != nil {
		r.Own |= hedgesOfLead(cell(doc.Of(block.Header), strings.Count(doc.Source[block.Start:start], "|")))
	}
	if r.Around = hedgesAbove(doc, block); block.IsCode() {
		r.Around |= hedgesOfLead(commentAbove(doc.Source[block.Start:start]))
	}
	return r
}

// hedgesAbove reads the parent bullets, lead-ins and headings of a block.
func hedgesAbove(doc *markdown.Document, block *markdown.Block) (h Hedge) {
	for b := block; b != nil; b = b.Parent {
		if b != block {
			h |= hedgesOfLead(lastSentence(doc.Of(b)))
		}
		h |= hedgesOfLead(lastSentence(doc.Of(b.Lead)))
	}
	// A file's title says what the file is about, not how it speaks.
	isTitle := func(b *markdown.Block) bool { return b.Level == 1 && b.Heading == nil && b == doc.Blocks[0] }
	counted := AnyHedge
	for heading := block.Heading; heading != nil && !isTitle(heading); heading = heading.Heading {
		h |= hedgesOfLead(doc.Of(heading)) & counted
		counted = Gone | Example | Banned | Outside
	}
	return h
}

// IsUnderBareBan reports whether a list is headed by little more than "Never", which makes each item a ban.
func IsUnderBareBan(doc *markdown.Document, block *markdown.Block) bool {
	return block != nil && slices.ContainsFunc([]*markdown.Block{block.Heading, block.Lead, block.Parent}, func(b *markdown.Block) bool {
		text := PlainWords(lastSentence(doc.Of(b)))
		return text.Count() <= 4 && banCues.In(text)
	})
}

func hedgesBefore(before string) Hedge {
	text := PlainWords(before)
	h := hedgesIn(text) &^ (Banned | ToBeMade)
	// A verb or a "never" reaches only a few words ahead, and not across a label's colon.
	near, afterPreposition := text.Last(8), prepositions.In(text.Last(1))
	if strings.HasSuffix(strings.TrimRight(before, "`* "), ":") && near.Count() > 2 && !afterPreposition {
		near = " "
	}
	clause := PlainWords(before[strings.LastIndexAny(before, ",;—|")+1:])
	if banCues.In(clause.Last(6)) && !editCues.In(near) {
		h |= Banned
	}
	isMade := makeCues.In(near) && !sourceCues.In(text.Last(1))
	isAdded := addCues.In(text.Last(2)) && !afterPreposition
	if isMade || isAdded {
		h |= ToBeMade
	}
	return h
}

func hedgesAfter(after string) (h Hedge) {
	text := PlainWords(after)
	near := text.First(5)
	if clause, _, found := strings.Cut(after, " — "); found && PlainWords(clause).Count() > 0 {
		near = PlainWords(clause).First(5)
	}
	return when(goneAfterCues.In(near) || startsWithArrow(after), Gone|Dropped) |
		when(madeAfterCues.In(text.First(8)) || plannedCues.In(text), ToBeMade) |
		when(banAfterCues.In(near), Banned) |
		when(maybeAfterCues.In(near), Maybe) |
		when(outsideCues.In(text), Outside)
}

func when(holds bool, h Hedge) Hedge {
	if holds {
		return h
	}
	return 0
}

// startsWithArrow reports whether the text goes on "→ `other/path`", as the note of a move does.
func startsWithArrow(after string) bool {
	after = strings.TrimLeft(after, "`* ")
	for _, arrow := range []string{"→", "->", "=>"} {
		if rest, ok := strings.CutPrefix(after, arrow); ok {
			next, _, _ := strings.Cut(strings.TrimLeft(rest, "`* "), "`")
			next, _, _ = strings.Cut(next, " ")
			return strings.ContainsAny(next, "./")
		}
	}
	return false
}

func hedgesOfLead(text string) Hedge {
	if text == "" {
		return 0
	}
	plain := PlainWords(text)
	return hedgesIn(plain) &^ when(editCues.In(plain), Banned)
}

func hedgesIn(text Plain) Hedge {
	return when(goneCues.In(text), Gone) | when(banCues.In(text), Banned) | when(exampleCues.In(text), Example) |
		when(makeCues.In(text), ToBeMade) | when(maybeCues.In(text), Maybe) | when(outsideCues.In(text), Outside)
}

// commentAbove returns the nearest comment in the run of lines that ends a text.
func commentAbove(code string) string {
	lines := strings.Split(code[max(0, len(code)-2*reach):], "\n")
	for i := len(lines) - 2; i >= 0 && strings.TrimSpace(lines[i]) != ""; i-- {
		if line := strings.TrimSpace(lines[i]); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			return line
		}
	}
	return ""
}

func cell(row string, n int) string {
	if cells := strings.Split(row, "|"); n < len(cells) {
		return cells[n]
	}
	return ""
}
