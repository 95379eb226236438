package review

import (
	"embed"
	"encoding/json"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

//go:embed prompts/*.md
var prompts embed.FS

// reviewer names an agent, and its rubric under prompts/.
type reviewer string

const (
	projectReviewer reviewer = "claude-md-reviewer"
	skillReviewer   reviewer = "skill-reviewer"
	memoryReviewer  reviewer = "memory-reviewer"
	userReviewer    reviewer = "claude-md-user-reviewer"
	crossReviewer   reviewer = "cross-file-reviewer"
	changeReviewer  reviewer = "change-reviewer"
	confirmer       reviewer = "confirmer"
)

// broadTasks are those of the reviewers that are about several files: what a user sees while one runs,
// the order that opens its request, and what is missed if it fails.
var broadTasks = map[reviewer]struct{ name, order, missed string }{
	changeReviewer: {"the change", "Say which statements in these passages the change has made false, or has written falsely.", "the change was not reviewed in full"},
	crossReviewer:  {"comparing the files", "Compare the instruction files with each other.", "the files were not compared with each other"},
	confirmer:      {"confirming the findings", "Defend these lines, and give a verdict on each case.", "the findings were not all confirmed"},
}

var tools = []string{"Read", "Grep", "Glob"}

func reviewerOf(doc *load.Document) reviewer {
	switch {
	case doc.IsMemory():
		return memoryReviewer
	case doc.Type == load.Skill || doc.Type == load.SkillFile || doc.Type == load.Command || doc.Type == load.Subagent:
		return skillReviewer
	case doc.User:
		return userReviewer
	}
	return projectReviewer
}

func (r reviewer) rubric() string {
	names := []string{"shared", "every-file", string(r)}
	switch r {
	case changeReviewer:
		names = []string{"shared", string(r)}
	case confirmer:
		names = []string{string(r)}
	}
	var parts []string
	for _, name := range names {
		text, _ := prompts.ReadFile("prompts/" + name + ".md") // the files are embedded, and a test reads each
		parts = append(parts, string(text))
	}
	return strings.Join(parts, "\n")
}

// kinds lists what a reviewer may report. Three kinds pass judgement on the user's rules, and need those to be under review.
func (r reviewer) kinds(userAudited bool) []finding.Kind {
	if r == changeReviewer {
		return []finding.Kind{finding.Stale, finding.Invalidate, finding.Contradiction, finding.Duplicate, finding.Quality}
	}
	kinds := []finding.Kind{finding.Stale, finding.Invalidate, finding.Contradiction, finding.Duplicate, finding.Merge, finding.Quality}
	if r == memoryReviewer || r == crossReviewer {
		kinds = append(kinds, finding.Promote)
	}
	switch {
	case r == userReviewer:
		return append(kinds, finding.Demote)
	case r == crossReviewer && userAudited:
		return append(kinds, finding.Override, finding.Shadow, finding.Demote)
	}
	return kinds
}

type object = map[string]any

// definition is the value of --agents.
func (r reviewer) definition() string {
	return encode(object{string(r): object{"description": "Reviews instruction files for claudevet.", "prompt": r.rubric(), "tools": tools}})
}

// answer is what a reviewer returns.
type answer struct {
	Summary   string
	Unchecked []string
	Findings  []allegation
	Verdicts  []ruling
}

// takes reports whether an answer has the list that the job asks for.
func (j *job) takes(a *answer) bool {
	if j.reviewer == confirmer {
		return a.Verdicts != nil
	}
	return a.Findings != nil
}

// allegation is a finding as the model gave it.
type allegation struct {
	Kind                             finding.Kind
	Severity                         finding.Severity
	Title, Detail, Suggestion, Quote string
	Files                            []string
	Line                             int
	EndLine                          int `json:"end_line"`
	Replacement                      *string
	Evidence                         []finding.Evidence
}

// schema has no `$schema`, since Claude Code rejects the current draft's.
func (j *job) schema() string {
	text, number, flag := object{"type": "string"}, object{"type": "integer"}, object{"type": "boolean"}
	list := func(items object) object { return object{"type": "array", "items": items} }
	oneOf := func(words any) object { return object{"type": "string", "enum": words} }
	record := func(properties object, required ...string) object {
		return object{"type": "object", "properties": properties, "required": append([]string{}, required...)}
	}
	if j.reviewer == confirmer {
		one := record(object{"id": text, "reason": text, "verdict": oneOf(verdicts), "older": flag, "safe_edit": flag}, "id", "reason", "verdict", "older", "safe_edit")
		return encode(record(object{"verdicts": list(one)}, "verdicts"))
	}
	one := record(object{
		"kind": oneOf(j.kinds), "severity": oneOf([]finding.Severity{finding.High, finding.Med, finding.Low}),
		"title": text, "detail": text, "suggestion": text, "files": list(text), "quote": text,
		"line": number, "end_line": number, "replacement": text,
		"evidence": list(record(object{"file": text, "line": number, "quote": text, "absent": text})),
	}, "kind", "severity", "title", "detail", "files", "quote")
	return encode(record(object{"summary": text, "unchecked": list(text), "findings": list(one)}, "summary", "findings"))
}

func encode(value any) string {
	data, _ := json.Marshal(value) // it holds only what JSON has
	return string(data)
}
