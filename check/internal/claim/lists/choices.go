package lists

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// mostChoices is far more than anyone lists in instructions.
const mostChoices = 40

var (
	quotedWord = lazy.Regexp(`["']([A-Za-z][\w-]*)["']`)
	// choiceLine is a line that holds one choice: a string, perhaps with a name or a value, or a bare case of an enum.
	choiceLine = lazy.Regexp(`^\s*(?:\| ?|case )?(?:\w+(?: +\w+)? *= *)?(?:["']([A-Za-z][\w-]*)["'](?:: \w+)?|([A-Z]\w+))[,;]?\s*(?:(?://|#).*)?$`)
)

// grownChoices returns the enums, unions and lists of strings to which the change adds a choice.
func grownChoices(w *claim.World) (grown []*growth) {
	diffs := w.Change.Diff()
	for i := range diffs {
		file := &diffs[i]
		if file.OldPath == "" || !vocab.IsSource(file.NewPath) || tree.IsTest(file.NewPath) || tree.IsSample(file.NewPath) {
			continue
		}
		for _, hunk := range file.Hunks {
			for n := range min(len(hunk.Added), mostChoices) {
				if g := growthAt(file, hunk.NewLine+n); g != nil {
					grown = append(grown, g)
					break
				}
			}
		}
	}
	return grown
}

func growthAt(file *tree.FileDiff, line int) *growth {
	choices := choicesAround(file.New, line)
	if len(choices) <= fewestMembers || len(choices) > mostChoices {
		return nil
	}
	g := &growth{place: "the choices in `" + file.NewPath + "`", subject: file.NewPath + ":" + choices[0]}
	for _, choice := range choices {
		if code.Holds(file.Old.Source, choice) {
			g.members = append(g.members, choice)
		} else {
			g.added = append(g.added, choice)
		}
	}
	if len(g.added) == 0 || len(g.members) < fewestMembers {
		return nil
	}
	return g
}

// choicesAround returns the strings on a line or, if it holds one choice, those of the run of such lines that it is in.
func choicesAround(text *textfile.Text, line int) (choices []string) {
	const longestLine = 300
	choiceOn := func(n int) string {
		if n < 1 || n > text.LineCount() || len(text.Line(n)) > longestLine {
			return ""
		}
		if found := choiceLine().FindStringSubmatch(text.Line(n)); found != nil {
			return found[1] + found[2]
		}
		return ""
	}
	source := text.Line(line)
	if quotes := strings.Count(source, `"`) + strings.Count(source, "'"); quotes > 2*fewestMembers && len(source) <= longestLine {
		for _, found := range quotedWord().FindAllStringSubmatch(source, -1) {
			choices = append(choices, found[1])
		}
		return slices.Compact(choices)
	}
	if strings.ContainsAny(source, "({") || choiceOn(line) == "" {
		return nil
	}
	first := line
	for line-first <= mostChoices && choiceOn(first-1) != "" {
		first--
	}
	for n := first; len(choices) <= mostChoices && choiceOn(n) != ""; n++ {
		choices = append(choices, choiceOn(n))
	}
	return choices
}
