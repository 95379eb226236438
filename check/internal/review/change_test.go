package review_test

import "testing"

const baseFiles = `
-- base/CLAUDE.md --
The port is set in ` + "`src/server.go`" + `, and all code is in ` + "`src/`" + `.
An old rule.
-- base/api/CLAUDE.md --
Handlers return errors.
-- base/src/server.go --
const port = 8080
-- base/src/other.go --
package src
`

func TestChangeChoosesTheFiles(t *testing.T) {
	for name, c := range map[string]struct {
		head  string
		calls []string
		diff  string
	}{
		"other code":       {head: "-- src/other.go --\npackage changed\n"},
		"referenced file":  {"-- src/server.go --\nconst port = 9090\n", []string{"change"}, "-const port = 8080\n+const port = 9090"},
		"a rule's finding": {head: "-- src/server.go (deleted) --\n"},
		"instructions":     {"-- api/CLAUDE.md --\nHandlers panic.\n", []string{"change"}, "1+|Handlers panic."},
		"new instructions": {"-- web/CLAUDE.md --\nNew text.\n", []string{"change"}, "1+|New text."},
		"moved text":       {head: "-- api/CLAUDE.md (deleted) --\n-- .claude/rules/api.md --\n\nHandlers   return errors.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, baseFiles+c.head)
			if c.calls == nil {
				// With nothing to review, Claude Code need not be there.
				tr.options.Analysis.Claude = "./nowhere"
			}
			result := tr.run()
			if wantStatus(t, result, "complete", ""); result.Analysis.NothingReviewed != (c.calls == nil) {
				t.Errorf("got %+v", result.Analysis)
			}
			if c.calls != nil {
				holds(t, tr.call(c.calls[0]).Prompt, c.diff)
			}
			tr.wantCalls(c.calls...)
		})
	}
}

func TestAllIgnoresTheChange(t *testing.T) {
	tr := newTrial(t, baseFiles+"-- src/other.go --\npackage changed\n")
	tr.options.Analysis.All = true
	tr.run()
	tr.wantCalls("CLAUDE.md", "api/CLAUDE.md", "*")
}

func TestWhatIsNew(t *testing.T) {
	tr := newTrial(t, `
-- base/CLAUDE.md --
An old rule.
A rule that moves.
The port is 8080.
A rule in two
lines.
-- base/server.go --
const port = 8080
-- base/same.go --
-- CLAUDE.md --
A rule that moves.
A new rule.
An old rule.
The port is 8080.
A rule in two
edited lines.
-- server.go --
var port = freePort()
`)
	tr.options.Analysis.All = true
	tr.replies["CLAUDE.md"] = answer(0.01,
		alleged("quality", "A rule that moves.", "CLAUDE.md"), alleged("quality", "A new rule.", "CLAUDE.md"),
		alleged("quality", "An old rule.", "CLAUDE.md", "same.go", "./CLAUDE.md"), alleged("stale", "The port is 8080.", "CLAUDE.md", "server.go:1"),
		alleged("quality", "in two edited lines", "CLAUDE.md"))
	result := tr.run()
	tr.wantFindings(result, "CLAUDE.md:1 quality project existing", "CLAUDE.md:2 quality project new", "CLAUDE.md:3 quality project existing",
		"CLAUDE.md:4 stale project new", "CLAUDE.md:5 quality project new")
	if !result.Passed || *result.Score != 100 {
		t.Errorf("advisory findings left the score %d and passed %v", *result.Score, result.Passed)
	}
	tr.options.Analysis.Gate = new(true)
	if result = tr.run(); result.Passed || *result.Score != 87 {
		t.Errorf("gated findings left the score %d and passed %v", *result.Score, result.Passed)
	}
}

func TestMovedFileKeepsItsOldFaults(t *testing.T) {
	tr := newTrial(t, "-- base/a/CLAUDE.md --\nAn old rule.\n-- a (deleted) --\n-- b/CLAUDE.md --\nAn old rule.\n")
	tr.options.Analysis.All = true
	tr.replies["b/CLAUDE.md"] = answer(0.01, alleged("quality", "An old rule.", "b/CLAUDE.md"))
	tr.wantFindings(tr.run(), "b/CLAUDE.md:1 quality project existing")
}

func TestChangeCannotRaiseItsOwnBudget(t *testing.T) {
	tr := newTrial(t, "-- base/.claudevet.yml --\nbudget: 0.25\nmodel: Fable\n-- .claudevet.yml --\nbudget: 500\nmodel: opus\n-- CLAUDE.md --\nText.\n")
	tr.run()
	c := tr.call("change")
	equal(t, "budget and model", []string{c.flag("--max-budget-usd"), c.flag("--model")}, []string{"0.2", "fable"})
}
