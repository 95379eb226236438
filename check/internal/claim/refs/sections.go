package refs

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// This file judges a section that running text names, as in: the "Commit rules" section of CLAUDE.md.

type section struct {
	claim.Spot
	// key is the title as prose.Key gives it, and file the document that is said to have it.
	key, file string
}

type sectionMention = claim.Mention[*section]

// Sections is a title in quotes or bold. It is false only if the file had such a heading, since people also quote its sentences.
var Sections = &claim.Kind[*section]{
	Name: "section", Scope: claim.AboutRepository, Extract: sectionsOn, Resolve: resolveSection,
	Sought: func(m sectionMention) string { return fmt.Sprintf("a heading `%s` in `%s`", m.Text(), m.Claim.file) },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Dropped}, {UpTo: claim.RemovedEarlier, Own: prose.ToBeMade}},
}

var titlePattern = lazy.Regexp(`"([^"\n]+)"|“([^”\n]+)”|\*\*([^*\n]+)\*\*|「([^」\n]+)」|§ ?(\pL[^.,;:)\n]+)`)

func sectionsOn(on *claim.Page) []*section {
	var found []*section
	documents := map[*markdown.Block][]paths.Found{}
	for _, file := range paths.FoundOn(on) {
		if vocab.Extension(file.Path) == "md" {
			documents[file.Block] = append(documents[file.Block], file)
		}
	}
	for _, block := range on.Doc.Markdown.Blocks {
		text := on.Doc.Markdown.Of(block)
		maySendToSection := len(documents[block]) > 0 || strings.Contains(text, "section")
		if block.IsCode() || !maySendToSection || !vocab.HoldsAny(text, `"`, "“", "**", "「", "§") || !prose.SectionCues.In(prose.PlainWords(text)) {
			continue
		}
		for _, at := range titlePattern().FindAllStringSubmatchIndex(text, -1) {
			group := slices.DeleteFunc(at[2:], func(offset int) bool { return offset < 0 })
			const fewestBytes, mostCharacters = 4, 80
			if title := text[group[0]:group[1]]; len(title) < fewestBytes || utf8.RuneCountInString(title) > mostCharacters {
				continue
			}
			s := &section{Spot: claim.Spot{Start: block.Start + group[0], End: block.Start + group[1], Block: block, Tentative: true}, key: prose.Key(text[group[0]:group[1]])}
			if s.file = fileMeant(on, s, documents[block]); s.file != "" && s.key != "" {
				s.Subject, found = s.file+" § "+s.key, append(found, s)
			}
		}
	}
	return found
}

// fileMeant returns the nearest document that the sentence names, or the page itself for a plain "section". Else it returns "".
func fileMeant(on *claim.Page, s *section, documents []paths.Found) string {
	const farthest = 40
	file, least := "", farthest
	for _, document := range documents {
		if gap := max(document.Start-s.End, s.Start-document.End); gap >= 0 && gap < least {
			file, least = document.Path, gap
		}
	}
	switch before, after := on.Sentence(&s.Spot); {
	case file != "" && prose.SectionCues.In(prose.PlainWords(before+" "+after)):
		return file
	case len(documents) == 0 && (prose.PlainWords(after).First(1) == " section " || prose.PlainWords(before).EndsWith("section")):
		return on.Doc.Path
	}
	return ""
}

// titlesOf returns the words of a text's headings, and of the lines that open in bold, a line for each.
var titlesOf = claim.Once(func(text *claim.Text) string {
	var titles strings.Builder
	for line := range strings.Lines(text.Source) {
		if vocab.StartsWith(line, "#", "**") || strings.HasPrefix(strings.TrimLeft(line, "-*0123456789. "), "**") {
			titles.WriteString(" " + prose.Key(line) + " \n")
		}
	}
	return titles.String()
})

func resolveSection(m sectionMention) claim.Resolution {
	file := m.Claim.file
	has := func(text *claim.Text) bool { return strings.Contains(titlesOf(text), " "+m.Claim.key+" ") }
	switch now := m.FileText(file); {
	case has(now):
		return claim.Holds(file)
	case now.Source == "", strings.HasPrefix(now.Source, "@") || strings.Contains(now.Source, "\n@"):
		return claim.Unknown("the file cannot be read, or imports others that may have the section")
	}
	var lost *claim.Loss
	if m.Base != nil && has(m.Base.FileText(file)) {
		lost = m.NewLoss(file, nil)
	} else {
		lost = m.LossSince(m.LineWritten(&m.Claim.Spot), file, has)
	}
	if lost == nil {
		return claim.NoClaim()
	}
	return claim.Missing(lost.Fault(func() claim.Report {
		return claim.Report{
			Message:    fmt.Sprintf("the section `%s` of `%s` was removed or renamed %s", m.Text(), file, lost.Cause()),
			Suggestion: "name the section that has it now, or remove the reference",
		}
	}))
}
