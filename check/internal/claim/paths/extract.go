package paths

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// referencesIn returns the paths and links of a text, in its order.
var referencesIn = claim.Once(func(source *claim.Source) []*reference {
	e := &extractor{source: source.Text.Source}
	for piece, text := range source.Pieces() {
		e.piece = piece
		e.read(text)
	}
	return e.found
})

type extractor struct {
	source string
	piece  *claim.Piece
	found  []*reference
}

func (e *extractor) read(text string) {
	switch e.piece.Form {
	case claim.Prose:
		e.words(text, inProse)
	case claim.Listing:
		e.words(text, inListing)
	case claim.Code:
		e.words(text, inSource)
	case claim.Span:
		e.span(text)
	case claim.ListedPath:
		e.add(reference{place: inSpan}, text, e.piece.Start)
	case claim.Entry:
		e.add(reference{place: inDrawing, under: e.piece.Under}, text, e.piece.Start)
	case claim.Link:
		e.link(text)
	case claim.Command:
		e.arguments(e.piece.Uses.Files)
	}
}

func (e *extractor) add(r reference, word string, start int) {
	e.found = append(e.found, readPaths(r, word, start, e.piece.Block)...)
}

func (e *extractor) span(text string) {
	first, _, spaced := strings.Cut(text, " ")
	switch {
	case !spaced && strings.HasPrefix(text, "./") && strings.HasSuffix(text, ".sh"):
		e.add(reference{place: asProgram}, text, e.piece.Start)
	case !spaced:
		e.add(reference{place: inSpan}, strings.TrimRight(text, ":,"), e.piece.Start)
	case isPathWithSpaces(first, text):
		e.add(reference{place: inListing}, text, e.piece.Start)
	default:
		e.words(text, inListing)
	}
}

func isPathWithSpaces(firstWord, text string) bool {
	startsPath := strings.Contains(firstWord, "/") && !vocab.LooksLikeFile(firstWord)
	return startsPath && vocab.LooksLikeFile(text) && !strings.Contains(text, "/ ") && !strings.Contains(text, " /")
}

func (e *extractor) words(text string, at place) {
	for offset, word := range wordsIn(text) {
		skipped, word := trimWord(word)
		start := e.piece.Start + offset + skipped
		isCall := strings.HasPrefix(e.source[start+len(word):], "(") && !strings.Contains(word, "/")
		// Most only had the full stop of their sentence.
		isPlainWord := strings.TrimLeftFunc(word, unicode.IsLetter) == "" && !vocab.LooksLikeFile(word)
		if !isCall && !isPlainWord {
			e.add(reference{place: at}, word, start)
		}
	}
}

func (e *extractor) arguments(files []toolchain.File) {
	for _, file := range files {
		r := reference{place: asArgument, under: file.Dir, written: file.Role == toolchain.Written}
		if file.Role == toolchain.Run {
			r.place = asProgram
		}
		r.entered = strings.HasSuffix(strings.TrimRight(e.source[:file.Start], `"'`), "cd ")
		if file.Dir != shell.Elsewhere && !strings.Contains(file.Text, " ") {
			e.add(r, file.Text, file.Start)
		}
	}
}

func (e *extractor) link(written string) {
	target, _, _ := strings.Cut(written, "#")
	target, _, _ = strings.Cut(target, "?")
	r := reference{place: inLink, pathEnd: e.piece.Start + len(target)}
	target = strings.ReplaceAll(Unescape(target), `\`, "/")
	isAddress := strings.Contains(target, ":") || strings.HasPrefix(target, "www.")
	if !isAddress && r.setPath(target, e.piece.Start) && r.glob == "" && r.template == "" {
		e.found = append(e.found, r.at(e.piece.Start, e.piece.End, e.piece.Block))
	}
}

// Unescape undoes the percent signs in a link, where they are valid.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
