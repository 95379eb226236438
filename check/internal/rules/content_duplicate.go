package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var duplicateRule = &Rule{
	ID: "duplicate-rule", Kind: finding.Duplicate, Severity: finding.Low,
	Summary: "The same instruction stands twice among files that load together.",
	Explanation: "Claude Code sends both copies, and one of them will be missed when the rule changes. The words must be the same, apart from case, markup and " +
		"\"never\" for \"do not\", and the other copy must be in context whenever this one is. The same sentence under headings that may restrict it " +
		"(\"Python\", \"In tests\"), in sibling folders, in numbered steps or in a skill stays quiet. All repeats between two files cost one point.\n\n" +
		"Delete the copy that is reported. `claudevet fix` offers that for a bullet that holds nothing else.",
	Example: "-- CLAUDE.md --\n- Never edit the generated client by hand.\n-- .claude/rules/style.md --\n- Sort imports by path.\n- Never edit the generated client by hand.\n",
	Check: func(p *Pass) {
		var index prose.Index
		var repeats []repeat
		statements := p.standing()
		for i := range statements {
			s := &statements[i]
			if !isRule(s) {
				continue
			}
			// A user's rule that a project repeats is another rule's finding.
			owner := ""
			if s.Doc.User {
				owner = "user"
			}
			if kept := earlierCopy(&index, owner, s); kept != nil {
				repeats = append(repeats, repeat{s, kept})
			} else if !isPersonal(s.Doc) || s.Doc.User {
				index.Add(owner+prose.Reach(s.Doc), s.Meaning(), s)
			}
		}
		p.reportRepeats(repeats, func(r repeat) bool {
			// Other tools read these files without the kept copy.
			return r.copy.Doc == r.kept.Doc || r.copy.Doc.Type != load.AgentsMD && r.copy.Doc.ImportedBy == nil && len(r.copy.Doc.Aliases) == 0
		})
	},
}

type repeat struct{ copy, kept *prose.Statement }

func earlierCopy(index *prose.Index, owner string, s *prose.Statement) *prose.Statement {
	for _, reach := range prose.Covering(s.Doc) {
		if kept := index.Implying(owner+reach, s.Meaning(), s); kept != nil {
			return kept
		}
	}
	// Within a file a heading is reason enough to repeat a rule; a "never" or "always" in two files is one rule wherever it is filed.
	for _, reach := range prose.Covering(s.Doc) {
		if kept := index.Any(owner+reach, s.Meaning()); kept != nil && kept.Doc != s.Doc && s.IsAbsolute() && !prose.PointsElsewhere(s.Key) {
			return kept
		}
	}
	return nil
}

// isRule is true of a directive that stands by itself: no fragment, lead-in or step of a procedure.
func isRule(s *prose.Statement) bool {
	const fewestWords, fewestIfAbsolute = 5, 3
	source := s.Doc.Text.Source
	if words := s.Words(); words < fewestIfAbsolute || !s.IsDirective() || words < fewestWords && (!s.IsAbsolute() || !s.Whole) || s.IsLeadIn() {
		return false
	}
	start, _ := prose.Lines(s.Doc, s.Block.Start, s.Block.Start)
	numbered := s.Block.Item && source[start] >= '0' && source[start] <= '9'
	return !numbered || s.IsAbsolute()
}

// isPersonal is true of a file that teammates do not have.
func isPersonal(doc *load.Document) bool {
	return doc.Type == load.LocalMD || tree.IsAbs(doc.Path) || doc.ImportedBy != nil && doc.ImportedBy.Type == load.LocalMD
}

// reportRepeats makes one finding of the repeats that a file has of one other. It deletes those that mayDelete allows, unless that empties their list.
func (p *Pass) reportRepeats(repeats []repeat, mayDelete func(repeat) bool) {
	type pair struct{ copy, kept *load.Document }
	var pairs []pair
	byPair := map[pair][]repeat{}
	for _, r := range repeats {
		key := pair{r.copy.Doc, r.kept.Doc}
		if byPair[key] = append(byPair[key], r); len(byPair[key]) == 1 {
			pairs = append(pairs, key)
		}
	}
	deletable := deletableRepeats(repeats, mayDelete)
	for _, key := range pairs {
		first, others := byPair[key][0], byPair[key][1:]
		f := finding.Finding{
			Ref: excerptOf(first.copy.Text()), Subject: key.kept.Path, Suggestion: "keep one copy",
			Message: fmt.Sprintf("%s is already at %s", inQuotes(first.copy.Text()), whereIs(first.kept, key.copy)),
			Related: []finding.Place{{File: key.kept.Path, Line: first.kept.Line()}},
		}
		if key.copy == key.kept {
			f.Subject = "itself"
		}
		if key.copy.User != key.kept.User {
			f.Scope = finding.ScopeCross
		}
		if len(others) > 0 {
			f.Message, f.Suggestion = fmt.Sprintf("%s, and this file repeats %d more from there", f.Message, len(others)), "keep one copy of each"
		}
		for i, r := range byPair[key] {
			if f.TokensSaved += tokensBetween(key.copy, r.copy.Start, r.copy.End); i > 0 {
				f.Related = append(f.Related, finding.Place{File: key.copy.Path, Line: r.copy.Line()})
			}
			if deletable[r.copy] {
				f.Edits = append(f.Edits, deleteLines(key.copy, r.copy.Block.Start, r.copy.Block.End))
			}
		}
		p.ReportAt(key.copy, first.copy.Start, first.copy.End, f)
	}
}

func deletableRepeats(repeats []repeat, mayDelete func(repeat) bool) map[*prose.Statement]bool {
	deletable := map[*prose.Statement]bool{}
	going := map[*markdown.Block]int{}
	sizes, measured := map[*markdown.Block]int{}, map[*load.Document]bool{}
	for _, r := range repeats {
		s := r.copy
		if s.Whole && s.Key == r.kept.Key && (r.kept.Condition() == "" || r.kept.Condition() == s.Condition()) &&
			s.Block.Parent == nil && prose.Detachable(s.Doc, s.Block) && mayDelete(r) && !slices.ContainsFunc(s.Block.Spans, isTag) {
			deletable[s] = true
			going[s.Block.Outer]++
		}
		if !measured[s.Doc] {
			measured[s.Doc] = true
			for _, b := range s.Doc.Markdown.Blocks {
				sizes[b.Outer]++
			}
		}
	}
	maps.DeleteFunc(deletable, func(s *prose.Statement, _ bool) bool { return going[s.Block.Outer] == sizes[s.Block.Outer] })
	return deletable
}

func isTag(span markdown.Span) bool { return span.Kind == markdown.Tag }
