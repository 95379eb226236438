package rules

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// excerptOf shortens a text for a message. It masks first, since half a credential would no longer be recognised.
func excerptOf(text string) string {
	const longest = 80
	short := display.Clip(strings.TrimRight(secret.Mask(text), ".:"), longest)
	if strings.Count(short, "`")%2 == 1 {
		short += "`"
	}
	return short
}

func inQuotes(text string) string { return `"` + excerptOf(text) + `"` }

// whereIs names a statement's place for a reader of another file, or of the same.
func whereIs(s *prose.Statement, from *load.Document) string {
	if s.Doc == from {
		return fmt.Sprintf("line %d", s.Line())
	}
	if from.IsMemory() && s.Doc.Bundle == from.Bundle && tree.IsAbs(s.Doc.Path) {
		return fmt.Sprintf("`%s:%d`", tree.Relative(s.Doc.Bundle, s.Doc.FoundAt()), s.Line())
	}
	if s.Doc.User {
		return fmt.Sprintf("line %d of your `%s`", s.Line(), path.Base(s.Doc.Path))
	}
	return fmt.Sprintf("`%s:%d`", s.Doc.Path, s.Line())
}

// reportStatement records a finding on a statement that cites another, if other is not nil.
func (p *Pass) reportStatement(s, other *prose.Statement, f finding.Finding) {
	if f.Ref == "" {
		f.Ref = excerptOf(s.Text())
	}
	if other != nil {
		f.Related = []finding.Place{{File: other.Doc.Path, Line: other.Line()}}
		if other.Doc.User != s.Doc.User {
			f.Scope = finding.ScopeCross
		}
	}
	p.ReportAt(s.Doc, s.Start, s.End, f)
}

func tokensBetween(doc *load.Document, start, end int) int {
	return textfile.Tokens(doc.Text.Source[start:end])
}

// filledLines returns the lines that are not blank, without the space around them.
func filledLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// deleteLines is the edit that removes the lines on which a stretch of source lies.
func deleteLines(doc *load.Document, start, end int) finding.Edit {
	from, to := prose.Lines(doc, start, end)
	return replace(doc, from, to, "")
}

// isInstruction is true of the standing files that someone wrote for this repository or for themselves.
func isInstruction(doc *load.Document) bool {
	return doc.IsStanding() && !doc.Shipped && doc.Type != load.Imported && !doc.IsMemory()
}
