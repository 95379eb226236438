package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
)

var misspeltKey = &Rule{
	ID: "misspelt-key", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A key of a skill, command or subagent is misspelt, so its setting has no effect.",
	Explanation: "Claude Code ignores keys that it does not know. Skills write `disable-model-invocation` and `allowed-tools`, but `when_to_use`; " +
		"subagents write `permissionMode` and `maxTurns`. It is high where a restriction is lost.\n\n" +
		"Only another spelling of a real key is reported, and only if its value would change something. Unknown keys, tools and model names stay quiet.",
	Example: `-- .claude/skills/deploy/SKILL.md --
---
description: Deploys to production. Use when the user asks for a release.
disable_model_invocation: true
---
`,
	Check: eachFile(checkMisspeltKeys),
}

func checkMisspeltKeys(p *Pass, doc *load.Document) {
	if !isCallable(doc) && (doc.Type != load.Subagent || doc.Flaw != load.NoFlaw) {
		return
	}
	for _, field := range doc.Front.Fields {
		key := meantKey(doc, field)
		isDefault := key == "user-invocable" && field.Value == "true" || key != "user-invocable" && field.Value == "false" || field.Value == "" && len(field.List) == 0 && !field.IsMap
		// A subagent's tools have a rule of their own, and nothing turns on a name or on metadata.
		if key == "" || isDefault || slices.Contains([]string{"tools", "disallowedTools", "name", "metadata", "license", "compatibility"}, key) {
			continue
		}
		f := finding.Finding{
			Ref: field.Key, Message: fmt.Sprintf("Claude Code ignores `%s`, so this setting has no effect", field.Key),
			Suggestion: "write `" + key + "`", Edits: renameKey(doc, field, key),
			SureFix: key != "allowed-tools" && key != "permissionMode", // these grant permissions
		}
		switch key {
		case "disable-model-invocation", "disallowed-tools":
			f.Severity = finding.High
		case "argument-hint", "color":
			f.Severity = finding.Low
		}
		reportKey(p, doc, field, f)
	}
}

// meantKey returns the key that an unknown one is another spelling of, unless the file has that key too.
func meantKey(doc *load.Document, field load.Field) string {
	// Short words lie one letter from too many others.
	const shortestWithTypos = 9
	known := load.SkillKeys
	if doc.Type == load.Subagent {
		known = load.SubagentKeys
	}
	if slices.Contains(known, field.Key) {
		return ""
	}
	written := setup.Bare(field.Key)
	for _, key := range known {
		bare := setup.Bare(key)
		isTypo := len(bare) >= shortestWithTypos && key != "arguments" && len(written) <= len(bare)+1 && levenshtein.ComputeDistance(written, bare) == 1
		if (written == bare || isTypo) && doc.Front.Get(key).Key == "" {
			return key
		}
	}
	return ""
}

// keyOffset returns where a field's key stands in the source, or -1 if it is written with escapes.
func keyOffset(doc *load.Document, field load.Field) int {
	at := strings.Index(doc.Text.Line(field.Line), field.Key)
	if at < 0 || field.Key == "" {
		return -1
	}
	return doc.Text.LineStart(field.Line) + at
}

func renameKey(doc *load.Document, field load.Field, key string) []finding.Edit {
	if at := keyOffset(doc, field); at >= 0 {
		return []finding.Edit{replace(doc, at, at+len(field.Key), key)}
	}
	return nil
}

// reportKey reports at a field's key, or about the whole file for the zero Field.
func reportKey(p *Pass, doc *load.Document, field load.Field, f finding.Finding) {
	f.SureFix = f.SureFix && f.Edits != nil
	if at := keyOffset(doc, field); at >= 0 {
		p.ReportAt(doc, at, at+len(field.Key), f)
	} else {
		p.Report(doc, f)
	}
}
