package prose

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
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
	// Quoted is a part of someone's imagined words, or of a template.
	Quoted
	// Dropped is told of a thing after it is named, as in "x was removed". Unlike Gone it is no chance word.
	Dropped
	// Naming is said of how things are named, which real names and made-up ones illustrate alike.
	Naming

	AnyHedge = Naming<<1 - 1
)

var hedgeWords = [...]struct{ name, meaning string }{
	{"said-gone", "speaks of something that is gone"},
	{"banned", "forbids it"},
	{"example", "gives it as an example"},
	{"to-be-made", "has it made or written"},
	{"optional", "leaves open whether it exists"},
	{"elsewhere", "puts it outside this repository"},
	{"quoted", "quotes someone's words, or is part of a template"},
	{"said-gone", "says that it is gone"},
	{"naming", "tells how things are named"},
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
	if inQuotes && !block.IsCode() || inTemplate(doc, block) {
		r.Own |= Quoted
	}
	if existenceIsDoubted(doc, block, end+len(after)) {
		r.Own |= Maybe
	}
	if vocab.EndsWith(before, "~~", "~~`") {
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

// existenceIsDoubted reports whether the sentence after an offset, or after the list or table that holds it, opens "If it exists".
func existenceIsDoubted(doc *markdown.Document, block *markdown.Block, sentenceEnd int) bool {
	isDoubt := func(text string) bool {
		opening, _, _ := strings.Cut(text[:min(len(text), reach)], ",")
		words := PlainWords(opening).First(8)
		// "If `other.md` exists" doubts only that one.
		return conditionCues.In(words.First(1)) && existenceCues.In(words) && !strings.Contains(opening, "`")
	}
	if block.Kind == markdown.Paragraph && sentenceEnd < block.End && isDoubt(doc.Source[sentenceEnd:block.End]) {
		return true
	}
	// A list longer than this is no longer what the next sentence speaks of.
	const longestList = 30
	rest := doc.Blocks[indexOf(doc, block):]
	rest = rest[:min(len(rest), longestList)]
	next := slices.IndexFunc(rest, func(b *markdown.Block) bool { return b.Outer != block.Outer })
	isListed := block.Item || block.Kind == markdown.Row
	return isListed && next >= 0 && rest[next].Kind == markdown.Paragraph && isDoubt(doc.Of(rest[next]))
}

// TellsOfPast reports whether a sentence has a date, or any word of removal. That is too weak to hedge a claim by itself.
func TellsOfPast(sentence string) bool {
	words := PlainWords(sentence)
	return goneCues.In(words) || goneAfterCues.In(words) || isoDate().MatchString(sentence)
}

var isoDate = lazy.Regexp(`(?:^|[^\w/-])20\d\d-\d\d-\d\d(?:$|[^\w/-])`)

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
		counted = Gone | Example | Banned | Outside | Naming
	}
	return h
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
	if isBan(clause) && !editCues.In(near) {
		h |= Banned
	}
	if isDirection(PlainWords(before[strings.LastIndexAny(before, ",;:—|(")+1:])) {
		h &^= Gone
	}
	isMade := makeCues.In(near) && !sourceCues.In(text.Last(1))
	isAdded := addCues.In(text.Last(2)) && !afterPreposition
	if isMade || isAdded {
		h |= ToBeMade
	}
	return h
}

// isBan reports whether a clause forbids what follows it. In "never push without x", the second word of denial demands x.
func isBan(clause Plain) bool {
	for n := 1; n < min(clause.Count(), 6); n++ {
		if tail := clause.Last(n); exceptionCues.In(tail.First(1)) && banCues.In(clause[:len(clause)-len(tail)+1]) {
			return banCues.In(tail[len(tail.First(1))-1:])
		}
	}
	return banCues.In(clause.Last(6))
}

// isDirection reports whether a clause sends the reader to what follows it. A word of loss before that is about something else,
// as in "to find missing imports, run x".
func isDirection(clause Plain) bool {
	return directionCues.In(clause.First(2)) && !goneCues.In(clause)
}

func hedgesAfter(after string) (h Hedge) {
	text := PlainWords(after)
	near := text.First(5)
	if clause, _, found := strings.Cut(after, " — "); found && PlainWords(clause).Count() > 0 {
		near = PlainWords(clause).First(5)
	}
	return when(goneAfterCues.In(near) || startsWithArrow(after) || isInPastTense(after), Gone|Dropped) |
		when(madeAfterCues.In(text.First(8)) || plannedCues.In(text), ToBeMade) |
		when(banAfterCues.In(near), Banned) |
		when(maybeAfterCues.In(near), Maybe) |
		when(outsideCues.In(text), Outside)
}

// isInPastTense reports whether the thing is the subject of "was".
func isInPastTense(after string) bool {
	return strings.HasPrefix(strings.TrimLeft(after, "`*"), " ") && pastCues.In(PlainWords(after).First(1))
}

func when(holds bool, h Hedge) Hedge {
	if holds {
		return h
	}
	return 0
}

// startsWithArrow reports whether the text goes on "→ `other/path`", as the note of a move does.
func startsWithArrow(after string) bool {
	after = strings.TrimLeft(after, "`* \n")
	for _, arrow := range []string{"→", "->", "=>"} {
		if rest, ok := strings.CutPrefix(after, arrow); ok {
			next, _, _ := strings.Cut(strings.TrimLeft(rest, "`* \n"), "`")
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
	h := hedgesIn(plain) &^ when(editCues.In(plain), Banned)
	if strings.HasSuffix(text, ":") && isDirection(PlainWords(text[strings.LastIndexAny(text, ",;—")+1:])) {
		h &^= Gone
	}
	return h
}

func hedgesIn(text Plain) Hedge {
	return when(goneCues.In(text), Gone) | when(banCues.In(text), Banned) | when(exampleCues.In(text), Example) |
		when(makeCues.In(text), ToBeMade) | when(maybeCues.In(text), Maybe) | when(outsideCues.In(text), Outside) | when(namingCues.In(text), Naming)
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
