package names

import (
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// dependency is a mention of a package. Its subject is its packages.Key.
type dependency struct {
	claim.Spot
	// kept is a declaration of it, and else lost one that is gone.
	kept, lost packages.Item
	// use is what would show that the project still uses a lost package.
	use sought
}

type dependencyReader struct {
	*claim.Page
	// inventories are today's, and then those in which a name that is gone is looked for.
	inventories []*packages.Inventory
	block       *markdown.Block
	found       []*dependency
}

var dependenciesOn = claim.Once(func(on *claim.Page) []*dependency {
	changed := packages.BeforeChange(on.World)
	// A skill's further files are mostly notes on a library, and history is too weak a witness against what may be written for any project.
	if !on.AboutRepository || on.Doc.Type == load.SkillFile || !on.IsProjectGuide() && changed.IsEmpty() {
		return nil
	}
	r := &dependencyReader{Page: on, inventories: []*packages.Inventory{packages.Now(on.World), changed}}
	if on.IsProjectGuide() {
		r.inventories = append(r.inventories, packages.Earlier(on.World))
	}
	for piece := range on.Source.Pieces(wordForms...) {
		r.block = piece.Block
		r.read(piece.Start, piece.End, piece.Form)
	}
	for _, r.block = range on.Doc.Markdown.Blocks {
		for _, span := range r.block.Spans {
			if span.Label {
				r.read(span.Start, span.End, claim.Prose)
			}
		}
	}
	slices.SortFunc(r.found, func(a, b *dependency) int { return a.Start - b.Start })
	return slices.CompactFunc(r.found, func(a, b *dependency) bool {
		isSameLine := !strings.Contains(on.Doc.Text.Source[min(a.Start, b.Start):max(a.Start, b.Start)], "\n")
		return a.Subject == b.Subject && a.lost == b.lost && isSameLine
	})
})

func (r *dependencyReader) read(from, to int, form claim.Form) {
	source, taken := r.Doc.Text.Source, from
	for offset, token := range code.Words(source[from:to], "-./") {
		start := from + offset
		if start > from && source[start-1] == '@' {
			start, token = start-1, "@"+token
		}
		if start < taken || vocab.IsDigit(token[0]) || start > from && strings.IndexByte("./-", source[start-1]) >= 0 {
			continue
		}
		for at, name := range namesAt(source[start:to], token, form != claim.Prose) {
			if start+at >= taken && r.take(start+at, name, form) {
				taken = start + at + len(name)
			}
		}
	}
}

// namesAt yields the offset and text of what may be a package's name in a text whose first token is given, the longest first.
func namesAt(text, token string, mayBeImport bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		isCapitalised := vocab.IsUpper(token[0])
		// "React Hook Form"
		const mostWords = 4
		ends := []int{len(token)}
		for end := len(token); isCapitalised && len(ends) < mostWords && end+1 < len(text) && text[end] == ' ' && vocab.IsUpper(text[end+1]); {
			for end++; end < len(text) && vocab.IsWordByte(text[end]); {
				end++
			}
			ends = slices.Insert(ends, 0, end)
		}
		// "Redis-backed", "Jest/Vitest" and a file of a package, as in `zod/v4`
		for end := len(token) - 1; end > 0; end-- {
			if token[end] == '/' && (isCapitalised || mayBeImport) || token[end] == '-' && isCapitalised && vocab.IsLower(token[end+1]) {
				ends = append(ends, end)
			}
		}
		for _, end := range ends {
			if !yield(0, text[:end]) {
				return
			}
		}
		if last := strings.LastIndexByte(token, '/') + 1; last > 0 && isCapitalised && vocab.IsUpper(token[last]) {
			yield(last, token[last:])
		}
	}
}

// take records a name if it is used as a package's. It reports whether any manifest knows the name.
func (r *dependencyReader) take(start int, text string, form claim.Form) bool {
	key := packages.Key(text)
	if !slices.ContainsFunc(r.inventories, func(inv *packages.Inventory) bool { return len(inv.Named(key)) > 0 }) {
		return false
	}
	d := &dependency{Spot: claim.Spot{Start: start, End: start + len(text), Block: r.block, Subject: key}}
	isServer := r.standsBesideMCP(d)
	// A full name with its punctuation can mean no product or service: `drizzle-kit` keeps "Drizzle" true, but not `drizzle-orm`.
	isSpelledOut := !vocab.IsUpper(text[0]) && strings.ContainsAny(text, "-_/")
	for age, inv := range r.inventories {
		items := slices.DeleteFunc(inv.Near(r.Page, key), func(item packages.Item) bool {
			// A package and a server of one name come and go apart.
			return (item.Role == toolchain.Server) != isServer || item.Role == toolchain.Pinned || isSpelledOut && !isServer && !item.IsOwnName(key)
		})
		// `jest` tells better of "Jest" than `@jest/globals` does.
		slices.SortStableFunc(items, func(a, b packages.Item) int { return len(a.Name) - len(b.Name) })
		i := slices.IndexFunc(items, func(item packages.Item) bool { return isServer || r.means(d, item, form) })
		switch {
		case age == 0 && i >= 0 && r.IsProjectGuide():
			d.kept = items[i]
		case age == 0 && len(items) > 0:
			return true
		case i < 0:
			continue
		default:
			if d.lost = items[i]; !isServer {
				d.use = r.useOf(d, isSpelledOut)
			}
		}
		r.found = append(r.found, d)
		break
	}
	return true
}

