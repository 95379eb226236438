package fix

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/edit"
)

// toy is a check whose rules come with the test: a line that is a key of edits is a finding, with those edits.
type toy struct {
	root   string
	files  map[string]string
	edits  map[string]func(f *finding.Finding)
	checks int
}

func (c *toy) run(_ context.Context, options check.Options) (*check.Result, error) {
	c.checks++
	files := maps.Clone(c.files)
	for path, content := range options.Overlay {
		if files[path] = string(content); content == nil {
			delete(files, path)
		}
	}
	result := &check.Result{Root: c.root}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		result.Files = append(result.Files, check.File{Path: path, Raw: []byte(files[path])})
		for i, line := range strings.Split(files[path], "\n") {
			word, _, _ := strings.Cut(line, " ")
			if attach, faulty := c.edits[word]; faulty {
				f := finding.Finding{Rule: word, File: path, Line: i + 1, Subject: line, Message: line, Fingerprint: toyFingerprint(path, line), SureFix: true}
				if attach != nil {
					attach(&f)
				}
				if !slices.ContainsFunc(f.Related, func(p finding.Place) bool { return files[p.File] == "" }) {
					result.Findings = append(result.Findings, f)
				}
			}
		}
	}
	return result, nil
}

func toyFingerprint(path, line string) string { return hex.EncodeToString([]byte(path + line)) }

func becomes(text string, further ...finding.Edit) func(*finding.Finding) {
	return func(f *finding.Finding) {
		f.Edits = append([]finding.Edit{{Op: finding.Replace, File: f.File, Line: f.Line, Old: f.Subject, New: text}}, further...)
	}
}

func (c *toy) plan(t *testing.T, ask func(Fix, []edit.Change, int) (Answer, error)) *Plan {
	t.Helper()
	return c.planWith(t, Planner{Check: c.run, Ask: ask})
}

func (c *toy) planNamed(t *testing.T, fingerprints ...string) *Plan {
	t.Helper()
	return c.planWith(t, Planner{Check: c.run, Named: fingerprints})
}

