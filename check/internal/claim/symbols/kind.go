// Package symbols judges the functions, types and environment variables that a text names.
package symbols

import (
	"fmt"
	"iter"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type mention = claim.Mention[*claim.Spot]

// Kind is an identifier in a code span.
var Kind = &claim.Kind[*claim.Spot]{
	Name: "symbol", Scope: claim.AboutRepository, Extract: extract, Resolve: resolve,
	Sought: func(m mention) string { return "`" + m.Claim.Subject + "` in the code" },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: claim.Doubts | prose.Dropped | prose.Quoted, Around: prose.Gone}},
}

func extract(on *claim.Page) []*claim.Spot {
	var found []*claim.Spot
	for _, piece := range on.Source.Pieces() {
		if offset, symbol := symbolIn(on.Source.Of(&piece)); piece.Form == claim.Span && symbol != "" {
			found = append(found, &claim.Spot{Start: piece.Start + offset, End: piece.Start + offset + len(symbol), Block: piece.Block, Subject: symbol})
		}
	}
	return found
}

func resolve(w *claim.World, mentions []mention) []claim.Resolution {
	removed, remaining := map[string]string{}, map[string]bool{}
	if w.Base != nil {
		removed = removedDefinitions(w, mentions)
	}
	if len(removed) > 0 {
		var files []string
		for file := range w.Tree.Files("") {
			if !vocab.IsProse(file) && !strings.HasSuffix(file, ".claudevet.yml") && vocab.Extension(file) != "sarif" {
				files = append(files, file)
			}
		}
		if w.Tree.ReadEach(files, func(_ int, content []byte) bool {
			for _, word := range identifiersIn(string(content)) {
				if removed[word] != "" {
					remaining[word] = true
				}
			}
			return true
		}) != nil {
			remaining = nil
		}
	}
	return claim.Each(func(m mention) claim.Resolution {
		name := m.Claim.Subject
		if removed[name] == "" || remaining == nil || remaining[name] || len(w.Tree.Named(name)) > 0 || !m.SaidAtBase(name) {
			return claim.NoClaim()
		}
		return claim.Missing(claim.Fault{Evidence: claim.RemovedByChange, Report: func() claim.Report {
			return claim.Report{Message: fmt.Sprintf("this change removed `%s` from `%s`, and no code names it any more", name, removed[name]), Suggestion: claim.Removal}
		}})
	})(w, mentions)
}

// removedDefinitions returns, for each symbol that a changed file defined and no longer holds, that file.
func removedDefinitions(w *claim.World, mentions []mention) map[string]string {
	wanted, removed := map[string]bool{}, map[string]string{}
	for _, m := range mentions {
		wanted[m.Claim.Subject] = true
	}
	for _, file := range w.Change.Diff() {
		if !vocab.IsSource(file.OldPath) || vocab.IsTest(file.OldPath) || vocab.InOutputFolder(file.OldPath) {
			continue
		}
		for line := range strings.Lines(file.Old.Source) {
			for start, symbol := range identifiersIn(line) {
				if wanted[symbol] && removed[symbol] == "" && isDefinition(line[:start], symbol, line[start+len(symbol):]) && !strings.Contains(file.New.Source, symbol) {
					removed[symbol] = file.OldPath
				}
			}
		}
	}
	return removed
}

// symbolIn returns the function, type or variable that a code span names, if its name is no ordinary word.
func symbolIn(text string) (offset int, symbol string) {
	name, _, isCall := strings.Cut(text, "(")
	name, _, _ = strings.Cut(name, "=")
	if strings.Contains(name, " ") || strings.Contains(name, "/") {
		return 0, ""
	}
	offset = strings.LastIndexAny(name, ".:#$") + 1
	if symbol = name[offset:]; len(symbol) < 6 || vocab.IsDigit(symbol[0]) || strings.IndexFunc(symbol, func(r rune) bool { return r > 127 || !vocab.IsWordByte(byte(r)) }) >= 0 {
		return 0, ""
	}
	if len(vocab.SplitName(symbol)) < 2 && (!isCall || len(symbol) < 10) {
		return 0, ""
	}
	return offset, symbol
}

func identifiersIn(line string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(line) + 1 {
			if i < len(line) && vocab.IsWordByte(line[i]) {
				continue
			}
			if i-start >= 6 && !yield(start, line[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

const definingWords vocab.Words = " func function def fn fun class struct enum interface trait type module object record protocol "

// isDefinition reports whether a line defines a symbol, or reads it from the environment. A mere use may be of a library's.
func isDefinition(before, symbol, after string) bool {
	fields := strings.Fields(before)
	if len(fields) == 0 || strings.ContainsAny(fields[0][:1], "#/*") || fields[0] == "import" || fields[0] == "use" {
		return false
	}
	switch last := fields[len(fields)-1]; {
	case symbol == strings.ToUpper(symbol) && strings.Contains(strings.ToLower(last), "env"):
		return true
	case last == "type" && !strings.Contains(after, "=") && len(fields) == 1 && before[0] <= ' ':
		return false // one line of an import list
	case definingWords.Has(last), fields[0] == "func" && strings.HasSuffix(before, ") ") && strings.HasPrefix(after, "("):
		return true
	case last == "const" || last == "static":
		return before[0] > ' ' && !strings.Contains(after, "require(")
	}
	return false
}
