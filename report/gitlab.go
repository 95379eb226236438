package report

import (
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

// gitLabIssue has every field that GitLab requires: at the first entry without one, it stops reading and says nothing.
type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitLabSeverities = map[finding.Severity]string{finding.High: "critical", finding.Med: "major", finding.Low: "minor"}

// GitLab writes a Code Quality report. It holds all findings, since GitLab works out by itself which are new.
func GitLab(w io.Writer, r *check.Result) error {
	issues, seen := []gitLabIssue{}, map[string]int{}
	add := func(issue gitLabIssue, file string, line int) {
		// GitLab shows entries with one fingerprint as one.
		if seen[issue.Fingerprint]++; seen[issue.Fingerprint] > 1 {
			issue.Fingerprint += fmt.Sprint("-", seen[issue.Fingerprint])
		}
		issue.Location.Path, issue.Location.Lines.Begin = file, max(line, 1)
		issues = append(issues, issue)
	}
	for _, f := range r.Findings {
		issue := gitLabIssue{Description: fullStatement(&f), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: gitLabSeverities[knownSeverity(f.Severity)]}
		if r.Advisory(&f) {
			issue.Severity = "info"
		}
		add(issue, f.File, f.Line)
	}
	for _, gap := range uncheckedParts(r) {
		add(gitLabIssue{Description: gap, CheckName: "not-checked", Fingerprint: fmt.Sprintf("%.6x", sha256.Sum256([]byte(gap))), Severity: "info"}, ".", 1)
	}
	return ValueJSON(w, issues)
}

// uncheckedParts keeps an empty list from passing for a clean result.
func uncheckedParts(r *check.Result) []string {
	const namedFiles = 5
	gaps := skips(r, namedFiles)
	if len(r.Files) == 0 {
		gaps = append(gaps, noFiles(r))
	}
	if gap := historyGap(r); gap != "" {
		gaps = append(gaps, gap)
	}
	if r.Analysis.Unfinished() {
		gaps = append(gaps, reviewOutcome(r.Analysis))
	}
	return gaps
}
