package load

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Limits on the listing of skills and commands, in UTF-16 units.
const (
	defaultMaxDescription = 1536
	// The listing gets a fraction of the context, here of a million tokens at three characters each. Claude Code's own skills come first.
	contextCharacters, defaultListingFraction, builtInListing = 3_000_000, 0.01, 6_400
	// longestStandIn bounds the first line of the body, where that serves as the description.
	longestStandIn = 100
)

// Description returns what a skill or command is listed with, before any cut, and whether its frontmatter gave it.
func (d *Document) Description() (text string, given bool) {
	text = strings.TrimSpace(d.Front.Get("description").Value)
	if given = text != ""; !given {
		text = d.standIn()
	}
	if when := strings.TrimSpace(d.Front.Get("when_to_use").Value); when != "" {
		text += " - " + when
	}
	lines := strings.FieldsFunc(text, unicode.IsControl)
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(lines, " "), "<", "&lt;"), ">", "&gt;"), given
}

func (d *Document) standIn() string {
	line, _, _ := strings.Cut(strings.TrimSpace(d.Text.Source[d.Front.End:]), "\n")
	if heading := strings.TrimLeft(line, "#"); strings.HasPrefix(heading, " ") {
		line = heading
	}
	if line = strings.TrimSpace(line); Length(line) > longestStandIn {
		return firstUnits(line, longestStandIn-3) + "..."
	}
	if d.Type == Command {
		return cmp.Or(line, "Custom command")
	}
	return cmp.Or(line, "Skill")
}

// Offered reports whether Claude is told of a skill or command, rather than the user alone.
func (d *Document) Offered() bool {
	return !slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(d.Front.Get("disable-model-invocation").Value))
}

// Offers is Offered, less what `skillOverrides` takes out of the listing.
func (p *Project) Offers(doc *Document) bool {
	override := p.override(doc)
	return doc.Offered() && override != "off" && override != "user-invocable-only"
}

// Describes reports whether the listing is meant to hold the description of a skill or command.
func (p *Project) Describes(doc *Document) bool {
	return p.Offers(doc) && p.override(doc) != "name-only"
}

func (p *Project) override(doc *Document) string {
	if doc.Shipped {
		return ""
	}
	return p.settings.SkillOverrides[doc.Name]
}

// MaxDescription is the length at which the description of a skill or command is cut.
func (p *Project) MaxDescription(doc *Document) int {
	if doc.InPlugin {
		return defaultMaxDescription // this repository's settings do not travel with it
	}
	return cmp.Or(p.settings.MaxDescription, defaultMaxDescription)
}

func (p *Project) listingBudget() int {
	share := int(cmp.Or(p.settings.ListingFraction, defaultListingFraction) * contextCharacters)
	return cmp.Or(p.settings.ListingCharacters, share) - builtInListing
}

// WhyDropped says why Claude Code does not register a subagent, or returns "".
func (d *Document) WhyDropped() string {
	name, description := d.Front.Get("name"), d.Front.Get("description")
	hasName, hasDescription := name.IsText && name.Value != "", description.IsText && description.Value != ""
	switch {
	case d.Front.Fault != FrontSound && len(d.Front.Fields) == 0:
		return "its frontmatter cannot be read"
	case !hasName && !hasDescription:
		return "it has no `name` and no `description`"
	case !hasName:
		return "it has no `name`"
	case !hasDescription:
		return "it has no `description`"
	case strings.Contains(name.Value, ":"):
		return "its name holds a colon"
	case strings.HasPrefix(name.Value, "-"):
		return "its name starts with a hyphen"
	case d.FrontHooks != nil && d.FrontHooks.Void:
		return "its `hooks` are malformed"
	}
	return ""
}

// launchListing offers the skills, commands and subagents of the user, and of the launch folder up to the repository's root.
func (s *Session) launchListing() []Load {
	var ofProject []*entry
	for _, folder := range slices.Backward(foldersDownTo(s.project.options.Dir)) {
		ofProject = append(ofProject, s.project.byHome[folder]...)
	}
	entries := slices.Concat(s.project.user, ofProject)
	loads := s.skills(entries, isUnscoped)
	for _, e := range ofType(entries, Command) {
		loads = append(loads, s.offer(e, "/"+e.name)...)
	}
	fitListing(loads, s.project.listingBudget())
	// Of two subagents with one name the later file wins, and the project's over the user's.
	var agents []Load
	for _, level := range [][]*entry{ofProject, s.project.user} {
		level = ofType(level, Subagent)
		slices.SortStableFunc(level, func(a, b *entry) int {
			return cmp.Or(cmp.Compare(len(b.home), len(a.home)), cmp.Compare(b.path, a.path))
		})
		for _, e := range level {
			agents = append(agents, s.offer(e, e.doc.Front.Get("name").Value)...)
		}
	}
	slices.SortFunc(agents, func(a, b Load) int { return cmp.Compare(strings.ToLower(a.Text), strings.ToLower(b.Text)) })
	return append(loads, agents...)
}

