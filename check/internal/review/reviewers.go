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
)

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
	if r == changeReviewer {
		names = []string{"shared", string(r)}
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
		return []finding.Kind{finding.Stale, finding.Invalidate}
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
}

// allegation is a finding as the model gave it.
type allegation struct {
	Kind                             finding.Kind
	Severity                         finding.Severity
	Title, Detail, Suggestion, Quote string
	Files                            []string
}

// answerSchema has no `$schema`, since Claude Code rejects the current draft's.
func answerSchema(kinds []finding.Kind) string {
	text := object{"type": "string"}
	return encode(object{
		"type": "object", "required": []string{"summary", "findings"},
		"properties": object{
			"summary":   text,
			"unchecked": object{"type": "array", "items": text},
			"findings": object{"type": "array", "items": object{
				"type": "object", "required": []string{"kind", "severity", "title", "detail", "suggestion", "files", "quote"},
				"properties": object{
					"kind":     object{"type": "string", "enum": kinds},
					"severity": object{"type": "string", "enum": []finding.Severity{finding.High, finding.Med, finding.Low}},
					"title":    text, "detail": text, "suggestion": text, "quote": text,
					"files": object{"type": "array", "items": text, "minItems": 1},
				},
			}},
		},
	})
}

func encode(value object) string {
	data, _ := json.Marshal(value) // strings, numbers and lists of them always encode
	return string(data)
}
