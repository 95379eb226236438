package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/prose"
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
			p.reportContradiction(&index, reach, &s, "delete one, or say when each applies")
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
		p.reportStatement(s, other, finding.Finding{
			Subject: own[1:], Suggestion: advice,
			Message: fmt.Sprintf("%s contradicts %s at %s", inQuotes(s.Text()), inQuotes(other.Text()), whereIs(other, s.Doc)),
		})
	}
	index.Add(reach, own, s)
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
