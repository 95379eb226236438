package load

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/internal/lazy"
)

// Setup returns what a file configures, as JSON or in its frontmatter, or nil.
func (d *Document) Setup() *setup.File {
	if d.Settings != nil {
		return d.Settings
	}
	return d.FrontHooks
}

func (d *Document) frontHooks() *setup.File {
	switch node := d.Front.Get("hooks").hooks; {
	case node == nil || d.Flaw != NoFlaw:
	case d.Type == Skill || d.Type == Command:
		return setup.ParseFrontmatterHooks(setup.SkillHooks, d.Text, node)
	// Claude Code does not take hooks from a plugin's subagent.
	case d.Type == Subagent && !d.InPlugin:
		return setup.ParseFrontmatterHooks(setup.SubagentHooks, d.Text, node)
	}
	return nil
}

// skillCommand finds what Claude Code runs when a skill is used. It pays no heed to Markdown, so an example in a fence runs too.
var skillCommand = lazy.Regexp("(?:^|\\s)!`([^`]+)`|(?s)```!\\s*(.*?)\\s*```")

// Commands returns what Claude Code runs for a file: its hooks, status line and servers, and the !`commands` in a skill's body.
func (d *Document) Commands() (commands []setup.Command) {
	if file := d.Setup(); file != nil {
		commands = slices.Clone(file.Commands)
	}
	isCalled := (d.Type == Skill || d.Type == Command) && d.Flaw == NoFlaw
	if !isCalled || d.Front.Get("shell").Value == "powershell" {
		return commands
	}
	return append(commands, d.skillCommands()...)
}

func (c *Content) findSkillCommands() (commands []setup.Command) {
	body := c.Text.Source[c.Front.End:]
	if !strings.Contains(body, "!`") && !strings.Contains(body, "```!") {
		return nil
	}
	for _, match := range skillCommand().FindAllStringSubmatchIndex(body, maxMentions) {
		// One of the two groups has matched, and the other's bounds are -1.
		start, end := max(match[2], match[4]), max(match[3], match[5])
		// A `!` at the end of a code span starts nothing, unless that span has doubled backticks.
		lineBefore := body[strings.LastIndexByte(body[:start], '\n')+1 : start]
		isInSpan := match[2] >= 0 && strings.Count(lineBefore, "`")%2 == 0
		if !isInSpan && end-start <= setup.MaxCommand {
			commands = append(commands, setup.Command{Literal: setup.Literal{Value: body[start:end], Start: c.Front.End + start, End: c.Front.End + end}, Role: setup.SkillCommand})
		}
	}
	return commands
}
