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

var contradiction = &Rule{
	ID: "contradiction", Kind: finding.Contradiction, Severity: finding.Med,
	Summary: "One instruction demands what another forbids.",
	Explanation: "Claude gets both and picks one. The two must name the same action in the same words, one after \"always\", \"must\" or \"use\" and the other after " +
		"\"never\" or \"do not\", in files that load on the same trigger. A nested CLAUDE.md or a rule with `paths` may make an exception to a wider file, " +
		"and so may a heading, a lead-in or an \"unless\". `--analyze` finds conflicts that are worded differently.\n\nDelete one, or say when each applies.",
	Example: "-- CLAUDE.md --\n- Always squash commits before merging.\n-- .claude/rules/git.md --\n- Never squash commits before merging.\n",
	Check: func(p *Pass) {
		var index prose.Index
		for _, s := range p.standing() {
			// Personal files exist to differ from the team's.
			reach := fmt.Sprint(s.Doc.User, isPersonal(s.Doc), prose.Reach(s.Doc))
			p.reportContradiction(&index, reach, s, "delete one, or say when each applies")
		}
	},
}

// reportContradiction compares a statement with the earlier ones of its reach in index, and adds it there.
func (p *Pass) reportContradiction(index *prose.Index, reach string, s *prose.Statement, advice string) {
	own, opposite := stances(s)
	if own == "" {
		return
	}
	if other := index.Alike(reach, opposite, s); other != nil {
		p.reportOpposite(s, other, own[1:], advice)
	}
	index.Add(reach, own, s)
}

func (p *Pass) reportOpposite(s, other *prose.Statement, action, advice string) {
	message := fmt.Sprintf("%s contradicts %s at %s", inQuotes(s.Text()), inQuotes(other.Text()), whereIs(other, s.Doc))
	p.reportStatement(s, other, finding.Finding{Subject: action, Message: message, Suggestion: advice})
}

// stances returns what a statement is filed under and what its contradiction would be, or nothing if it takes no clear stance.
func stances(s *prose.Statement) (own, opposite string) {
	stance, action := s.Action()
	switch {
	case stance == prose.Neutral || prose.PointsElsewhere(action):
		return "", ""
	case stance == prose.Demands:
		return "+" + action, "-" + action
	}
	return "-" + action, "+" + action
}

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
		for _, s := range p.standing() {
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

var overridesUserRule = &Rule{
	ID: "overrides-user-rule", Kind: finding.Override, Severity: finding.Med,
	Summary: "A project rule contradicts one of your own.",
	Explanation: "Checked only with `--user`. Claude Code sends your files and the project's one after the other; neither replaces the other, so Claude has to guess. " +
		"The two must name the same action in the same words, as for `contradiction`.\n\nAdd \"unless the project says otherwise\" to your rule, or change one of them.",
	Example: "-- ~/.claude/CLAUDE.md --\n- Always squash commits before merging.\n-- CLAUDE.md --\n- Never squash commits before merging.\n",
	Check: func(p *Pass) {
		p.againstUser(stances, func(s, own *prose.Statement) {
			_, action := s.Action()
			p.reportOpposite(s, own, action, "add \"unless the project says otherwise\" to your rule, or change one of them")
		})
	},
}

var shadowsUserRule = &Rule{
	ID: "shadows-user-rule", Kind: finding.Shadow, Severity: finding.Low,
	Summary: "A project rule repeats one of your own.",
	Explanation: "Checked only with `--user`. Claude gets the rule twice in this project. The words must be the same, as for `duplicate-rule`.\n\n" +
		"Keep the project's copy if teammates need it and yours if other projects do; `claudevet fix` deletes neither.",
	Example: "-- ~/.claude/CLAUDE.md --\n- Never push to the main branch.\n-- CLAUDE.md --\n- Never push to the main branch.\n",
	Check: func(p *Pass) {
		meanings := func(s *prose.Statement) (filed, sought string) {
			if !isRule(s) {
				return "", ""
			}
			return s.Meaning(), s.Meaning()
		}
		p.againstUser(meanings, func(s, own *prose.Statement) {
			p.reportStatement(s, own, finding.Finding{
				Message:    fmt.Sprintf("%s repeats %s", inQuotes(s.Text()), whereIs(own, s.Doc)),
				Suggestion: "keep this copy if teammates need it, and yours if other projects do", TokensSaved: tokensBetween(s.Doc, s.Start, s.End),
			})
		})
	},
}

// againstUser reports each project statement with the user's statement, loaded at launch, that is filed under the key it seeks.
func (p *Pass) againstUser(keys func(*prose.Statement) (filed, sought string), report func(project, user *prose.Statement)) {
	statements := p.standing()
	// The user's files load first.
	if len(statements) == 0 || !statements[0].Doc.User {
		return
	}
	var index prose.Index
	for _, s := range statements {
		switch filed, sought := keys(s); {
		case filed == "":
		case s.Doc.User:
			index.Add(prose.Reach(s.Doc), filed, s)
		default:
			if own := index.Implying("", sought, s); own != nil {
				report(s, own)
			}
		}
	}
}
