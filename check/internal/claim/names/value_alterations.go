package names

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
)

// alteration is a line of code in which the change replaced one value and nothing else.
type alteration struct {
	file     *tree.FileDiff
	line     int
	old, new string
	// names are what the value belongs to.
	names  []string
	isPort bool
}

// valuePattern matches a number, a truth value, or a string of short words, which no key or token is.
var valuePattern = lazy.Regexp(`\b\d[\d_]*(?:\.\d+)*\b|\b(?i:true|false)\b|["'][A-Za-z]{2,16}(?:[._-]\w{1,10}){0,6}["']`)

// normal makes "1,500", "1_500" and "1500" equal, and "True" and "true".
func normal(value string) string {
	if value = strings.Trim(value, `"'`); vocab.IsDigit(value[0]) {
		return strings.ReplaceAll(strings.ReplaceAll(value, ",", ""), "_", "")
	}
	return strings.ToLower(value)
}

// mayQuote reports whether what a file holds may be printed and written into instructions, which a local or secret file's may not.
func mayQuote(w *claim.World, file string) bool {
	return w.Tree.Tracked(file) && !w.Tree.Ignored(file, false) && !secret.IsFile(file)
}

// alterationsOf files the change's alterations under their old values.
var alterationsOf = claim.Once(func(w *claim.World) map[string][]*alteration {
	// A larger hunk is a table of data, or a rewrite in which lines pair up by chance.
	const largestHunk, mostOfOneValue = 200, 50
	byOld, files := map[string][]*alteration{}, w.Change.Diff()
	for i := range files {
		file := &files[i]
		if !tree.IsCode(file.Path()) || tree.IsTest(file.Path()) || tree.IsSample(file.Path()) || !mayQuote(w, file.Path()) {
			continue
		}
		for _, hunk := range file.Hunks {
			if len(hunk.Removed) == 0 || len(hunk.Added) == 0 || len(hunk.Removed)+len(hunk.Added) > largestHunk {
				continue
			}
			for _, a := range alterationsIn(file, &hunk) {
				if old := normal(a.old); len(byOld[old]) < mostOfOneValue {
					byOld[old] = append(byOld[old], a)
				}
			}
		}
	}
	return byOld
})

// split returns a line of code without its values and its comment, and those values. A string that is followed by more of a call is a key.
func split(file, line string) (skeleton string, values []string) {
	const longest = 300
	if line = strings.TrimSpace(code.WithoutComment(file, line)); len(line) > longest {
		return "", nil
	}
	var kept strings.Builder
	done := 0
	for _, at := range valuePattern().FindAllStringIndex(line, -1) {
		isString := strings.ContainsAny(line[at[0]:at[0]+1], `"'`)
		if isString && strings.Trim(line[at[1]:], " ),;") != "" {
			continue
		}
		kept.WriteString(line[done:at[0]] + "\x00")
		values, done = append(values, line[at[0]:at[1]]), at[1]
	}
	return kept.String() + line[done:], values
}

func alterationsIn(file *tree.FileDiff, hunk *tree.Hunk) []*alteration {
	type added struct {
		line   int
		values []string
	}
	bySkeleton := map[string][]added{}
	for i, line := range hunk.Added {
		if skeleton, values := split(file.Path(), line); len(values) > 0 {
			bySkeleton[skeleton] = append(bySkeleton[skeleton], added{hunk.NewLine + i, values})
		}
	}
	var found []*alteration
	for i, line := range hunk.Removed {
		skeleton, values := split(file.Path(), line)
		if len(bySkeleton[skeleton]) != 1 {
			continue
		}
		now := bySkeleton[skeleton][0]
		// Read as a setting, a line hides whatever is named as a password.
		if text := file.New.Line(now.line); secret.MaskFile("line.ini", text) != text {
			continue
		}
		for n, old := range values {
			// A string such as "FOLLOW_UP" is a name in its own right, and no setting.
			if n < len(now.values) && !code.IsCompound(strings.Trim(old, `"'`)) && !slices.ContainsFunc(now.values, func(value string) bool { return normal(value) == normal(old) }) {
				names := ownersOf(file, hunk.OldLine+i, skeleton)
				found = append(found, &alteration{file, now.line, strings.Trim(old, `"'`), strings.Trim(now.values[n], `"'`), names, isPortIn(line, old)})
			}
		}
	}
	return found
}

// ownersOf returns the names on a value's line or, for a line such as "return 1200", on the few above it.
func ownersOf(file *tree.FileDiff, line int, text string) []string {
	const mostAbove = 2
	for above := 1; ; above++ {
		var names []string
		for _, word := range code.Words(text, "") {
			if code.IsCompound(word) || len(word) > 3 && code.IsShouted(word) && !vocab.IsDigit(word[0]) {
				names = append(names, word)
			}
		}
		hasOwnKey := above == 1 && strings.ContainsAny(text, ":=") && !strings.Contains(strings.ToLower(text), "default") && !strings.Contains(text, "value")
		if len(names) > 0 || hasOwnKey || above > mostAbove || line-above < 1 {
			return names
		}
		text = file.Old.Line(line - above)
	}
}

// isPortIn reports whether a line uses a number as a port.
func isPortIn(line, number string) bool {
	if len(number) < 4 || len(number) > 5 || strings.Trim(number, "0123456789") != "" {
		return false
	}
	for _, word := range code.Words(line, "") {
		if slices.ContainsFunc(vocab.SplitName(word), vocab.Words(" port ports listen expose ").Has) {
			return true
		}
	}
	return strings.Contains(line, ":"+number) || strings.Contains(line, number+":")
}
