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
	tr.Write("lease_test.py", "def test_lease_is_renewed_automatically(): pass\n")
	result := tr.run()
	tr.wantCalls("change")
	c := tr.call("change")
	holds(t, c.Prompt, "7?|- A berth lease is renewed automatically,\n8?|  until the ship leaves.\n9|- Cranes",
		"--- lease.py\n+++ lease.py\n@@ -1,5 +1,5 @@\n import clock\n \n def on_expiry(lease):\n-    renew_automatically(lease)\n+    evict(lease.ship)\n     return True\n",
		"edited notes.txt\n", "./: CLAUDE.md api/ lease.py notes.txt\n", "!Fire is hot", "!Handlers", "!lease_test")
	if copies := strings.Count(c.Prompt, "+++ lease.py"); copies != 1 {
		t.Errorf("the hunk is sent %d times", copies)
	}
	holds(t, c.flag("--agents"), "`replacement`", "UNCHECKED", "!Rubric for every file")
	holds(t, strings.Join(c.Args, "|"), "--restricted", "--tools|Read,Grep,Glob|")
	if result.Analysis.Scope != "2 lines at risk" || len(result.AtRisk) != 2 || !result.AtRisk[0].Cleared {
		t.Errorf("the scope is %q, and at risk are %+v", result.Analysis.Scope, result.AtRisk)
	}

	tr.run()
	tr.wantCalls()
	tr.Write("lease.py", "def on_expiry(lease):\n    warn(lease.ship)\n")
	tr.run()
	tr.wantCalls("change")
}

func TestALongFileIsCutToThePassageUnderItsHeadings(t *testing.T) {
	long := strings.Replace(leases, "Prefer short names.", strings.Repeat("Prefer short names.\n", 1000), 1)
	tr := newTrial(t, long+eviction)
	tr.run()
	holds(t, tr.call("change").Prompt, `path="CLAUDE.md" under="Harbour > Berths > Keep these in mind:"`, "3|## Berths", "Cranes", "!short names")
}

func TestEveryWrittenLineIsAskedAbout(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "Berth number %d takes small ships.\n", i)
	}
	tr := newTrial(t, leases+"-- api/CLAUDE.md --\n"+text.String())
	tr.run()
	tr.wantCalls("change", "change")
	if asked := strings.Count(tr.calls[0].Prompt+tr.calls[1].Prompt, "+|Berth number"); asked != 1000 {
		t.Errorf("%d lines were asked about", asked)
	}
}

func TestAFailedReviewClearsNoLine(t *testing.T) {
	tr := newTrial(t, leases+eviction+"-- api/CLAUDE.md --\nHandlers panic.\n")
	tr.replies["change"] = recorded("http-500")
	result := tr.run()
	tr.wantCalls("change")
	if wantStatus(t, result, "failed", "500"); result.Analysis.Scope != "2 lines at risk and 1 new line" || result.AtRisk[0].Cleared || !result.Passed {
		t.Errorf("got %+v, %+v", result.Analysis, result.AtRisk)
	}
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
	prompt := tr.call("change").Prompt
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
	holds(t, tr.call("change").Prompt, "+evict(lease, 'ghp_**", "!"+token, "!PRIVATE", "!scratch.py")
}
