package names

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// symbol is a name that the code may have.
type symbol struct {
	claim.Spot
	sought
	form claim.Form
	uses *toolchain.Uses
	// program is the first word of the command line that it stands in, where only the project's own program makes it a claim.
	program string
}

// symbolsOn returns the names of a page. Running text and samples are left out where nothing can be false.
var symbolsOn = claim.Once(func(on *claim.Page) []*symbol {
	all := slices.Clone(symbolsIn(on))
	if on.Base != nil && len(removedWords(on.World)) > 0 {
		all = append(all, extractSymbols(on.Source, removedWords(on.World), wordForms)...)
		slices.SortStableFunc(all, func(a, b *symbol) int { return a.Start - b.Start })
	}
	return slices.DeleteFunc(all, func(s *symbol) bool {
		return s.Tentative && !hasPast(on.World) || s.program != "" && !isOwnProgram(on.World, s.program)
	})
})

// symbolsIn returns the names that are told by their shape. Without a past, only those that are set apart can be claims.
func symbolsIn(on *claim.Page) []*symbol {
	if hasPast(on.World) {
		return allSymbols(on.Source)
	}
	return symbolsSetApart(on.Source)
}

var (
	allSymbols      = claim.Once(func(source *claim.Source) []*symbol { return extractSymbols(source, nil, wordForms) })
	symbolsSetApart = claim.Once(func(source *claim.Source) []*symbol { return extractSymbols(source, nil, formsSetApart) })

	// wordForms leave out the forms that hold nothing but a path.
	wordForms     = []claim.Form{claim.Prose, claim.Span, claim.Command, claim.Listing, claim.Code, claim.Remark}
	formsSetApart = []claim.Form{claim.Span, claim.Remark}
)

// removedWords holds, in lower case, the words of the lines that the change took out of the code.
var removedWords = claim.Once(func(w *claim.World) map[string]bool {
	removed := map[string]bool{}
	for _, file := range w.Change.Diff() {
		if !tree.IsCode(file.Path()) {
			continue
		}
		for _, hunk := range file.Hunks {
			for _, word := range code.Words(strings.ToLower(strings.Join(hunk.Removed, "\n")), "") {
				removed[word] = true
			}
		}
	}
	return removed
})

// isOwnProgram reports whether a file, a folder or one of the project's packages has a program's name.
func isOwnProgram(w *claim.World, program string) bool {
	return len(w.Tree.Named(program)) > 0 || packages.Now(w).Has(packages.Key(program), toolchain.Own)
}

type symbolReader struct {
	// removed is nil for the names that are told by their shape. Any other text is a name only if the change removed its words.
	removed map[string]bool
	piece   *claim.Piece
	found   []*symbol
}

func extractSymbols(source *claim.Source, removed map[string]bool, forms []claim.Form) []*symbol {
	r := &symbolReader{removed: removed}
	for piece, text := range source.Pieces(forms...) {
		switch r.piece = piece; {
		case piece.Form == claim.Span && r.span(text):
			continue
		case piece.Form == claim.Span, piece.Form == claim.Command:
			r.commandLine(text)
		case piece.Form == claim.Prose && removed != nil:
			r.labels(text)
		}
		r.identifiers(text)
	}
	return r.found
}

func (r *symbolReader) add(offset int, written string, of *shape, program string) {
	if of.isLoose() != (r.removed != nil) || of.isLoose() && !r.wasRemoved(written) {
		return
	}
	start := r.piece.Start + offset
	// Only an identifier in a code span is plainly a claim.
	isPlain := r.piece.Form == claim.Span && of == identifiers
	r.found = append(r.found, &symbol{
		Spot:   claim.Spot{Start: start, End: start + len(written), Block: r.piece.Block, Subject: written, Tentative: !isPlain},
		sought: sought{text: strings.TrimPrefix(written, "--"), shape: of}, form: r.piece.Form, uses: r.piece.Uses, program: program,
	})
}

func (r *symbolReader) wasRemoved(text string) (isTelling bool) {
	const shortest = 4
	for _, word := range code.Words(strings.ToLower(text), "") {
		if !r.removed[word] {
			return false
		}
		isTelling = isTelling || len(word) >= shortest
	}
	return isTelling
}

