package annotate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

// annotateResult marks what the change brought, or everything without a base, as far as the runner shows annotations.
func (j *Job) annotateResult(r *check.Result, head headFiles) {
	if a := r.Analysis; a.Unfinished() {
		j.runner.say(levelWarning, "Claude's review did not finish: "+a.Error)
	}
	if len(r.Files) == 0 {
		j.runner.say(levelNotice, "found no instruction files; check the path input, and that the repository is checked out")
	}
	left := 0
	for _, f := range worthMarking(r) {
		a := annotationOf(r, &f, head)
		if a.level == levelError && !j.hasRoom(levelError) {
			a.level = levelWarning
		}
		if j.hasRoom(a.level) {
			j.runner.annotate(a)
		} else {
			left++
		}
	}
	if left > 0 {
		j.runner.say(levelNotice, "no room to annotate "+display.Count(left, "more finding")+"; the job summary has all")
	}
	var failures []string
	for _, gate := range r.Gates {
		if !gate.Passed {
			failures = append(failures, gate.Detail+" (the setting "+gate.Name+")")
		}
	}
	if len(failures) > 0 {
		message := "Why it fails: " + strings.Join(failures, ";\n") + ".\n" + report.About + " The job summary says what to correct."
		j.runner.annotate(annotation{level: levelError, title: "claudevet: check failed", message: message})
	}
}

// hasRoom keeps the last error for the gate, and the last notice for the count of what is left out.
func (j *Job) hasRoom(level level) bool {
	room := mostAnnotations - j.runner.shown[level]
	return room > 1 || room == 1 && level == levelWarning
}

// worthMarking puts the worst first, and every fault's first occurrence before any second one.
func worthMarking(r *check.Result) []finding.Finding {
	var first, repeated []finding.Finding
	isOlder := func(f finding.Finding) bool { return r.Base != nil && f.Status != finding.New }
	for _, occurrences := range report.ByFault(slices.DeleteFunc(slices.Clone(r.Findings), isOlder)) {
		first, repeated = append(first, occurrences[0]), append(repeated, occurrences[1:]...)
	}
	weight := func(f *finding.Finding) int {
		if r.Advisory(f) {
			return 0
		}
		return f.Severity.Points()
	}
	all := slices.Concat(first, repeated)
	slices.SortStableFunc(all, func(a, b finding.Finding) int { return cmp.Compare(weight(&b), weight(&a)) })
	return all
}

func annotationOf(r *check.Result, f *finding.Finding, head headFiles) annotation {
	a := annotation{level: levelNotice, title: "claudevet: " + f.Rule, file: f.File, line: head.line(f.File, f.Line), message: f.Message}
	switch {
	case r.Advisory(f):
	case f.FailsGate, f.Severity == finding.High:
		a.level = levelError
	case f.Severity == finding.Med:
		a.level = levelWarning
	}
	if f.Title != "" {
		a.message = f.Title + "\n" + a.message
	}
	for _, e := range f.Evidence {
		a.message += "\nEvidence: " + e.String()
	}
	if f.Suggestion != "" {
		a.message += "\nFix: " + f.Suggestion
	}
	if r.Advisory(f) {
		a.message += "\nThis comes from Claude's review, and does not affect the check."
	}
	if a.line == 0 {
		a.message += fmt.Sprintf("\nThis is line %d after the merge; it comes from the base branch.", f.Line)
	}
	return a
}
