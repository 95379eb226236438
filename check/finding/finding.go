// Package finding defines what every layer of claudevet passes on: a fault in an instruction file and the edits that repair it.
package finding

import (
	"cmp"
	"fmt"
	"strings"
)

// Finding is one fault at one place.
//
// File is repository-relative with forward slashes, or absolute for a file outside the repository.
// Messages put code and paths between backticks and hold no other markup.
type Finding struct {
	Rule     string   `json:"rule"`
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	Scope    Scope    `json:"scope"`
	Source   Source   `json:"source"`
	Status   Status   `json:"status"`
	// FailsGate is set on the findings for which a gate failed.
	FailsGate bool `json:"fails_gate,omitempty"`
	// Installed gives the evidence that the team installed the file rather than wrote it, for which the finding is low.
	Installed string `json:"installed,omitempty"`
	// LinkedFrom is the instruction file that links to the document, for which the finding is low.
	LinkedFrom string `json:"linked_from,omitempty"`
	// CountsAs is the fingerprint of another finding with the same cause. The two cost once.
	CountsAs string `json:"counts_as,omitempty"`

	File string `json:"file"`
	// Line is 1-based, and 1 for a finding about a whole file.
	Line int `json:"line"`
	// EndLine is the last line of one of Claude's findings that spans several.
	EndLine int `json:"end_line,omitempty"`
	// Column and EndColumn are 1-based byte positions in Excerpt, the end exclusive; 0 means the whole line.
	Column    int `json:"column,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
	// Excerpt is the source line, with credentials masked.
	Excerpt string `json:"excerpt,omitempty"`

	// Ref is the reference as written.
	Ref string `json:"ref"`
	// MovedTo is the new repository-relative path of what Ref names, when known.
	MovedTo    string `json:"moved_to,omitempty"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion"`
	// Title and Quote are set on Claude's findings.
	Title string `json:"title,omitempty"`
	Quote string `json:"quote,omitempty"`
	// Evidence is what claudevet itself verified of Claude's case against a statement.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Confirmed is set where a second request, which took the side of the lines, found them false and misleading.
	Confirmed bool `json:"confirmed,omitempty"`
	// Counts is set on a confirmed finding that is in the score and the gates.
	Counts bool `json:"counts,omitempty"`
	// Related lists the other places that the finding cites.
	Related []Place `json:"related,omitempty"`
	// TokensSaved estimates what the fix takes out of Claude's context.
	TokensSaved int `json:"tokens_saved,omitempty"`

	// Edits repair the finding when applied together.
	Edits []Edit `json:"edits,omitempty"`
	// SureFix says that the edits need no judgement, so they may be offered as a patch or a suggested change.
	SureFix bool `json:"sure_fix,omitempty"`

	// Subject tells apart the findings of one rule in one file. It holds no line number or count, so it survives edits elsewhere.
	Subject string `json:"subject,omitempty"`
	// Fingerprint is a hash of rule, file and subject, shared by all occurrences of one fault.
	Fingerprint string `json:"fingerprint"`
}

// IsReady reports whether the finding has edits that may be offered unasked: sure ones, or a confirmed correction of the team's own instructions.
func (f *Finding) IsReady() bool {
	return len(f.Edits) > 0 && (f.SureFix || f.Confirmed && f.Installed == "" && f.LinkedFrom == "")
}

// Cause is the same for the findings that cost once together.
func (f *Finding) Cause() string { return cmp.Or(f.CountsAs, f.Fingerprint) }

// Evidence is a fact about the repository: a quote that stands in a file, or a name that is absent.
type Evidence struct {
	// File and Line say where Quote starts. With Absent, File is the file or folder that was searched, and "" for the whole repository.
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Quote string `json:"quote,omitempty"`
	// Absent is a path that does not exist, or a name that occurs in no code.
	Absent string `json:"absent,omitempty"`
}

// String says the fact as a message does.
func (e Evidence) String() string {
	switch {
	case e.Absent == "":
		return fmt.Sprintf("`%s:%d` says `%s`", e.File, e.Line, strings.ReplaceAll(strings.Join(strings.Fields(e.Quote), " "), "`", "'"))
	case e.File == "" || e.File == ".":
		return fmt.Sprintf("the repository has no `%s`", e.Absent)
	}
	return fmt.Sprintf("`%s` has no `%s`", e.File, e.Absent)
}

// Place is a line in a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	High Severity = "high"
	Med  Severity = "med"
	Low  Severity = "low"
)

// ParseSeverity reads a severity as people type it.
func ParseSeverity(text string) (Severity, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "high":
		return High, nil
	case "med", "medium":
		return Med, nil
	case "low":
		return Low, nil
	}
	return "", fmt.Errorf("%q is not a severity; use high, med or low", text)
}

// Points is what one finding of this severity takes off the score; it also orders severities.
func (s Severity) Points() int {
	switch s {
	case High:
		return 10
	case Med:
		return 3
	case Low:
		return 1
	}
	return 0
}

// Kind says what sort of fault a finding is.
type Kind string

// The kinds of finding. Every reference to something that is not there is Stale.
const (
	Duplicate     Kind = "duplicate"
	Contradiction Kind = "contradiction"
	Promote       Kind = "promote"
	Merge         Kind = "merge"
	Stale         Kind = "stale"
	Invalidate    Kind = "invalidate"
	Quality       Kind = "quality"
	Override      Kind = "override"
	Shadow        Kind = "shadow"
	Demote        Kind = "demote"
	Loading       Kind = "loading"
	Security      Kind = "security"
)

// Scope says whether a finding cites the user's own files, the project's, or both.
type Scope string

// The scopes.
const (
	ScopeProject Scope = "project"
	ScopeUser    Scope = "user"
	ScopeCross   Scope = "cross"
)

// Source says who made a finding.
type Source string

// The sources.
const (
	FromRule   Source = "rule"
	FromClaude Source = "claude"
)

// Status says whether the change under test brought a finding. Without a base every finding is Existing.
type Status string

// The statuses.
const (
	New      Status = "new"
	Existing Status = "existing"
)
