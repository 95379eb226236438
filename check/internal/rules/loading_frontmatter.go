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

var brokenFrontmatter = &Rule{
	ID: "broken-frontmatter", Kind: finding.Loading, Severity: finding.High,
	Summary: "Claude Code cannot read the frontmatter of a skill or command, or cuts it short.",
	Explanation: "A skill whose YAML fails still registers, but loses every field: its description, its tools and `disable-model-invocation`. " +
		"Frontmatter must open on line 1, and the next `---` closes it, even inside a value. In an unquoted description, ` #` starts a comment; that is med.\n\n" +
		"Claude Code's parser is more lenient than strict YAML, and what it accepts stays quiet: a one-line value that holds `: ` " +
		"or starts with a backtick or a bracket, a repeated key, a byte-order mark, CRLF.",
	Example: `-- .claude/skills/release-notes/SKILL.md --
---
description: Drafts release notes.
Use when the user asks for a changelog.
---
`,
	Check: eachFile(checkBrokenFrontmatter),
}

// isCallable reports whether a file is a skill or command that registers: here, where it is installed, or once it is in its place.
func isCallable(doc *load.Document) bool {
	isTemplate := doc.Shipped && strings.Contains(doc.Text.Source[:doc.Front.End], "{{")
	isMisplaced := (doc.Flaw == load.WrongName || doc.Flaw == load.WrongPlace) && (doc.Front.End > 0 || doc.Bundle != "")
	registers := doc.Flaw == load.NoFlaw || doc.Flaw == load.Foreign && doc.Shipped || isMisplaced
	return (doc.Type == load.Skill || doc.Type == load.Command) && registers && doc.Limit == "" && !isTemplate
}

func checkBrokenFrontmatter(p *Pass, doc *load.Document) {
	if !isCallable(doc) && (doc.Type != load.Subagent || doc.Flaw != load.NoFlaw) {
		return
	}
	if doc.Front.Fault != load.FrontSound {
		consequence := "every field is lost"
		if doc.Front.Fault == load.FrontClosedEarly && len(doc.Front.Fields) > 0 {
			consequence = "the rest of it is lost"
		}
		reportFrontFault(p, doc, finding.Finding{Subject: "frontmatter"}, consequence)
		return
	}
	for _, key := range []string{"description", "when_to_use"} {
		checkCutValue(p, doc, doc.Front.Get(key))
	}
}

func checkCutValue(p *Pass, doc *load.Document, field load.Field) {
	// A comment that is meant as one has a space after its mark, where `#12` and `#general` have none.
	line := doc.Text.Line(field.Line)
	at := strings.LastIndex(line, field.Comment)
	if len(field.Comment) < 2 || field.Comment[1] == ' ' || at < 0 {
		return
	}
	start, value := doc.Text.LineStart(field.Line), strings.TrimSpace(line[strings.IndexByte(line, ':')+1:])
	valueStart := start + strings.LastIndex(line, value)
	p.ReportAt(doc, start+at, start+at+len(field.Comment), finding.Finding{
		Severity: finding.Med, Subject: field.Key, Message: fmt.Sprintf("`%s` is cut at ` #`, which starts a comment in YAML", field.Key),
		Suggestion: "put the value in quotes", Edits: []finding.Edit{replace(doc, valueStart, valueStart+len(value), load.Quote(value))}, SureFix: true,
	})
}

// reportFrontFault fills in the place, the cause and the repair of frontmatter that fails.
func reportFrontFault(p *Pass, doc *load.Document, f finding.Finding, consequence string) {
	f.Line = doc.Front.FaultLine
	switch doc.Front.Fault {
	case load.FrontUnclosed:
		f.Message, f.Suggestion = "the frontmatter is never closed, so "+consequence, "add a line `---` after the last field"
	case load.FrontDisplaced:
		f.Message, f.Suggestion = "the frontmatter does not start on line 1, so "+consequence, "make `---` the first line"
	case load.FrontClosedEarly:
		f.Message, f.Suggestion = "the `---` in this line closes the frontmatter, so "+consequence, "write it without three hyphens in a row"
	default:
		f.Message = fmt.Sprintf("the frontmatter is not YAML that Claude Code can read (%s), so %s", doc.Front.Detail, consequence)
		f.Suggestion = "put the value in quotes, or write `|-` after its key and indent all of its lines"
	}
	if r, ok := doc.RepairFrontmatter(); ok {
		f.Edits, f.SureFix = []finding.Edit{replace(doc, r.Start, r.End, r.Text)}, r.Sure
		const longestShown = 80
		if shown := strings.TrimSpace(r.Text); doc.Front.Fault == load.FrontInvalid && len(shown) <= longestShown && !strings.ContainsAny(shown, "\n`") {
			f.Suggestion = "write `" + shown + "`"
		}
	}
	p.Report(doc, f)
}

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
	if at := keyOffset(doc, field); at >= 0 {
		p.ReportAt(doc, at, at+len(field.Key), f)
	} else {
		p.Report(doc, f)
	}
}