func (c *toy) planWith(t *testing.T, planner Planner) *Plan {
	t.Helper()
	if c.root == "" {
		c.root = t.TempDir()
	}
	plan, err := planner.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// wantPlan compares with a line for each group of changes and each held fix.
func wantPlan(t *testing.T, plan *Plan, want ...string) {
	t.Helper()
	var got []string
	for _, group := range plan.Groups() {
		var changes []string
		for _, c := range group {
			changes = append(changes, fmt.Sprintf("%s>%s=%s", c.From, c.To, strings.ReplaceAll(string(c.After), "\n", ",")))
		}
		got = append(got, strings.Join(changes, " "))
	}
	for _, held := range plan.Held {
		got = append(got, held.Fix[0].Message+": "+held.Reason)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAFixThatDoesHarmOrNothingIsHeld(t *testing.T) {
	c := &toy{files: map[string]string{"a": "typo 1\nharmful\nidle\ntypo 2\noutdated\nspreads\nbad\n"}, edits: map[string]func(*finding.Finding){
		"typo": becomes("ok"), "harmful": becomes("bad news"), "idle": becomes("idle\nmore"), "spreads": becomes("bad"), "bad": nil,
		"outdated": becomes("", finding.Edit{Op: finding.Append, File: "other", New: "x"}),
	}}
	wantPlan(t, c.plan(t, nil),
		"a>a=ok,harmful,idle,ok,outdated,spreads,bad,",
		"harmful: it would bring a new finding in a: bad news (bad)",
		"idle: its edit would not remove the finding",
		"outdated: its edit does not apply: other: the file does not hold the text to replace",
		"spreads: it would bring a new finding in a: bad (bad)")
}

func TestAFaultMayMoveWithItsTextOrFile(t *testing.T) {
	c := &toy{files: map[string]string{"a": "inline\nbad link\n", "b": "misnamed\nbad\ntypo\n", "c": "typo\n"}, edits: map[string]func(*finding.Finding){
		"bad": nil, "typo": becomes("ok"), "misnamed": becomes("named", finding.Edit{Op: finding.Move, File: "b", To: "B2"}),
		"inline": becomes("link", finding.Edit{Op: finding.Replace, File: "a", Line: 2, Old: "bad link\n"}, finding.Edit{Op: finding.Create, File: "topic", New: "bad link\n"}),
	}}
	wantPlan(t, c.plan(t, nil), "b>B2=named,bad,ok,", "a>a=link, >topic=bad link,", "c>c=ok,")
}

func TestAFaultMayNotBecomeTwo(t *testing.T) {
	c := &toy{files: map[string]string{"a": "inline\nbad link\nbad link\n"}, edits: map[string]func(*finding.Finding){
		"bad":    nil,
		"inline": becomes("link", finding.Edit{Op: finding.Replace, File: "a", Line: 2, Old: "bad link\n"}, finding.Edit{Op: finding.Create, File: "topic", New: "bad link\n"}),
	}}
	wantPlan(t, c.plan(t, nil), "inline: it would bring a new finding in topic: bad link (bad)")
}

func TestOneFixCannotExcuseTheFaultThatAnotherBrings(t *testing.T) {
	c := &toy{files: map[string]string{"a": "cures\nbad\n", "b": "harmful\n"}, edits: map[string]func(*finding.Finding){
		"bad": nil, "harmful": becomes("bad"), "cures": becomes("ok", finding.Edit{Op: finding.Replace, File: "a", Line: 2, Old: "bad\n"}),
	}}
	wantPlan(t, c.plan(t, nil), "a>a=ok,", "harmful: it would bring a new finding in b: bad (bad)")
}

func TestAnIndexMayShrinkToNearItsLimit(t *testing.T) {
	for text, want := range map[string]int{"typo\nmemory-truncated\n": 1, "typo\nshort\n": 0} {
		index := func(f *finding.Finding) { f.Subject = "index" }
		c := &toy{files: map[string]string{"a": text}, edits: map[string]func(*finding.Finding){
			"memory-truncated": index, "memory-near-limit": index,
			"typo": becomes("ok", finding.Edit{Op: finding.Replace, File: "a", Line: 2, Old: text[len("typo\n"):], New: "memory-near-limit\n"}),
		}}
		if got := len(c.plan(t, nil).Taken); got != want {
			t.Errorf("%q: took %d fixes, want %d", text, got, want)
		}
	}
}

func TestAFixTakesAlongWhatRepairsItsConsequences(t *testing.T) {
	c := &toy{files: map[string]string{"a": "first\nendless\n", "b": ""}, edits: map[string]func(*finding.Finding){
		"first": becomes("ok", finding.Edit{Op: finding.Append, File: "b", New: "second"}), "second": becomes("third"), "third": becomes("done"),
		"endless": func(f *finding.Finding) { becomes(f.Subject + " on")(f) },
	}}
	var shown strings.Builder
	for _, ask := range []func(Fix, []edit.Change, int) (Answer, error){nil, Prompt(t.Context(), strings.NewReader("y\n"), &shown)} {
		wantPlan(t, c.plan(t, ask), "a>a=ok,endless, b>b=done,", "endless: it would bring a new finding in a: endless on on on on (endless)")
	}
	if !strings.Contains(shown.String(), "a:1: first (first)\n  and then b:1: second (second)\n") || !strings.Contains(shown.String(), "+done\n") {
		t.Errorf("the prompt shows\n%s", &shown)
	}
}

func TestOneOfTwoCopiesStays(t *testing.T) {
	c := &toy{files: map[string]string{"a": "copy\n", "b": "copy\n"}, edits: map[string]func(*finding.Finding){"copy": func(f *finding.Finding) {
		f.Edits, f.Related = []finding.Edit{{Op: finding.Remove, File: f.File}}, []finding.Place{{File: map[string]string{"a": "b", "b": "a"}[f.File], Line: 1}}
		f.SureFix = false
	}}}
	wantPlan(t, c.planNamed(t, toyFingerprint("a", "copy"), toyFingerprint("b", "copy")), "a>=")
}

func TestNoFileIsPutOutsideOrOverAnother(t *testing.T) {
	c := &toy{root: t.TempDir(), files: map[string]string{"a": "new ignored\nnew link/x\nnew ../x\n"}, edits: map[string]func(*finding.Finding){"new": func(f *finding.Finding) {
		becomes("ok", finding.Edit{Op: finding.Create, File: strings.TrimPrefix(f.Subject, "new ")})(f)
	}}}
	if err := os.WriteFile(filepath.Join(c.root, "ignored"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(c.root, "link")); err != nil {
		t.Fatal(err)
	}
	wantPlan(t, c.plan(t, nil), "new ignored: `ignored` is in the way", "new link/x: `link/x` would lie below a link", "new ../x: `../x` would lie outside the repository")
}

func TestAHardLinkIsMovedButNotEdited(t *testing.T) {
	c := &toy{root: t.TempDir(), files: map[string]string{"a": "typo\n", "b": "misnamed\n", "c": "typo\n"}, edits: map[string]func(*finding.Finding){
		"typo": becomes("ok"),
		"misnamed": func(f *finding.Finding) {
			if f.Edits = []finding.Edit{{Op: finding.Move, File: "b", To: "named"}}; f.File == "named" {
				f.Related = []finding.Place{{File: "b"}}
			}
		},
	}}
	for _, name := range []string{"a", "b"} {
		place := filepath.Join(c.root, name)
		if err := errors.Join(os.WriteFile(place, []byte(c.files[name]), 0o644), os.Link(place, place+" too")); err != nil {
			t.Fatal(err)
		}
	}
	wantPlan(t, c.plan(t, nil), "c>c=ok,", "b>named=misnamed,", "typo: `a` is a hard link, which replacing the file would split")
}

func TestManyFixesTakeFewChecks(t *testing.T) {
	c := &toy{files: map[string]string{}, edits: map[string]func(*finding.Finding){"typo": becomes("ok"), "harmful": becomes("bad"), "bad": nil}}
	for i := range 1000 {
		c.files[fmt.Sprint(i)] = "typo\n"
	}
	c.files["500"] = "harmful\n"
	if plan := c.plan(t, nil); len(plan.Taken) != 999 || len(plan.Held) != 1 || c.checks > 40 {
		t.Errorf("took %d fixes and held %d in %d checks", len(plan.Taken), len(plan.Held), c.checks)
	}
}

func TestAnswers(t *testing.T) {
	for typed, want := range map[string]string{
		"y\nn\nY\n":        "ok,typo 2,ok,ok,",
		"no\r\nall\r\n":    "typo 1,ok,ok,ok,",
		"yes\nq\ny\n":      "ok,typo 2,typo 3,typo 3,",
		"\nwhat\nn\n y \n": "typo 1,ok,typo 3,typo 3,",
		"n\nn\ny":          "typo 1,typo 2,ok,ok,",
	} {
		c := &toy{files: map[string]string{"a": "typo 1\ntypo 2\ntypo 3\ntypo 3\n"}, edits: map[string]func(*finding.Finding){"typo": becomes("ok")}}
		var shown strings.Builder
		wantPlan(t, c.plan(t, Prompt(t.Context(), strings.NewReader(typed), &shown)), "a>a="+want)
		if !strings.Contains(shown.String(), "-typo 1\n+ok\n") || !strings.Contains(shown.String(), "(2/3) Take this fix?") {
			t.Errorf("%q: the prompt shows\n%s", typed, &shown)
		}
	}
}

func guessed(text string) func(*finding.Finding) {
	return func(f *finding.Finding) {
		becomes(text)(f)
		f.SureFix = false
	}
}

func TestAGuessIsTakenOnlyOneAtATime(t *testing.T) {
	c := &toy{files: map[string]string{"a": "guess 1\ntypo\nguess 2\nguess 3\nbrings\n"}, edits: map[string]func(*finding.Finding){
		"typo": becomes("ok"), "guess": guessed("ok"), "brings": becomes("guess 4"),
	}}
	const held = "brings: it would bring a new finding in a: guess 4 (guess)"
	plan := c.plan(t, nil)
	if wantPlan(t, plan, "a>a=guess 1,ok,guess 2,guess 3,brings,", held); len(plan.Unasked()) != 3 {
		t.Errorf("left for a question: %v", plan.Unasked())
	}
	wantPlan(t, c.plan(t, Prompt(t.Context(), strings.NewReader("a\nn\ny\n"), io.Discard)), "a>a=ok,ok,guess 2,ok,brings,", held)
	wantPlan(t, c.planNamed(t, toyFingerprint("a", "guess 2")), "a>a=guess 1,typo,ok,guess 3,brings,")
}

func TestAnEditDuringAQuestionIsNotBlamedOnTheNextFix(t *testing.T) {
	c := &toy{files: map[string]string{"a": "typo\n", "b": "typo\n"}, edits: map[string]func(*finding.Finding){"typo": becomes("ok"), "bad": nil}}
	wantPlan(t, c.plan(t, func(Fix, []edit.Change, int) (Answer, error) {
		c.files["c"] = "bad\n"
		return Yes, nil
	}), "a>a=ok,", "b>b=ok,")
}

func TestADiffCannotSteerTheTerminal(t *testing.T) {
	c := &toy{files: map[string]string{"a": "typo \x1b[2J\n"}, edits: map[string]func(*finding.Finding){"typo": becomes("ok")}}
	var shown strings.Builder
	if c.plan(t, Prompt(t.Context(), strings.NewReader(""), &shown)); strings.Contains(shown.String(), "\x1b") || !strings.Contains(shown.String(), "-typo <U+001B>[2J") {
		t.Errorf("the prompt shows %q", &shown)
	}
}

func TestAFixMayBringLowFindingsThatCostLessThanItsFault(t *testing.T) {
	rated := func(severity finding.Severity, attach func(*finding.Finding)) func(*finding.Finding) {
		return func(f *finding.Finding) {
			if f.Severity = severity; attach != nil {
				attach(f)
			}
		}
	}
	c := &toy{
		files: map[string]string{"a": "good", "b": "even", "c": "many", "d": "bad", "e": "idle"},
		edits: map[string]func(*finding.Finding){
			"low": rated(finding.Low, nil), "med": rated(finding.Med, nil),
			"good": rated(finding.Med, becomes("low 1")), "even": rated(finding.Low, becomes("low 1")),
			"many": rated(finding.Med, becomes("low 1\nlow 2\nlow 3")), "bad": rated(finding.High, becomes("low 1\nmed 1")),
			"idle": rated(finding.High, becomes("idle\nlow 1")),
		},
	}
	plan := c.plan(t, nil)
	wantPlan(t, plan, "a>a=low 1", "even: it would bring a new finding in b: low 1 (low)", "many: it would bring a new finding in c: low 1 (low)",
		"bad: it would bring a new finding in d: med 1 (med)", "idle: it would bring a new finding in e: low 1 (low)")
	if len(plan.Traded) != 1 || plan.Traded[0].File != "a" {
		t.Errorf("traded %v", plan.Traded)
	}
}
