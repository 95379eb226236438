package paths

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// rewrite says how to name target in the style of a reference that starts from a folder.
func (m *mention) rewrite(from, target string) (suggestion string, fixes []claim.Fix) {
	doc := m.page.Doc
	startsElsewhere := !m.rooted && from != doc.Home && from != doc.Bundle
	if m.place == inLink && (m.dotted || startsElsewhere) {
		from = tree.Parent(doc.Path)
	}
	name := m.inOwnStyle(m.wayTo(from, target), target)
	written, canBeWritten := m.quoted(name)
	if !canBeWritten || m.needsJudgement(from, target, name) {
		return fmt.Sprintf("refer to `%s`", target), nil
	}
	return fmt.Sprintf("write `%s`", written), append(m.labelFixes(name, target), m.aligned(claim.Fix{Start: m.Start, End: m.pathEnd, Text: written}))
}

func (m *mention) wayTo(from, target string) string {
	mustBeRelative := m.place == inLink || strings.HasPrefix(m.name, "../") || m.bundled || m.under != "" && m.place != inDrawing
	switch {
	case m.place == inLink && m.rooted:
		return target
	case mustBeRelative:
		return tree.Relative(from, target)
	case tree.Within(target, from) && from != target:
		return strings.TrimPrefix(target[len(from):], "/")
	}
	return cmp.Or(m.renamedInPlace(target), target)
}

// renamedInPlace returns the reference with only its last name changed, where the folders that it spells moved along; else "".
func (m *mention) renamedInPlace(target string) string {
	name := tree.Join(tree.Parent(m.name), path.Base(target))
	if name == m.name || !tree.EndsWith(target, name) || len(m.page.Tree.Ending(name)) > 1 {
		return ""
	}
	return name
}

// leavesItsPackage reports whether a path that starts in some package can be mended only by one from the root, unlike its neighbours.
func (m *mention) leavesItsPackage(from, target string) bool {
	return m.place != inLink && m.isSpecific() && from != "" && m.wayTo(from, target) == target
}

// inOwnStyle gives a path the slashes, dots and escapes that the reference has.
func (m *mention) inOwnStyle(name, target string) string {
	old := m.pathText()
	wouldBeSoughtOnPath := m.place == asProgram && strings.Contains(old, "/") && !strings.Contains(name, "/")
	switch {
	case m.rooted:
		name = "/" + name
	case strings.HasPrefix(old, "./") && !strings.HasPrefix(name, "../"), wouldBeSoughtOnPath:
		name = "./" + name
	}
	if strings.HasSuffix(old, "/") || m.wasSplitInto(target) {
		name += "/"
	}
	switch {
	case m.place == inLink:
		return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(name)
	case strings.Contains(old, `\`):
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}

// quoted returns a name as it has to be written in the reference's place, and false if it cannot be.
func (m *mention) quoted(name string) (string, bool) {
	isSpecial := func(r rune) bool { return strings.ContainsRune(" \t\"'$&;<>()[]{}*?!#~", r) }
	switch {
	case strings.ContainsAny(name, "`\n|"):
		return "", false
	case m.place == inSpan, m.place == inLink, !strings.ContainsFunc(name, isSpecial):
		return name, true
	case m.place == inProse, m.place == inDrawing:
		return name, !strings.Contains(name, " ")
	}
	// Only a whole word of a command is safe to quote. Other code has rules of its own.
	source := m.page.Doc.Text.Source
	startsWord := m.Start == 0 || strings.ContainsAny(source[m.Start-1:m.Start], " \n`")
	endsWord := m.pathEnd == len(source) || strings.ContainsAny(source[m.pathEnd:m.pathEnd+1], " \n`")
	word, err := syntax.Quote(name, syntax.LangPOSIX)
	return word, err == nil && startsWord && endsWord && (m.place == asProgram || m.place == asArgument)
}

func (m *mention) wasSplitInto(target string) bool {
	return !m.isFolder && path.Ext(m.name) != "" && path.Ext(target) == "" && m.page.Tree.Stat(target) == tree.Dir
}

// needsJudgement reports whether putting a name in the reference's place might leave the text wrong.
func (m *mention) needsJudgement(from, target, name string) bool {
	changesDepth := !tree.Within(target, from) || strings.Count(name, "/") != strings.Count(m.pathText(), "/")
	reshapesDrawing := m.place == inDrawing && m.under != "" && changesDepth
	needsOneFile := m.wasSplitInto(target) && (m.End > m.pathEnd || m.place == asProgram)
	isListedAlready := m.leadsItem() && m.alsoNames(target, func(b *markdown.Block) bool { return b.Outer == m.Block.Outer })
	return m.braced || reshapesDrawing || needsOneFile || isListedAlready
}

// aligned keeps the column of a remark that follows an entry of a drawing.
func (m *mention) aligned(fix claim.Fix) claim.Fix {
	rest := m.page.Doc.Text.Source[fix.End:]
	if gap := len(rest) - len(strings.TrimLeft(rest, " ")); m.place == inDrawing && gap > 1 {
		fix.End += gap
		fix.Text += strings.Repeat(" ", max(1, fix.End-fix.Start-len(fix.Text)))
	}
	return fix
}

// labelFixes keeps a link's label in step where it repeats the path.
func (m *mention) labelFixes(name, target string) []claim.Fix {
	if m.place != inLink {
		return nil
	}
	var label markdown.Span
	for _, span := range m.Block.Spans {
		if span.Start >= m.Start {
			break
		}
		label = span
	}
	relabel := func(text string) []claim.Fix { return []claim.Fix{{Start: label.Start, End: label.End, Text: text}} }
	switch text := m.page.Doc.Markdown.In(label); {
	case !label.Label:
	case text == m.pathText():
		return relabel(name)
	case text == path.Base(m.name) && text != path.Base(target):
		return relabel(path.Base(target))
	case text == withoutDots(m.name) && strings.Contains(text, "/") && text != target:
		return relabel(target)
	}
	return nil
}
