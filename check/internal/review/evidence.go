package review

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	mostEvidence = 8
	// longestQuote is in bytes. What a longer one adds is cut off, and the rest is still a quote.
	longestQuote = 1000
)

// errIdle marks evidence that may be true but shows nothing. Any other error is an untruth, which discredits the whole finding.
var errIdle = errors.New("it shows nothing")

// prove checks each piece of evidence against some lines of a document, and returns those that hold.
func (s *Subject) prove(doc *load.Document, lines string, given []finding.Evidence) ([]finding.Evidence, error) {
	var verified []finding.Evidence
	idle := errors.New("it has no evidence")
	for _, e := range given[:min(len(given), mostEvidence)] {
		// A file that is cited although it has gone stands for its own absence.
		if file := tree.Join(e.File); file != "" && s.Tree.Stat(file) == tree.Missing && (s.Change.removed(file) || e.Absent != "" && strings.Contains(lines, path.Base(file))) {
			e = finding.Evidence{File: ".", Absent: file}
		}
		checked, err := s.checkEvidence(doc, e)
		if err == nil && checked.Absent != "" && !sharesWord(checked.Absent, lines) && !s.Change.brought(doc, checked) {
			err = fmt.Errorf("the lines do not speak of `%s`, so %w", checked.Absent, errIdle)
		}
		switch {
		case errors.Is(err, errIdle):
			idle = err
		case err != nil:
			return nil, err
		case !slices.Contains(verified, checked):
			verified = append(verified, checked)
		}
	}
	if len(verified) == 0 {
		return nil, idle
	}
	if !slices.ContainsFunc(verified, func(e finding.Evidence) bool { return !s.isHearsay(doc, e) }) {
		return nil, errors.New("its only evidence is prose or a comment that this change wrote")
	}
	return verified, nil
}

// recheck returns saved evidence as it stands now, and nil if any of it no longer holds.
func (s *Subject) recheck(doc *load.Document, saved []finding.Evidence) (now []finding.Evidence) {
	for _, e := range saved {
		checked, err := s.checkEvidence(doc, e)
		if err != nil || (checked.Absent == "") != (e.Absent == "") {
			return nil
		}
		now = append(now, checked)
	}
	return now
}

func (s *Subject) checkEvidence(doc *load.Document, e finding.Evidence) (finding.Evidence, error) {
	file, kind := "", tree.Dir
	if e.File != "" {
		if !filepath.IsLocal(e.File) {
			return e, fmt.Errorf("`%s` lies outside the repository", e.File)
		}
		file, kind = s.Tree.Resolve(tree.Join(e.File))
	}
	name := strings.Trim(e.Absent, "` \n")
	switch {
	case kind != tree.Dir && (kind != tree.File || !copied(s.Tree, file)) || tree.IsAbs(file):
		return e, fmt.Errorf("`%s` is no tracked file of the repository", e.File)
	case kind == tree.File && s.show(file).Source == s.show(doc.Path).Source:
		return e, fmt.Errorf("`%s` is the instruction file itself, so %w", e.File, errIdle)
	case name == "":
		return s.checkQuote(file, e)
	case kind == tree.File:
		return s.checkAbsentFromFile(file, name)
	case e.File != "":
		return finding.Evidence{File: cmp.Or(file, "."), Absent: name}, cmp.Or(s.checkNoPath(name, file), s.checkInNoCode(name, file))
	}
	if elsewhere := s.Tree.Ending(strings.Trim(path.Clean(name), "/")); len(elsewhere) > 0 {
		return e, fmt.Errorf("`%s` exists", elsewhere[0])
	}
	return finding.Evidence{Absent: name}, cmp.Or(s.checkNoPath(name, ""), s.checkNoPath(name, doc.Home), s.checkInNoCode(name, ""))
}

func (s *Subject) checkQuote(file string, e finding.Evidence) (finding.Evidence, error) {
	text := s.show(file)
	at, ok := text.locate(e.Quote, e.Line)
	if !ok {
		// A line that the change removed is evidence too, as long as it is called by its name.
		if removed := (finding.Evidence{File: file, Absent: squeeze(e.Quote)}); text.Source != "" && s.Change.brought(nil, removed) {
			return s.checkAbsentFromFile(file, removed.Absent)
		}
		return e, fmt.Errorf("`%s` does not say `%s`", e.File, display.Clip(squeeze(e.Quote), titleLimit))
	}
	quote := strings.ToValidUTF8(text.Source[at.start:min(at.end, at.start+longestQuote)], "")
	return finding.Evidence{File: file, Line: at.first, Quote: quote}, nil
}

