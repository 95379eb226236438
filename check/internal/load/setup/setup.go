// Package setup reads what configures Claude Code: settings, hooks, permission rules, MCP servers, plugins and marketplaces.
// It gives what takes effect and what is lost, as the release in internal/claudecli behaves. It sees one text at a time.
package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind is the role of a file.
type Kind uint8

// The roles.
const (
	Settings Kind = iota
	// Servers is a project's .mcp.json.
	Servers
	// PluginServers is a plugin's, which may leave out the `mcpServers` around them.
	PluginServers
	PluginHooks
	Plugin
	Marketplace
	// StrayHooks is a hooks.json where Claude Code looks for none. Only its hooks are of interest.
	StrayHooks
	// SkillHooks and SubagentHooks are the `hooks` of frontmatter.
	SkillHooks
	SubagentHooks
)

// File is what a text configures.
type File struct {
	Kind Kind
	// Void is set where a fault makes Claude Code ignore all of it. The other fields still say what it meant.
	Void bool
	// WhyVoid gives the first such fault, with what it costs.
	WhyVoid string
	Faults  []Fault
	// Limit names the limit that kept the file, or part of it, from being read, or is "".
	Limit string

	Hooks       []Hook
	Servers     []Server
	Permissions []Permission
	// Commands are what hooks, the status line and servers run.
	Commands []Command
	// Plugins holds the one of a plugin.json, or those of a marketplace that lie in its repository.
	Plugins []Manifest
	Options
}

// Literal is a string of the source. Start and End bound it there, inside its quotes.
type Literal struct {
	Value      string
	Start, End int
}

// Topic is the part of the configuration that a fault costs.
type Topic uint8

// The topics.
const (
	// OfSettings voids a settings file, and OfKey costs one of its keys.
	OfSettings Topic = iota
	OfKey
	OfHook
	OfPermission
	OfServer
	OfPlugin
)

// Fault is something that Claude Code ignores or rejects. Its texts never hold a value of `env` or `headers`.
type Fault struct {
	Topic      Topic
	Start, End int
	// Subject tells the faults of a file apart, and survives edits elsewhere.
	Subject string
	// Loss says what is lost, and Cause why.
	Loss, Cause, Advice string
	// Minor is set where no guard and no guidance is lost.
	Minor bool
	// Unless is a path in the project that, if it exists, shows that there is no fault.
	Unless string
	// Fix holds the text to put in the place of each stretch. Sure says that it can mean nothing else.
	Fix  []Literal
	Sure bool
}

// Limits on what is read.
const (
	// maxBrackets keeps the JSON parser within its stack.
	maxBrackets = 20_000
	maxEntries  = 1_000
	// MaxCommand bounds a command, since the shell parser recurses into it.
	MaxCommand = 32 << 10
	// The matcher tries every combination of an exclusion's braces.
	maxBraces = 8
)

// LossOfPlugin is the Loss of a fault that takes all parts of a plugin with it.
const LossOfPlugin = "the whole plugin fails to load"

// wholeLoss says, for each kind of file, what a fault that voids it costs.
var wholeLoss = [...]struct {
	topic Topic
	words string
}{
	Settings:      {OfSettings, "Claude Code ignores this whole file"},
	Servers:       {OfServer, "every server in this file is lost"},
	PluginServers: {OfServer, "every server in this file is lost"},
	PluginHooks:   {OfHook, LossOfPlugin},
	StrayHooks:    {OfHook, lossOfPluginHooks},
	Plugin:        {OfPlugin, LossOfPlugin},
	Marketplace:   {OfPlugin, "this marketplace cannot be added"},
	SkillHooks:    {OfHook, "every hook of this file is lost"},
	SubagentHooks: {OfHook, "this subagent never loads"},
}

