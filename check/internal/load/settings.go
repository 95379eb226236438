package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// readSettings merges the user's settings with those of the launch folder.
func (p *Project) readSettings() error {
	files := []string{tree.Join(p.options.Dir, ".claude/settings.json"), tree.Join(p.options.Dir, ".claude/settings.local.json")}
	if p.options.ConfigDir != "" {
		files = slices.Insert(files, 0, path.Join(filepath.ToSlash(p.options.ConfigDir), "settings.json"))
	}
	p.settings.SkillOverrides = map[string]string{}
	for _, file := range files {
		// A laptop and CI must agree, so personal settings count only along with the user's other files.
		view := p.Tree
		if p.options.ConfigDir != "" || p.options.Everything {
			view = p.disk
		}
		if _, kind := view.Resolve(file); kind != tree.File {
			continue
		}
		raw, err := view.Read(file)
		if err != nil && !errors.Is(err, tree.ErrTooLarge) {
			return fmt.Errorf("cannot read %s: %w", file, err)
		}
		if read := setup.Parse(setup.Settings, textfile.Source(raw)); !read.Void {
			// Only the user may turn on both files.
			read.BothFiles = read.BothFiles && tree.IsAbs(file)
			p.settings, p.settingsFiles = merged(p.settings, read.Options), append(p.settingsFiles, file)
		}
	}
	return nil
}

func merged(earlier, later setup.Options) setup.Options {
	maps.Copy(earlier.SkillOverrides, later.SkillOverrides)
	return setup.Options{
		Excludes:            append(earlier.Excludes, later.Excludes...),
		DisabledServers:     append(earlier.DisabledServers, later.DisabledServers...),
		SkillOverrides:      earlier.SkillOverrides,
		BothFiles:           earlier.BothFiles || later.BothFiles,
		StaysInProject:      earlier.StaysInProject || later.StaysInProject,
		AutoMemoryEnabled:   cmp.Or(later.AutoMemoryEnabled, earlier.AutoMemoryEnabled),
		AutoMemoryDirectory: cmp.Or(later.AutoMemoryDirectory, earlier.AutoMemoryDirectory),
		DisableAllHooks:     cmp.Or(later.DisableAllHooks, earlier.DisableAllHooks),
		ListingCharacters:   cmp.Or(later.ListingCharacters, earlier.ListingCharacters),
		ListingFraction:     cmp.Or(later.ListingFraction, earlier.ListingFraction),
		MaxDescription:      cmp.Or(later.MaxDescription, earlier.MaxDescription),
	}
}

// HooksStayIn reports whether a file's hooks run at the top of the project, wherever Claude goes. A subagent's worktree counts as that.
func (p *Project) HooksStayIn(doc *Document) bool {
	return p.settings.StaysInProject || doc.Setup().StaysInProject || doc.Type == Subagent && doc.Front.Get("isolation").Value == "worktree"
}

func (p *Project) excludes(file string) bool {
	return slices.ContainsFunc(p.settings.Excludes, func(pattern setup.Literal) bool { return p.Covers(pattern.Value, file) })
}

// Covers reports whether a pattern of claudeMdExcludes, which is held against absolute paths, matches a file.
func (p *Project) Covers(pattern, file string) bool {
	if before, rest, ok := strings.Cut(pattern, "@("); ok {
		choices, after, _ := strings.Cut(rest, ")")
		pattern = before + "{" + strings.ReplaceAll(choices, "|", ",") + "}" + after
	}
	return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(p.Tree.Abs(file)))
}

// Active is the hooks and servers of one file that take effect.
type Active struct {
	Document *Document
	// When is the condition for that, and "" for every session.
	When    string
	Hooks   []setup.Hook
	Servers []setup.Server
}

// Active lists the hooks and servers that a session can get, those of every session first. It takes a project's servers as approved.
func (p *Project) Active() []Active {
	var all []Active
	atLaunch := map[*Document]bool{}
	add := func(doc *Document, when string) {
		if doc == nil || atLaunch[doc] || doc.Setup() == nil || doc.Setup().Void {
			return
		}
		atLaunch[doc] = when == ""
		active := Active{Document: doc, When: when, Servers: slices.DeleteFunc(slices.Clone(doc.Setup().Servers), func(s setup.Server) bool {
			return s.Lost || when == "" && p.disables(s)
		})}
		if p.settings.DisableAllHooks != "true" {
			active.Hooks = doc.Setup().Hooks
		}
		all = append(all, active)
	}
	for _, file := range p.settingsFiles {
		add(p.At(file), "")
	}
	for _, folder := range foldersDownTo(p.options.Dir) {
		// A plugin's file may do without `mcpServers`, which a project's may not.
		if doc := p.At(tree.Join(folder, serversName)); doc != nil && !setup.Parse(setup.Servers, doc.Text.Source).Void {
			add(doc, "")
		}
	}
	lost := p.lostPlugins()
	for _, doc := range p.Documents {
		switch {
		case doc.Loads == Never || doc.InPlugin && lost[doc.Home]:
		case doc.Settings == nil:
			add(doc, doc.Why)
		case doc.InPlugin:
			add(doc, "when its plugin is installed")
		}
	}
	return all
}

func (p *Project) disables(server setup.Server) bool {
	return slices.ContainsFunc(p.settings.DisabledServers, func(name setup.Literal) bool { return name.Value == server.Name.Value })
}

// lostPlugins returns the roots of the plugins that fail as a whole.
func (p *Project) lostPlugins() map[string]bool {
	lost := map[string]bool{}
	for _, doc := range p.Documents {
		if doc.Settings != nil && slices.ContainsFunc(doc.Settings.Faults, func(f setup.Fault) bool { return f.Loss == setup.LossOfPlugin }) {
			lost[doc.Home] = true
		}
	}
	return lost
}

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
