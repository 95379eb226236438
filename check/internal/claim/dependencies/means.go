package dependencies

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/inventory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// means reports whether a name is used for an item, rather than being a word that the item happens to be called.
func (f *finder) means(n *name, item inventory.Item, set setting) bool {
	text := f.TextAt(&n.Spot)
	switch {
	case item.Role == toolchain.Server:
		return true
	case item.Role == toolchain.Own:
		return f.meansOwnPackage(n, item, set)
	case item.Role != toolchain.Dependency:
		return false
	case strings.ContainsAny(text, "/.") && !isSpeltAs(text, item):
		return false // a file, or a method
	}
	switch set {
	case inImport:
		return item.IsOwnName(n.Subject)
	case inCommand:
		return f.isProgram(n) && strings.HasPrefix(inventory.Key(path.Base(item.Name)), n.Subject)
	case inSpan:
		if strings.HasPrefix(f.Doc.Text.Source[n.End:], " ") {
			return f.fillsSpan(n) && f.means(n, item, inCommand)
		}
		return isSpeltAs(text, item) && f.fillsSpan(n) && (!isOrdinary(text) || f.isCalledPackage(n) || f.isInStack(n))
	}
	return f.meansInProse(n, item)
}

// isSpeltAs reports whether a text is an item's name or the end of it, apart from case, "_" for "-" and a ".js".
func isSpeltAs(text string, item inventory.Item) bool {
	plain := func(name string) string {
		return strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".js")
	}
	full, written := plain(item.Name), plain(text)
	if strings.HasSuffix(text, ".js") && !vocab.IsUpper(text[0]) && text != item.Name {
		return false
	}
	return full == written || strings.HasSuffix(full, "/"+written) || strings.HasSuffix(full, ":"+written) || strings.HasPrefix(full, written+"/v")
}

func (f *finder) meansInProse(n *name, item inventory.Item) bool {
	text := f.TextAt(&n.Spot)
	isProperNoun := text != strings.ToLower(text)
	if isProperNoun && !isOrdinary(text) && item.IsOwnName(n.Subject) {
		return true
	}
	before, _ := f.Sentence(&n.Spot)
	followsUsing := prose.UsingCues.In(prose.PlainWords(before).Last(1))
	switch {
	case f.isCalledPackage(n):
		return isProperNoun || !isOrdinary(text) || prose.PlainWords(before).EndsWith("the") || f.isInStack(n)
	case isOrdinary(text):
		return isProperNoun && f.standsAlone(n) && (followsUsing || f.isInStack(n))
	case !item.IsOwnName(n.Subject) && text[1:] == strings.ToLower(text[1:]):
		// A part of a package's name may be any word of a title.
		return isProperNoun && f.standsAlone(n)
	}
	return isProperNoun || n.isSpelledOut || followsUsing || f.isInStack(n)
}

// meansOwnPackage asks for the very name: a project's packages are called after what they do, and so are folders and headings.
func (f *finder) meansOwnPackage(n *name, item inventory.Item, set setting) bool {
	text := f.TextAt(&n.Spot)
	isExact := text == item.Name || strings.ReplaceAll(text, "_", "-") == item.Name
	switch {
	case !isExact || set == inCommand: // a command's package is judged with the command
		return false
	case set == inProse:
		return strings.ContainsAny(text, "-_/.") && !isOrdinary(text)
	}
	return set == inImport || strings.ContainsAny(text, "-_/.") || f.isCalledPackage(n)
}

// isCalledPackage is true for "the rich library" and "Formatter: black".
func (f *finder) isCalledPackage(n *name) bool {
	before, after := f.Sentence(&n.Spot)
	isLabel := strings.HasSuffix(strings.TrimRight(before, "*` "), ":") || strings.HasSuffix(before, "`")
	return prose.PackageCues.In(prose.PlainWords(after).First(1)) || isLabel && prose.PackageCues.In(prose.PlainWords(before).Last(1))
}

// isInStack reports whether the name is an entry of a list of what the project is built on.
func (f *finder) isInStack(n *name) bool {
	before, _ := f.Sentence(&n.Spot)
	last := strings.TrimRight(before, "*`[ ")
	startsEntry := last == "" || strings.ContainsAny(last[len(last)-1:], ":|,+(") || strings.HasSuffix(last, "·")
	return startsEntry && (prose.StackCues.In(prose.PlainWords(before).First(2)) || prose.IsUnder(f.Doc.Markdown, n.Block, prose.StackCues))
}

// standsAlone is false for a word of a title or a label, as in "Rich Text" and "**Cache**: in memory".
func (f *finder) standsAlone(n *name) bool {
	before, after := f.Sentence(&n.Spot)
	isLabel := strings.Trim(before, "*| ") == "" && (strings.HasPrefix(strings.TrimLeft(after, "*"), ":") || strings.HasPrefix(before, "|"))
	continues := len(after) > 1 && after[0] == ' ' && vocab.IsUpper(after[1])
	return !isLabel && !continues
}

// fillsSpan is true for `zod`, `zod@4` and `biome check`, and false for `parse(zod)` and `zod: true`.
func (f *finder) fillsSpan(n *name) bool {
	before, after := f.Doc.Text.Source[:n.Start], f.Doc.Text.Source[n.End:]
	isQualifier := strings.HasPrefix(after, "::")
	return strings.HasSuffix(before, "`") && (after == "" || isQualifier || strings.ContainsAny(after[:1], "` @/>=[") && !strings.HasPrefix(after, " ="))
}

// launchers are followed by the program that they run. Those that fetch it need no manifest, and are not among them.
const launchers vocab.Words = " run exec npx bunx pnpm yarn bun -m && | $ "

// isProgram reports whether a word of a command line is the program that it runs.
func (f *finder) isProgram(n *name) bool {
	before, _ := f.Sentence(&n.Spot)
	words := strings.Fields(before[strings.LastIndexByte(before, '`')+1:])
	return !isOrdinary(f.TextAt(&n.Spot)) && (len(words) == 0 || launchers.Has(words[len(words)-1]))
}
