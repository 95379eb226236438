package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check/finding"
)

// label marks the line of a file that holds some text.
type label struct {
	file, text string
	line       int
	// kinds are those under which a finding counts; a sound line has none.
	kinds []string
}

// labels are read from a case's header:
//
//	plant FILE KIND,KIND | TEXT   a fault that should be reported
//	also FILE KIND,KIND | TEXT    another place at which the fault above counts as found
//	sound FILE | TEXT             a line that must not be reported
type labels struct {
	plants [][]label
	sound  []label
}

func readLabels(archive *txtar.Archive) (labels, error) {
	var all labels
	for line := range strings.Lines(string(archive.Comment)) {
		head, text, _ := strings.Cut(strings.TrimSpace(line), " | ")
		words := append(strings.Fields(head), "", "", "")
		l := label{file: words[1], text: text, kinds: strings.Split(words[2], ",")}
		for _, file := range archive.Files {
			if before, after, found := strings.Cut(string(file.Data), text); strings.TrimPrefix(file.Name, basePrefix) == l.file && found && !strings.Contains(after, text) {
				l.line = strings.Count(before, "\n") + 1
			}
		}
		switch last := len(all.plants) - 1; {
		case l.line == 0:
			return all, fmt.Errorf("%q is not in %s exactly once", text, l.file)
		case words[0] == "plant":
			all.plants = append(all.plants, []label{l})
		case words[0] == "also" && last >= 0:
			all.plants[last] = append(all.plants[last], l)
		case words[0] == "sound":
			all.sound = append(all.sound, l)
		default:
			return all, fmt.Errorf("cannot read the label %q", line)
		}
	}
	return all, nil
}

// under reports whether a finding's quote covers the labelled line.
func (l label) under(f finding.Finding) bool {
	return f.File == l.file && f.Line <= l.line && l.line <= f.Line+strings.Count(f.Quote, "\n")
}

// tally is how a review did. Other findings are on unlabelled lines or of another kind, and may be right or wrong.
type tally struct {
	found, planted, flagged, sound, other int
	// details has a line for each miss, false alarm and other finding.
	details []string
}

func (all labels) score(findings []finding.Finding) tally {
	t := tally{planted: len(all.plants), sound: len(all.sound)}
	rest := slices.Clone(findings)
	take := func(matches func(finding.Finding) bool) bool {
		before := len(rest)
		rest = slices.DeleteFunc(rest, matches)
		return len(rest) < before
	}
	for _, places := range all.plants {
		if take(func(f finding.Finding) bool {
			return slices.ContainsFunc(places, func(l label) bool { return l.under(f) && slices.Contains(l.kinds, string(f.Kind)) })
		}) {
			t.found++
		} else {
			t.details = append(t.details, fmt.Sprintf("missed %s:%d %q", places[0].file, places[0].line, places[0].text))
		}
	}
	for _, l := range all.sound {
		if take(l.under) {
			t.flagged++
			t.details = append(t.details, fmt.Sprintf("false alarm %s:%d %q", l.file, l.line, l.text))
		}
	}
	for _, f := range rest {
		t.other++
		t.details = append(t.details, fmt.Sprintf("other %s:%d %s %q", f.File, f.Line, f.Kind, f.Title))
	}
	return t
}
