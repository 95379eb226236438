package symbols

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// symbol is a name that the code may define.
type symbol struct {
	claim.Spot
	name
	form claim.Form
	// program is the first word of the command line that a flag or subcommand stands in, or "".
	program string
}

// name is what is looked for.
type name struct {
	text string
	sort *sort
}

// extract leaves out running text and samples where nothing can be false, since a name there is a claim only once it is.
func extract(on *claim.Page) []*symbol {
	if hasPast := on.Base != nil || on.Head != nil || on.Tree.Repo().MayHaveOldFiles(); hasPast {
		return allIn(on.Source)
	}
	return setOffIn(on.Source)
}

var setOffIn = claim.Once(func(source *claim.Source) []*symbol {
	return symbolsOf(source, claim.Span, claim.Command, claim.Remark)
})

var allIn = claim.Once(func(source *claim.Source) []*symbol {
	all := append(symbolsOf(source, claim.Prose, claim.Listing, claim.Code), setOffIn(source)...)
	slices.SortStableFunc(all, func(a, b *symbol) int { return a.Start - b.Start })
	return all
})

func symbolsOf(source *claim.Source, forms ...claim.Form) []*symbol {
	e := &extractor{}
	pieces := source.Pieces()
	for i := range pieces {
		if e.piece = &pieces[i]; !slices.Contains(forms, e.piece.Form) {
			continue
		}
		text := source.Of(e.piece)
		if e.piece.Form == claim.Span {
			e.span(text)
		}
		if e.piece.Form == claim.Span || e.piece.Form == claim.Command {
			e.commandLine(text)
		}
		e.words(text)
	}
	return e.found
}

type extractor struct {
	piece *claim.Piece
	found []*symbol
}

func (e *extractor) add(offset int, written string, of *sort, program string) {
	start := e.piece.Start + offset
	// Only a name that has a code span to itself is plainly a claim.
	isPlain := e.piece.Form == claim.Span && of == identifiers
	e.found = append(e.found, &symbol{
		Spot: claim.Spot{Start: start, End: start + len(written), Block: e.piece.Block, Subject: written, Tentative: !isPlain},
		name: name{strings.TrimLeft(written, "-/"), of}, form: e.piece.Form, program: program,
	})
}

// words adds the identifiers that cannot be ordinary words, apart from those in paths, addresses and names with dashes.
func (e *extractor) words(text string) {
	for start, word := range code.Identifiers(text) {
		if !code.IsCompound(word) {
			continue
		}
		const reach = 120
		before, after := text[max(0, start-reach):start], text[start+len(word):min(len(text), start+len(word)+reach)]
		before = before[strings.LastIndexAny(before, " \t\n(,\"'`<=")+1:]
		if end := strings.IndexAny(after, " \t\n(),\"'`>=:;"); end >= 0 {
			after = after[:end]
		}
		inPath := strings.Contains(before+after, "/") || vocab.LooksLikeFile(word+strings.TrimRight(after, "."))
		isPart := strings.HasSuffix(before, "-") || strings.HasSuffix(before, "*") && e.piece.Form == claim.Span || strings.HasPrefix(after, "-") || strings.HasPrefix(after, "{")
		if !inPath && !isPart && !strings.HasSuffix(word, "_") {
			e.add(start, word, identifiers, "")
		}
	}
}

// span adds the names that only a code span of their own marks as such.
func (e *extractor) span(text string) {
	if offset, route := routeIn(text); route != "" {
		e.add(offset, route, routes, "")
		return
	}
	written, _, isCall := strings.Cut(text, "(")
	offset := strings.LastIndexAny(written, ".:#") + 1
	last := written[offset:]
	const shortest = 4
	switch {
	case isKey(written) && !code.IsCompound(last), isKey(written) && strings.Contains(last, "-"):
		e.add(0, written, keys, "")
	case strings.ContainsAny(written, " /") || len(last) < shortest || !vocab.IsLetter(last[0]) || code.IsCompound(last):
	case strings.ContainsFunc(last, func(r rune) bool { return r > 127 || !vocab.IsWordByte(byte(r)) }):
	case isCall:
		e.add(offset, last, calls, "")
	case vocab.IsUpper(last[0]) && !code.IsShouted(last):
		e.add(offset, last, types, "")
	}
}

// routeIn returns the route in a span such as "POST /api/orders", if it has two or more fixed parts.
func routeIn(text string) (offset int, route string) {
	if method, _, _ := strings.Cut(text, " "); vocab.Words(" GET POST PUT PATCH DELETE ").Has(method) {
		offset = min(len(method)+1, len(text))
	}
	route, _, _ = strings.Cut(text[offset:], "?")
	parts := strings.Split(route, "/")
	if len(parts) < 3 || parts[0] != "" || slices.ContainsFunc(parts[1:], func(part string) bool { return len(part) < 2 || !isPlainWord(part+"s") }) {
		return 0, ""
	}
	return offset, route
}

// isKey reports whether a text is words with dashes or dots between them.
func isKey(text string) bool {
	isKeyByte := func(r rune) bool { return r < 128 && (vocab.IsWordByte(byte(r)) || r == '-' || r == '.') }
	isJoined := strings.ContainsAny(text, "-.") && vocab.IsLower(text[0]) && vocab.IsWordByte(text[len(text)-1])
	return isJoined && strings.TrimFunc(text, isKeyByte) == "" && !vocab.LooksLikeFile(text)
}

func isPlainWord(word string) bool {
	return len(word) > 2 && vocab.IsLower(word[0]) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && !strings.HasSuffix(word, "-")
}

// commandLine adds the long flags and the subcommands of a program that may be the project's own.
func (e *extractor) commandLine(text string) {
	text, _, _ = strings.Cut(text, " #")
	words := strings.Fields(text)
	if len(words) == 0 || isForeign(words[0]) {
		return
	}
	const deepestSubcommand = 2
	program, offset := words[0], 0
	takesSubcommands := !toolchain.IsProgram(program) && (isPlainWord(program) || len(program) == 2 && vocab.IsLower(program[0]))
	for i, word := range words {
		offset += strings.Index(text[offset:], word)
		flag, _, _ := strings.Cut(word, "=")
		takesSubcommands = takesSubcommands && (i == 0 || i <= deepestSubcommand && isPlainWord(word))
		switch {
		case slices.Contains([]string{"|", "&&", "||", ";"}, word):
			return
		case strings.HasPrefix(flag, "--") && isPlainWord(flag[2:]):
			e.add(offset, flag, flags, program)
		case i > 0 && takesSubcommands:
			e.add(offset, word, subcommands, program)
		}
		offset += len(word)
	}
}

// isForeign is true for the programs that never pass their flags on to the project's code.
func isForeign(program string) bool {
	return vocab.Words(" git gh docker kubectl helm curl wget grep rg find ls aws gcloud az terraform ssh rsync tar pip brew apt apt-get claude codex jq psql ").Has(program)
}