func (r *dependencyReader) useOf(d *dependency, isSpelledOut bool) sought {
	use := sought{text: r.TextAt(&d.Spot), shape: products}
	if isSpelledOut || isOrdinary(use.text) || d.lost.Role == toolchain.Own {
		use.shape = packageNames
	}
	// Where another part of the repository declares it, only this part's code counts. One of the two folders holds the other.
	if len(r.inventories[0].Named(d.Subject)) > 0 {
		use.folder = min(packages.Home(r.Page), d.lost.Folder)
	}
	return use
}

// standsBesideMCP is true for "the Charts MCP server", "the MCP server `charts`", and the items under a heading about MCP.
func (r *dependencyReader) standsBesideMCP(d *dependency) bool {
	if !slices.ContainsFunc(r.inventories, func(inv *packages.Inventory) bool { return inv.Has(d.Subject, toolchain.Server) }) {
		return false
	}
	before, after := r.Sentence(&d.Spot)
	near := prose.PlainWords(before).Last(2) + prose.PlainWords(r.TextAt(&d.Spot)) + prose.PlainWords(after).First(1)
	return prose.ServerCues.In(near) || r.LeadsItem(&d.Spot) && prose.IsUnder(r.Doc.Markdown, d.Block, prose.ServerCues)
}

// launchers are followed by the program that they run.
const launchers vocab.Words = " run exec npx bunx pnpm yarn bun -m && | $ "

// means reports whether a name is used for an item, rather than being a word that the item happens to be called.
func (r *dependencyReader) means(d *dependency, item packages.Item, form claim.Form) bool {
	text := r.TextAt(&d.Spot)
	before, after := r.Sentence(&d.Spot)
	inSpan := before[strings.LastIndexByte(before, '`')+1:]
	isCalledPackage := func() bool { return prose.PackageCues.In(prose.PlainWords(after).First(1)) }
	isPunctuated := strings.ContainsAny(text, "-_/.")
	goesOn := strings.HasPrefix(after, "/") && !strings.ContainsAny(text, "@.") && !vocab.IsUpper(text[0])
	isFileOrMember := strings.Contains(text, ".") && !vocab.IsUpper(text[0]) && !strings.Contains(item.Name, text)
	switch {
	case item.Role != toolchain.Own && item.Role != toolchain.Dependency:
		return false
	case form != claim.Prose && isImport(inSpan):
		return item.IsOwnName(d.Subject)
	case form == claim.Code, goesOn, isFileOrMember:
		return false
	case item.Role == toolchain.Own:
		// A project's packages are called after what they do, and so are its folders and headings. A command's is judged with the command.
		isExact := text == item.Name || strings.ReplaceAll(text, "_", "-") == item.Name
		return isExact && form != claim.Command && (isPunctuated && (form == claim.Span || !isOrdinary(text)) || isCalledPackage())
	case form == claim.Command && !strings.Contains(inSpan, "#"):
		lead := strings.Fields(inSpan)
		return !isOrdinary(text) && (len(lead) == 0 || launchers.Has(lead[len(lead)-1]))
	case form == claim.Span && (inSpan != "" || !item.IsOwnName(d.Subject) || after != "" && strings.ContainsAny(after[:1], "(:")):
		return false
	case isOrdinary(text):
		isEntry := packages.IsEntry(r.Page, &d.Spot) || form == claim.Span && r.LeadsItem(&d.Spot)
		return isCalledPackage() || isEntry && item.IsOwnName(d.Subject) && prose.IsUnder(r.Doc.Markdown, d.Block, prose.StackCues)
	case !item.IsOwnName(d.Subject):
		// A part of a package's name may be any word of a title.
		titleGoesOn := len(after) > 1 && after[0] == ' ' && vocab.IsUpper(after[1])
		return code.IsCompound(text) || text != strings.ToLower(text) && !titleGoesOn
	}
	return form == claim.Span || isPunctuated || text != strings.ToLower(text) || isCalledPackage() || packages.IsEntry(r.Page, &d.Spot)
}

// isOrdinary reports whether a name is made of nothing but everyday words. Two letters are often short for something else.
func isOrdinary(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '-' || r == '_' })
	return !slices.ContainsFunc(parts, func(word string) bool { return len(word) > 2 && !vocab.IsOrdinary(word) })
}

// isImport reports whether the start of a line of code brings in the package that follows.
func isImport(lead string) bool {
	lead = strings.TrimSpace(lead)
	quoted := strings.TrimRight(lead, `"'`)
	opensName := quoted != lead && (strings.HasSuffix(quoted, "from ") || strings.HasSuffix(quoted, "require(") || strings.HasSuffix(quoted, "import("))
	return opensName || vocab.Words(" import from use using require ").Has(strings.TrimSpace(quoted))
}
