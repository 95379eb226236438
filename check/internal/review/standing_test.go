package review_test

import (
	"strings"
	"testing"
)

func TestAListThatGainedItsMemberIsFalseNoLonger(t *testing.T) {
	const list = "# Uploads\n\nThe steps of an upload are:\n\n- split\n"
	tr := newTrial(t, "-- CLAUDE.md --\n"+list+"-- upload.py --\nSTEPS = [split, resume]\n")
	tr.says(nil, falsehood(object{"quote": "- split", "line": 5, "end_line": 5, "replacement": "- split\n- resume", "evidence": []object{{"file": "upload.py", "quote": "split, resume"}}}))
	wantOutcome(t, tr.run(), "score 97, existing med proved confirmed edit")
	tr.Write("CLAUDE.md", list+"- resume, in the author's own words\n")
	wantOutcome(t, tr.savedOnly(), "score 100")
}

func TestAFindingStaysWithItsOwnCopyOfALine(t *testing.T) {
	const twins = "## api\n\nIt listens on port 8080.\n\n## web\n\nIt listens on port 8080.\n"
	onLine := func(line int) object {
		return falsehood(object{"quote": "port 8080", "line": line, "end_line": line, "replacement": "It listens on port 9090.", "evidence": []object{{"file": "api.py", "quote": "PORT = 9090"}}})
	}
	tr := newTrial(t, "-- CLAUDE.md --\n"+twins+"-- api.py --\nPORT = 9090\n")
	tr.says(nil, onLine(3))
	tr.wantFindings(tr.run(), "CLAUDE.md:3 stale project existing")
	tr.Write("CLAUDE.md", strings.Replace(twins, "8080", "9090", 1))
	tr.wantFindings(tr.savedOnly())

	tr = newTrial(t, "-- CLAUDE.md --\n"+twins+"-- api.py --\nPORT = 9090\n")
	tr.says(nil, onLine(3), onLine(7))
	wantOutcome(t, tr.run(), "score 97, existing med proved confirmed edit, existing med proved confirmed edit")
}

func TestALineThatWasClearedCanStillBreak(t *testing.T) {
	for _, verdict := range []string{"true", "minor"} {
		tr := newTrial(t, uploads+fiveAttempts)
		tr.says(object{"verdict": verdict}, falsehood(object{"evidence": []object{{"file": "upload.py", "quote": "def giveUp"}}}))
		tr.run()
		tr.Write("upload.py", "import os\nUPLOAD_ATTEMPTS = 5\n\ndef giveUp(upload):\n    pass\n")
		tr.says(nil, falsehood())
		wantOutcome(t, tr.run(), "score 97 failed, new med proved confirmed edit")
	}
}

func TestAnAuditsVerdictBlamesNoChange(t *testing.T) {
	tr := newTrial(t, uploads+fiveAttempts)
	tr.options.Base = ""
	tr.says(nil, falsehood())
	tr.run()
	tr.options.Base = "base"
	tr.says(object{"older": true})
	wantOutcome(t, tr.run(), "score 100, existing med proved confirmed edit")
	holds(t, tr.call("confirm").Prompt, "A change is under review")
}

func TestAPasswordInAnImportIsNeitherSentNorEvidence(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nLog in as described.\n@config.yml\n-- config.yml --\npassword: tulipgarden\n")
	tr.says(nil, falsehood(object{"quote": "Log in", "line": 1, "end_line": 1, "evidence": []object{{"file": "config.yml", "quote": "password: tulipgarden"}}}))
	wantOutcome(t, tr.run(), "score 100, existing low")
	holds(t, tr.call("CLAUDE.md").Prompt, "password: ", "!tulipgarden")
}

func TestLatin1KeepsItsFindingAndItsBytes(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nThe caf\xe9 gets three attempts.\n-- upload.py --\nUPLOAD_ATTEMPTS = 5\n")
	tr.says(nil, falsehood(object{"line": 1, "end_line": 1, "replacement": "The café gets five attempts."}))
	for range 2 {
		if found := claudes(tr.run()); len(found) != 1 || !found[0].Confirmed || len(found[0].Edits) > 0 {
			t.Errorf("got %+v", found)
		}
	}
	tr.wantCalls()
}
