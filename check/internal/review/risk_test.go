package review_test

import (
	"fmt"
	"strings"
	"testing"
)

const leases = `
-- base/CLAUDE.md --
# Harbour

## Berths

Keep these in mind:

- A berth lease is renewed automatically,
  until the ship leaves.
- Cranes need a licence.

## Style

Prefer short names.
-- base/api/CLAUDE.md --
Handlers return errors.
-- base/lease.py --
import clock

def on_expiry(lease):
    renew_automatically(lease)
    return True
-- base/notes.txt --
Water is wet.
`

const eviction = `-- lease.py --
import clock

def on_expiry(lease):
    evict(lease.ship)
    return True
`

func TestOneRequestHoldsThePassageAndItsHunk(t *testing.T) {
	tr := newTrial(t, leases+eviction+"-- notes.txt --\nFire is hot.\n")
	tr.replies["risk"] = answer(0.01, alleged("stale", "renewed automatically", "CLAUDE.md"), alleged("quality", "until the ship leaves", "CLAUDE.md"),
		alleged("stale", "Prefer short names.", "CLAUDE.md"))
	result := tr.run()
	tr.wantCalls("risk")
	c := tr.call("risk")
	holds(t, c.Prompt, `path="CLAUDE.md" lines="7-8" under="Harbour > Berths > Keep these in mind:"`, "renewed automatically,\n  until the ship leaves.\n</",
		"--- lease.py\n+++ lease.py\n@@ -1,5 +1,5 @@\n import clock\n \n def on_expiry(lease):\n-    renew_automatically(lease)\n+    evict(lease.ship)\n     return True\n",
		"\nnotes.txt\n", "!Fire is hot", "!short names", "!Cranes", "!Handlers")
	holds(t, c.flag("--agents"), "corrected sentence", "UNCHECKED", "!Rubric for every file")
	holds(t, strings.Join(c.Args, "|"), "--restricted", "--tools|Read,Grep,Glob|")
	tr.wantFindings(result, "CLAUDE.md:7 stale project new", "CLAUDE.md:13 stale project existing")
	equal(t, "the scope and the evidence", []string{result.Analysis.Scope, claudes(result)[0].Related[0].File}, []string{"2 lines at risk", "lease.py"})
	if len(result.AtRisk) != 1 || result.AtRisk[0].Line != 8 {
		t.Errorf("still at risk are %+v", result.AtRisk)
	}

	tr.wantFindings(tr.run(), "CLAUDE.md:7 stale project new", "CLAUDE.md:13 stale project existing")
	tr.wantCalls()
	tr.wantFindings(tr.savedOnly(), "CLAUDE.md:7 stale project new", "CLAUDE.md:13 stale project existing")
	tr.Write("lease.py", "def on_expiry(lease):\n    warn(lease.ship)\n")
	tr.run()
	tr.wantCalls("risk")
}

func TestOnlyEditedFilesGetTheFullRubric(t *testing.T) {
	tr := newTrial(t, leases+eviction+"-- api/CLAUDE.md --\nHandlers panic.\n")
	tr.replies["risk"] = recorded("http-500")
	result := tr.run()
	tr.wantCalls("risk", "api/CLAUDE.md", "*")
	wantStatus(t, result, "partial", "the lines at risk were not reviewed")
	equal(t, "the scopes", []string{result.Analysis.Scope}, []string{"2 lines at risk and 1 edited file"})

	tr.options.Analysis.Only, tr.options.Analysis.Model = []string{"api"}, "opus"
	tr.run()
	tr.wantCalls("api/CLAUDE.md", "*")
}

func TestARepeatedQuoteIsPlacedOnTheLineAtRisk(t *testing.T) {
	tr := newTrial(t, "-- base/CLAUDE.md --\nA permit lasts a day.\n# Ports\nThe `berthLease` lasts a day.\n-- base/a.go --\nberthLease = day\n-- a.go --\nberthLease = week\n")
	tr.replies["risk"] = answer(0.01, alleged("stale", "lasts a day", "CLAUDE.md", "a.go"))
	tr.wantFindings(tr.run(), "CLAUDE.md:3 stale project new")
}

func TestALongHunkIsCutAroundTheTerm(t *testing.T) {
	var code strings.Builder
	for i := range 3000 {
		if fmt.Fprintf(&code, "step(%c)\n", 'a'+i%26); i == 2000 {
			code.WriteString("berth_lease.renew_automatically()\n")
		}
	}
	tr := newTrial(t, leases+"-- base/jobs.py --\n"+code.String()+"-- jobs.py (deleted) --\n")
	tr.run()
	prompt := tr.call("risk").Prompt
	if holds(t, prompt, "+++ (deleted)", "part of a longer hunk", "-berth_lease.renew_automatically()"); len(prompt) > 5000 {
		t.Errorf("the request has %d bytes", len(prompt))
	}
}

func TestHunksKeepSecretsBack(t *testing.T) {
	tr := newTrial(t, leases+"-- base/prod.env --\nBERTH_LEASE_RENEWED=PRIVATE\n-- prod.env --\nOTHER=PRIVATE\n")
	tr.Write("scratch.py", "berth_lease_renewed_automatically = 'PRIVATE'\n")
	if result := tr.run(); len(result.AtRisk) == 0 || !result.Analysis.NothingReviewed {
		t.Errorf("got %+v, %+v", result.AtRisk, result.Analysis)
	}
	tr.Write("lease.py", "evict(lease, '"+token+"')\n")
	tr.run()
	holds(t, tr.call("risk").Prompt, "+evict(lease, 'ghp_**", "!"+token, "!PRIVATE", "!scratch.py")
}