func (s *Session) skills(entries []*entry, wanted func(*Scope) bool) (loads []Load) {
	for _, e := range ofType(entries, Skill) {
		if !wanted(e.doc.Scope) {
			continue
		}
		key := "/" + e.name
		if s.isNested(e) && s.names[key] != nil {
			key = "/" + tree.Relative(s.project.options.Dir, e.home) + ":" + e.name // offered beside the one of the same name
		}
		loads = append(loads, s.offer(e, key)...)
	}
	return loads
}

func (s *Session) isNested(e *entry) bool {
	return !e.user && len(e.home) > len(s.project.options.Dir)
}

// offer registers a skill, command or subagent under a key, and returns its line of the listing, if it has one.
func (s *Session) offer(e *entry, key string) []Load {
	doc := e.doc
	if s.listed[doc] || doc.Flaw.Unread() || doc.Flaw == Garbled || e.typ == Subagent && doc.WhyDropped() != "" {
		return nil
	}
	if holder := s.names[key]; holder != nil {
		s.refused[doc] = refusal{why: holder.FoundAt() + " has the same name and takes its place", flaw: Hidden, by: holder}
		return nil
	}
	s.names[key], s.listed[doc] = doc, true
	load := Load{Document: doc, Listing: true}
	if e.typ == Subagent {
		load.Text = "- " + key + ": " + strings.ReplaceAll(doc.Front.Get("description").Value, `\n`, "\n") + " (Tools: " + doc.tools() + ")"
		return []Load{load}
	}
	if !s.project.Offers(doc) {
		return nil
	}
	label := key[1:]
	if !s.project.Describes(doc) {
		load.Text, load.Note = "- "+label, "`skillOverrides` sends only its name"
		return []Load{load}
	}
	if alias := doc.Front.Get("name").Value; e.typ == Skill && alias != "" && alias != e.name && s.names["/"+alias] == nil && s.names["="+alias] == nil {
		s.names["="+alias], label = doc, label+" ("+alias+")"
	}
	description, _ := doc.Description()
	if longest := s.project.MaxDescription(doc); Length(description) > longest {
		description, load.Note = firstUnits(description, longest-1)+"…", "its description is cut"
	}
	load.Text = "- " + label + ": " + description
	if dir := tree.Relative(s.project.options.Dir, e.home); s.isNested(e) && key == "/"+e.name {
		load.Text += " (from " + dir + "/.claude/skills — applies when working on files under " + dir + "/)"
	} else if s.isNested(e) {
		load.Text += " (scoped to " + dir + `/ — use this instead of the unscoped "` + e.name + `" skill when the files being changed are under ` + dir + "/)"
	}
	return []Load{load}
}

func (d *Document) tools() string {
	allowed, denied := d.Front.Get("tools").Tools(), d.Front.Get("disallowedTools").Tools()
	switch {
	case len(allowed) > 0 && !slices.Contains(allowed, "*"):
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if d.Front.Get("memory").IsText && !slices.Contains(allowed, tool) {
				allowed = append(allowed, tool)
			}
		}
		return cmp.Or(strings.Join(slices.DeleteFunc(allowed, func(tool string) bool { return slices.Contains(denied, tool) }), ", "), "None")
	case len(denied) > 0:
		return "All tools except " + strings.Join(denied, ", ")
	}
	return "All tools"
}

// Tools parts a list of tools at commas and spaces outside brackets.
func (f Field) Tools() []string {
	text, inside := f.Value+strings.Join(f.List, ","), false
	var names []string
	start := 0
	for i, r := range text + "," {
		inside = r == '(' || inside && r != ')'
		if i == len(text) || !inside && (r == ',' || unicode.IsSpace(r)) {
			if i > start {
				names = append(names, text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	return names
}

// fitListing leaves only their names to the skills whose descriptions overflow the budget.
func fitListing(loads []Load, room int) {
	bare := func(load Load) string {
		name, _, _ := strings.Cut(load.Text, ": ")
		return name
	}
	for _, load := range loads {
		room -= Length(bare(load)) + 1
	}
	for i, load := range loads {
		if need := Length(load.Text) - Length(bare(load)); need <= max(room, 0) {
			room -= need
		} else {
			loads[i].Text, loads[i].Note = bare(load), OverBudget
		}
	}
}

// OverBudget is the Note of a skill that the listing has no room to describe.
const OverBudget = "the listing is over its budget, so only the name is sent"