// Parse reads a JSON file.
func Parse(kind Kind, source string) *File {
	r := &reader{File: &File{Kind: kind}, source: source}
	if strings.TrimSpace(source) == "" && kind != Plugin && kind != Marketplace {
		return r.File
	}
	if strings.Count(source, "[")+strings.Count(source, "{") > maxBrackets {
		return &File{Kind: kind, Limit: fmt.Sprintf("it has more than %d brackets", maxBrackets)}
	}
	root, fault := parseJSON(source)
	if fault != nil {
		if kind == PluginHooks {
			fault.Loss = lossOfPluginHooks
		}
		r.void(*fault)
	}
	switch {
	case root == nil:
	case root.kind != object:
		r.void(at(root, Fault{Subject: "json", Cause: "it holds " + root.kind.String() + ", not an object", Advice: "put its keys between `{` and `}`"}))
	case kind == Settings:
		r.settings(root)
	case kind == Servers || kind == PluginServers:
		r.serverFile(root)
	case kind == PluginHooks:
		r.hookFile(root)
	case kind == StrayHooks:
		r.hooks(cmp.Or(root.get("hooks"), root))
		return &File{Kind: kind, Hooks: r.Hooks}
	case kind == Plugin:
		r.plugin(root)
	case kind == Marketplace:
		r.marketplace(root)
	}
	return r.withinLimits()
}

// reader fills a File.
type reader struct {
	*File
	source string
	// listed is the marketplace's plugin that is being read, or nil.
	listed *Manifest
}

// void records a fault that costs the whole file, or in a marketplace the plugin that is being read.
func (r *reader) void(f Fault) {
	f.Topic = wholeLoss[r.Kind].topic
	if r.listed != nil {
		f.Loss, f.Subject = "the plugin `"+r.listed.Name+"` cannot be installed", r.listed.Name+" "+f.Subject
	} else {
		f.Loss = cmp.Or(f.Loss, wholeLoss[r.Kind].words)
		r.Void, r.WhyVoid = true, cmp.Or(r.WhyVoid, f.Loss+": "+f.Cause)
	}
	r.Faults = append(r.Faults, f)
}

// lose records a fault that leaves the rest of the file working.
func (r *reader) lose(topic Topic, loss string, f Fault) {
	f.Topic, f.Loss = topic, loss
	r.Faults = append(r.Faults, f)
}

// holdTo records where a whole file, or a marketplace's entry, departs from its table.
func (r *reader) holdTo(v *value, table string) {
	for _, f := range r.misfits(v, shapes()[table], "") {
		if f.Minor {
			r.lose(OfKey, "Claude Code passes over this value", f)
		} else {
			r.void(f)
		}
	}
}

// at places a fault on a value.
func at(v *value, f Fault) Fault {
	f.Start, f.End = v.Start, v.End
	return f
}

// withinLimits takes out what is past a limit, and names it.
func (r *reader) withinLimits() *File {
	if len(r.Excludes)+len(r.Commands) > maxEntries {
		return &File{Kind: r.Kind, Limit: fmt.Sprintf("it has more than %d commands and exclusions", maxEntries)}
	}
	commands, excludes := len(r.Commands), len(r.Excludes)
	if r.Commands = slices.DeleteFunc(r.Commands, func(c Command) bool { return len(c.Value) > MaxCommand }); len(r.Commands) < commands {
		r.Limit = fmt.Sprintf("a command is longer than %d KiB", MaxCommand>>10)
	}
	if r.Excludes = slices.DeleteFunc(r.Excludes, func(pattern Literal) bool { return strings.Count(pattern.Value, "{") > maxBraces }); len(r.Excludes) < excludes {
		r.Limit = fmt.Sprintf("an exclusion has more than %d groups of braces", maxBraces)
	}
	return r.File
}

// joined writes several strings as one JSON string.
func (r *reader) joined(literals []Literal, separator string) string {
	parts := make([]string, len(literals))
	for i, literal := range literals {
		parts[i] = r.source[literal.Start:literal.End]
	}
	return `"` + strings.Join(parts, separator) + `"`
}

// insertedBefore adds a member in front of another, on a line of its own if that one has.
func (r *reader) insertedBefore(member *value, written string) []Literal {
	start := max(member.key.Start-1, 0)
	gap := " "
	if before := r.source[strings.LastIndexByte(r.source[:start], '\n')+1 : start]; strings.TrimSpace(before) == "" {
		gap = "\n" + before
	}
	return []Literal{{written + "," + gap, start, start}}
}

// wrapped puts a file's object under a key of a new one. It leaves the lines between alone, which may hold secrets.
func (r *reader) wrapped(root *value, key string) []Literal {
	return []Literal{{`{"` + key + `": `, root.Start, root.Start}, {"}", root.End, root.End}}
}