// identifiers adds ports, and the names that cannot be ordinary words, apart from the parts of paths, addresses and patterns.
func (r *symbolReader) identifiers(text string) {
	for start, word := range code.Words(text, "") {
		if start > 0 && text[start-1] == ':' && isPortIn(":"+word, word) {
			r.add(start, word, ports, "")
		}
		if r.removed != nil || !code.IsCompound(word) || strings.HasSuffix(word, "_") || strings.HasPrefix(word, toolPrefix) {
			continue
		}
		const reach = 120
		before, after := text[max(0, start-reach):start], text[start+len(word):min(len(text), start+len(word)+reach)]
		before = before[strings.LastIndexAny(before, " \t\n(,\"'`<=")+1:]
		if end := strings.IndexAny(after, " \t\n(),\"'`>=:;"); end >= 0 {
			after = after[:end]
		}
		inPath := strings.Contains(before+after, "/") || vocab.LooksLikeFile(word+strings.TrimRight(after, "."))
		isPart := strings.HasSuffix(before, "-") || strings.HasSuffix(before, "*") && r.piece.Form == claim.Span || strings.HasPrefix(after, "-") || strings.HasPrefix(after, "{")
		if !inPath && !isPart {
			r.add(start, word, identifiers, "")
		}
	}
}

// span adds what only a code span of its own marks as a name, and reports whether that is all of it.
func (r *symbolReader) span(text string) bool {
	method, route, _ := strings.Cut(text, " /")
	called, _, isCall := strings.Cut(text, "(")
	last := called[strings.LastIndexAny(called, ".:#")+1:]
	isRoute := text[0] == '/' && strings.Count(text, "/") > 1
	switch {
	case vocab.LooksLikeFile(text):
	case route != "" && code.IsShouted(method) && isOneWord(method, ""):
		r.add(len(method)+1, "/"+route, phrases, "")
	case isOneWord(text, "-") && strings.Contains(text, "-") && vocab.IsLetter(text[0]):
		r.add(0, text, keys, "")
		return true
	case isOneWord(last, "") && !code.IsCompound(last) && (isCall || last == text):
		r.add(len(called)-len(last), last, words, "")
	case !code.IsCompound(last) && text[0] != '-' && (isRoute || !strings.Contains(text, "/")):
		r.add(0, text, phrases, "")
	}
	return false
}

// labels adds what running text sets in quotation marks.
func (r *symbolReader) labels(text string) {
	at := 0
	for i, part := range strings.Split(text, `"`) {
		if isQuoted := i%2 == 1 && at+len(part) < len(text); isQuoted && strings.Contains(part, " ") && vocab.IsUpper(part[0]) {
			r.add(at, part, phrases, "")
		}
		at += len(part) + 1
	}
}

// commandLine adds the long flags and the subcommands of a program that may be the project's own.
func (r *symbolReader) commandLine(text string) {
	text, _, _ = strings.Cut(text, " #")
	program, _, _ := strings.Cut(text, " ")
	takesSubcommands := isOneWord(program, "-") && vocab.IsLower(program[0]) && !toolchain.IsProgram(program)
	if uses := r.piece.Uses; strings.HasPrefix(program, "--") || !takesSubcommands && uses != nil && len(uses.Tasks)+len(uses.Modules)+len(uses.Scripts) > 0 {
		program = "" // a flag may stand alone, and a runner passes its flags on
	} else if !takesSubcommands {
		return
	}
	const deepestSubcommand = 2
	offset, previous := 0, 0
	for i, word := range strings.Fields(text) {
		offset += strings.Index(text[offset:], word)
		flag, _, _ := strings.Cut(word, "=")
		takesSubcommands = takesSubcommands && (i == 0 || i <= deepestSubcommand && isOneWord(word, "-") && vocab.IsLower(word[0]) && len(word) > 2)
		switch {
		case word == "|" || word == "&&" || word == "||" || word == ";":
			return
		case len(flag) > len("--no") && strings.HasPrefix(flag, "--") && isOneWord(flag[2:], "-"):
			r.add(offset, flag, flags, program)
		case i > 0 && takesSubcommands:
			r.add(offset, word, subcommands, program)
			if i == deepestSubcommand {
				r.add(previous, text[previous:offset+len(word)], phrases, program)
			}
		}
		previous, offset = offset, offset+len(word)
	}
}

func isOneWord(text, joiners string) bool {
	for _, word := range code.Words(text, joiners) {
		return word == text
	}
	return false
}