func (s *Subject) checkAbsentFromFile(file, name string) (finding.Evidence, error) {
	e := finding.Evidence{File: file, Absent: name}
	switch text := s.show(file).Source; {
	case text == "" || secret.Mask(name) != name:
		return e, fmt.Errorf("`%s` cannot be searched for that, so %w", file, errIdle)
	case holdsInCode(file, text, name):
		return e, fmt.Errorf("`%s` does hold `%s`", file, name)
	}
	return e, nil
}

// checkNoPath takes a path that git ignores for present, since a build or a setup step may make it.
func (s *Subject) checkNoPath(name, dir string) error {
	p := tree.Join(dir, name)
	if !filepath.IsLocal(p) {
		if tree.Within(p, "..") || vocab.LooksLikeFile(name) {
			return fmt.Errorf("`%s` lies outside the repository", name)
		}
		return nil
	}
	if _, kind := s.Tree.Resolve(p); kind != tree.Missing {
		return fmt.Errorf("`%s` exists", p)
	}
	if isPathShaped(name) && s.Tree.Ignored(p, strings.HasSuffix(name, "/")) {
		return fmt.Errorf("git ignores `%s`, so %w", p, errIdle)
	}
	return nil
}

func isPathShaped(name string) bool {
	return !strings.ContainsFunc(name, unicode.IsSpace) && (strings.HasSuffix(name, "/") || vocab.LooksLikeFile(name))
}

// checkInNoCode leaves a path alone: code that still names one does not make it exist.
func (s *Subject) checkInNoCode(name, dir string) error {
	p := tree.Join(dir, name)
	if liesInFolder := strings.Contains(name, "/") && filepath.IsLocal(name) && s.Tree.Stat(tree.Parent(p)) == tree.Dir; liesInFolder || isPathShaped(name) || s.Change.removed(p) {
		return nil
	}
	holders, err := s.holdersOf(name)
	if err != nil {
		return fmt.Errorf("the code could not be searched: %w", err)
	}
	if i := slices.IndexFunc(holders, func(file string) bool { return tree.Within(file, dir) }); i >= 0 {
		return fmt.Errorf("`%s` does hold `%s`", holders[i], name)
	}
	return nil
}

func (s *Subject) holdersOf(name string) ([]string, error) {
	if holders, searched := s.holders[name]; searched {
		return holders, nil
	}
	var files, holders []string
	for file := range s.Tree.Files("") {
		if tree.IsOwnCode(file) {
			files = append(files, file)
		}
	}
	err := s.Tree.ReadEach(files, func(i int, content []byte) bool {
		if holdsInCode(files[i], textfile.Source(content), name) {
			holders = append(holders, files[i])
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if slices.Sort(holders); s.holders == nil {
		s.holders = map[string][]string{}
	}
	s.holders[name] = holders
	return holders, nil
}

// holdsInCode reports whether a text has a name outside comments, or some words however they are spaced.
func holdsInCode(file, text, name string) bool {
	if words := strings.Fields(name); len(words) > 1 {
		return strings.Contains(text, words[0]) && code.Holds(squeeze(text), squeeze(name))
	}
	for at := range code.Offsets(text, name) {
		if !tree.IsCode(file) || !inComment(file, text, at) {
			return true
		}
	}
	return false
}

func inComment(file, text string, at int) bool {
	start := strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return len(code.WithoutComment(file, line)) <= at-start
}

// isHearsay reports whether a quote is just the word of the change's author, who may have planted it for the reader.
func (s *Subject) isHearsay(doc *load.Document, e finding.Evidence) bool {
	if e.Absent != "" || !s.Change.brought(doc, e) {
		return false
	}
	text := s.show(e.File)
	at, _ := text.locate(e.Quote, e.Line)
	isCode := func(line int) bool { return strings.TrimSpace(code.WithoutComment(e.File, text.Line(line))) != "" }
	if at.first == at.last {
		return vocab.IsProse(e.File) || inComment(e.File, text.Source, at.start)
	}
	return vocab.IsProse(e.File) || !slices.ContainsFunc(linesOf(at.span), isCode)
}

func linesOf(s span) (lines []int) {
	for line := s.first; line <= s.last; line++ {
		lines = append(lines, line)
	}
	return lines
}

// sharesWord tells an absence that bears on some lines from one that is merely true, as any invented name's is.
func sharesWord(name, lines string) bool {
	const shortest = 3
	lines = strings.ToLower(lines)
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Contains(lines, strings.ToLower(name)) ||
		slices.ContainsFunc(words, func(word string) bool { return len(word) >= shortest && strings.Contains(lines, word) })
}
