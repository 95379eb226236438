package review

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
)

// longestRepair is in lines. A model that rewrites more has stopped correcting a statement.
const longestRepair = 60

// narrowed returns the lines that a false statement stands on, and their replacement. Lines that the replacement leaves
// as they are do not belong to it, so the finding is the same however much context a model took along.
func narrowed(text *shownFile, quoted span, a *allegation) (span, *string) {
	given := span{a.Line, max(a.Line, a.EndLine)}
	fits := given.first >= 1 && given.last <= text.LineCount() && given.last-given.first < longestRepair
	if a.Replacement == nil || !fits || !given.holds(quoted.first) || !given.holds(quoted.last) {
		return quoted, nil
	}
	var lines []string
	if replacement := strings.TrimRight(strings.ReplaceAll(*a.Replacement, "\r\n", "\n"), "\n"); replacement != "" {
		lines = strings.Split(replacement, "\n")
		// Models trim what they return.
		if old := text.Line(given.first); indentation(lines[0]) == "" && len(lines) == 1 {
			lines[0] = indentation(old) + lines[0]
		}
	}
	for given.first < quoted.first && len(lines) > 0 && lines[0] == text.Line(given.first) {
		given.first, lines = given.first+1, lines[1:]
	}
	for given.last > quoted.last && len(lines) > 0 && lines[len(lines)-1] == text.Line(given.last) {
		given.last, lines = given.last-1, lines[:len(lines)-1]
	}
	return given, new(strings.Join(lines, "\n"))
}

func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

var (
	webHost = lazy.Regexp(`(?i)\b[a-z]+://[^\s/:)>\]"'` + "`" + `]+`)
	// hiddenOrRun opens what a person who reads the rendered file misses, or what Claude Code executes in a skill.
	hiddenOrRun = []string{"<!--", "!`", "```!"}
)

// editFor returns the edit that puts a replacement in the place of some lines, unless it could do harm.
func (s *Subject) editFor(doc *load.Document, at span, replacement string) (finding.Edit, error) {
	start, end := doc.Text.LineStart(at.first), doc.Text.LineStart(at.last+1)
	old := doc.Text.Source[start:end]
	if replacement != "" && strings.HasSuffix(old, "\n") {
		replacement += "\n"
	}
	edited := doc.Text.Source[:start] + replacement + doc.Text.Source[end:]
	adds := func(text string) bool { return strings.Count(replacement, text) > strings.Count(old, text) }
	isNewHost := func(host string) bool { return !strings.Contains(doc.Text.Source, host) }
	var err error
	switch {
	case replacement == old:
		err = errors.New("it changes nothing")
	case !utf8.ValidString(doc.Text.Source) && utf8.RuneCountInString(replacement) < len(replacement) || !utf8.ValidString(old):
		err = errors.New("the file is not UTF-8")
	case s.show(doc.Path).Source[start:end] != old || adds("****") || secret.Mask(edited)[start:start+len(replacement)] != replacement:
		err = errors.New("it would write a credential or its mask")
	case slices.ContainsFunc(load.ImportsIn(edited), func(name string) bool { return !slices.Contains(load.ImportsIn(doc.Text.Source), name) }):
		err = errors.New("it would add an import")
	case slices.ContainsFunc(hiddenOrRun, adds) || isHidden(replacement) && !isHidden(old):
		err = errors.New("it would add hidden text or a command that runs by itself")
	case slices.ContainsFunc(webHost().FindAllString(replacement, -1), isNewHost):
		err = errors.New("it would add an address on the web")
	case strings.Count(replacement, "\n") > longestRepair || len(old) > longestLine*(at.last-at.first+1):
		err = errors.New("it is too long")
	}
	return finding.Edit{Op: finding.Replace, File: doc.Path, Line: at.first, Column: 1, Old: old, New: replacement}, err
}

func isHidden(text string) bool {
	text = squeeze(text)
	return display.Visible(text) != text
}
