package load

import (
	"slices"
	"strings"
)

// SkillKeys and SubagentKeys are the keys of frontmatter that Claude Code reads. Commands take a skill's.
var (
	SkillKeys = []string{
		"name", "description", "when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "allowed-tools",
		"disallowed-tools", "disallowedTools", "model", "effort", "context", "agent", "background", "hooks", "paths", "shell", "metadata", "license", "compatibility",
	}
	SubagentKeys = []string{
		"name", "description", "tools", "disallowedTools", "model", "permissionMode", "maxTurns", "skills", "mcpServers", "hooks",
		"memory", "background", "effort", "isolation", "color", "initialPrompt",
	}
)

// Repair is a text to put between two offsets of a source. Sure is set where it leaves no doubt of what was meant.
type Repair struct {
	Start, End int
	Text       string
	Sure       bool
}

// RepairFrontmatter returns an edit after which Claude Code reads the frontmatter, if it finds one.
func (c *Content) RepairFrontmatter() (Repair, bool) {
	var r Repair
	switch source := c.Text.Source; c.Front.Fault {
	case FrontDisplaced:
		start := c.Text.LineStart(c.Front.FaultLine)
		front, _ := parseFrontmatter(source[start:])
		r = Repair{End: start, Sure: true}
		if above := strings.TrimSpace(source[:start]); above != "" {
			r.End = start + front.End
			r.Text = strings.TrimSuffix(source[start:r.End], "\n") + "\n" + above + "\n"
		}
	case FrontUnclosed:
		line := 2
		for startsWithKey(c.Text.Line(line)) || strings.HasPrefix(c.Text.Line(line), " ") {
			line++
		}
		r = Repair{Start: c.Text.LineStart(line), End: c.Text.LineStart(line), Text: fence + "\n"}
	case FrontInvalid:
		r = c.repairYAML()
	default:
		return r, false
	}
	front, _ := parseFrontmatter(c.Text.Source[:r.Start] + r.Text + c.Text.Source[r.End:])
	return r, front.Fault == FrontSound && len(front.Fields) > 0
}

// repairYAML rewrites each entry that fails. Prose that was not indented counts to the entry above it, up to the next known key.
func (c *Content) repairYAML() Repair {
	start := c.Text.LineStart(2)
	text, _, _ := strings.Cut(c.Text.Source[start:], fence)
	r := Repair{Start: -1, Sure: true}
	for at := 0; at < len(text); {
		entry := firstEntry(text[at:])
		if _, err := parseFields(entry); err != nil {
			if r.Start < 0 {
				r.Start, r.End = start+at, start+at
			}
			repaired, sure := repairEntry(entry)
			r.Text += c.Text.Source[r.End:start+at] + repaired
			r.End, r.Sure = start+at+len(entry), r.Sure && sure
		}
		at += len(entry)
	}
	r.Start = max(r.Start, 0)
	return r
}

func firstEntry(text string) string {
	end, isProse := 0, strings.HasPrefix(text, "description:")
	for line := range strings.Lines(text) {
		key, _, isKey := cutKey(line)
		if end > 0 && isKey && (!isProse || slices.Contains(SkillKeys, key) || slices.Contains(SubagentKeys, key)) {
			break
		}
		end += len(line)
	}
	return text[:end]
}

func repairEntry(entry string) (repaired string, sure bool) {
	first, rest, _ := strings.Cut(entry, "\n")
	key, spaced, _ := cutKey(first)
	value := strings.TrimSpace(spaced)
	isSound := func(text string) bool {
		_, err := parseFields(text)
		return err == nil
	}
	switch listed := key + ": [" + value + "]\n" + rest; {
	case value == "" && strings.HasPrefix(strings.TrimSpace(rest), "- "):
		return first + "\n" + quoteItems(rest), true
	case strings.TrimSpace(rest) != "":
		return key + ": |-\n" + indent(strings.TrimLeft(value+"\n"+rest, "\n")), key == "description" && isPlainProse(value, rest)
	case value == "":
		return entry, true
	case value == spaced && isSound(key+": "+value):
		return key + ": " + value + "\n" + rest, true
	case key == "paths" && isQuoted(value) && isSound(listed):
		return listed, true
	case len(value) > 1 && isQuoted(value):
		return key + ": " + Quote(value[1:len(value)-1]) + "\n" + rest, false
	}
	return key + ": " + Quote(value) + "\n" + rest, value[0] != '"' && value[0] != '\''
}

// isPlainProse is false of a value that opens with YAML's own marks, or whose further lines may be keys of another tool.
func isPlainProse(first, rest string) bool {
	rest = strings.TrimSpace(rest)
	endsInTag := strings.HasSuffix(rest, ">") && strings.HasPrefix(rest[strings.LastIndexByte(rest, '\n')+1:], "</")
	return first != "" && strings.IndexAny(first, `"'|>[{`) != 0 && (endsInTag || !strings.Contains(rest, ":"))
}

func quoteItems(lines string) string {
	var quoted strings.Builder
	for line := range strings.Lines(lines) {
		lead, item, _ := strings.Cut(line, "- ")
		if item = strings.TrimSpace(item); strings.TrimSpace(lead) == "" && item != "" && strings.IndexByte("*@`{!&%", item[0]) >= 0 {
			item, comment, _ := strings.Cut(item, " #")
			line = strings.TrimSuffix(lead+"- "+Quote(strings.TrimSpace(item))+" #"+comment, " #") + "\n"
		}
		quoted.WriteString(line)
	}
	return quoted.String()
}

func indent(lines string) string {
	var indented strings.Builder
	for line := range strings.Lines(lines) {
		if strings.TrimSpace(line) != "" {
			indented.WriteString("  ")
		}
		indented.WriteString(line)
	}
	return indented.String()
}
