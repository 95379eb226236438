// Package load models what Claude Code loads and when: discovery, frontmatter, imports and cuts. It also finds other agents' files and linked documents.
package load

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Type is the role of an instruction file. Its values appear in reports.
type Type string

// The types of instruction file.
const (
	ClaudeMD    Type = "claude-md"
	LocalMD     Type = "claude-local-md"
	AgentsMD    Type = "agents-md"
	Imported    Type = "import"
	Rule        Type = "rule"
	Skill       Type = "skill"
	SkillFile   Type = "skill-file"
	Command     Type = "command"
	Subagent    Type = "subagent"
	MemoryIndex Type = "memory-index"
	MemoryTopic Type = "memory-topic"
	// Settings is any JSON file that configures Claude Code: settings, MCP servers, hooks, a plugin or a marketplace.
	Settings Type = "settings"
	// Included is a Markdown file that only the configuration's `include` names.
	Included Type = "included"
	// Linked is a Markdown file that instructions link to or name. It is held only to its references, and its findings are low.
	Linked Type = "linked"
	// OtherAgent is a file that only another agent reads.
	OtherAgent Type = "other-agent"
)

// When says when a file reaches Claude. Its values appear in reports.
type When string

// The times of loading.
const (
	AtLaunch When = "launch"
	OnDemand When = "on-demand"
	Never    When = "never"
)

// Flaw is a reason for which a file does not load.
type Flaw uint8

// The flaws. Those up to TooLarge leave a document without content.
const (
	NoFlaw Flaw = iota
	Dangling
	LinkLoop
	LeadsOutside
	// Unseen is a link into a submodule, or to an ignored file that is not there.
	Unseen
	NotRegular
	TooLarge
	// Garbled is a file that is UTF-16 or holds NUL bytes.
	Garbled
	// Flattened is a file that holds only the path of another, as a symlink does once it has become text.
	Flattened
	WrongName
	WrongPlace
	// Foreign is a skill in a folder that Claude Code does not search, such as another tool's.
	Foreign
	// Archived is a skill or plugin that was moved out of use on purpose.
	Archived
	// Dropped is a subagent without a usable name and description.
	Dropped
	Hidden
	Excluded
)

// Unread reports whether the file's content could not be had.
func (f Flaw) Unread() bool { return f != NoFlaw && f <= TooLarge }

// Document is one instruction file, under its real path.
type Document struct {
	// Path is relative to the repository, or absolute outside it.
	Path string
	// Aliases are the other paths, through symlinks, by which the file was found.
	Aliases []string
	Type    Type
	Loads   When
	// Why is the trigger of a file that loads on demand, or the reason that it never does.
	Why string
	// Home is the folder that the file instructs: the one that holds it or its .claude, or its plugin's root.
	// An imported file has its importer's.
	Home string
	// Bundle is the folder of the skill or memory that the file belongs to, or "".
	Bundle string
	// Shipped is set on what is meant for use in other repositories, such as a plugin's skills.
	Shipped bool
	// User is set on what lies in the user's config directory, auto memory aside.
	User bool
	// ImportedBy is the file whose import first reached this one, or nil.
	ImportedBy *Document
	// LinkedFrom is the first file that links to a Linked one.
	LinkedFrom *Document
	// Agent names the reader of an OtherAgent file.
	Agent string
	// Imports are the file's `@` imports, and what looks meant as one.
	Imports []Import
	// CutLine is the first line of a memory index that Claude does not get, or 0.
	CutLine int
	// Name is what a skill, command or subagent is called by.
	Name string
	// Flaw is what keeps the file from loading in its own right. An import may load it all the same.
	Flaw Flaw
	// Belongs is the path at which a misnamed or misplaced file would load.
	Belongs string
	// HiddenBy is the file that loads in this one's place, or nil.
	HiddenBy *Document
	// Scope is the `paths` of a rule, a skill or a rule's import, and nil where they restrict nothing.
	Scope *Scope
	// Settings is set on a file of that type.
	Settings *setup.File
	// FrontHooks is set on a skill, command or subagent whose frontmatter has hooks.
	FrontHooks *setup.File
	// InPlugin is set on the parts of a plugin, whose root is Home.
	InPlugin bool

	*Content

	// entries are the ways in which the file was found, the one that decides its type first.
	entries []*entry
	// leftOut is why the file is not checked, though it bears on what loads.
	leftOut string
}

// Content is what follows from a file's bytes alone, so both sides of a comparison can share it.
type Content struct {
	Raw  []byte
	Text *textfile.Text
	// Markdown has no blocks for a file that is not prose.
	Markdown *markdown.Document
	Front    Frontmatter
	// Limit names the limit that kept the file from being parsed, or is "".
	Limit string

	mentions []mention
	// comments are the stretches that Claude Code removes from an instruction file.
	comments []stretch
	// skillCommands returns the body's !`commands`, which count only in a skill.
	skillCommands func() []setup.Command
}

type stretch struct{ start, end int }

// Memory is a folder of memory files.
type Memory struct {
	Dir string
	// Index is nil where the folder has none.
	Index  *Document
	Topics []*Document
	// Agent is the subagent that loads the folder, or nil.
	Agent *Document
	// Origin is "auto", "agent", "folder" or "codex".
	Origin string
}

// Documents returns the index, if there is one, and the topics.
func (m *Memory) Documents() []*Document {
	if m.Index == nil {
		return m.Topics
	}
	return append([]*Document{m.Index}, m.Topics...)
}

// IsMemory reports whether the file is a memory index or topic.
func (d *Document) IsMemory() bool { return d.Type == MemoryIndex || d.Type == MemoryTopic }

// IsGuide reports whether the file tells some agent about the project as a whole or a part of it, unlike a skill, which is for one task.
func (d *Document) IsGuide() bool { return d.Type.FollowsImports() || d.Type == OtherAgent }

// FoundAt is the path at which Claude Code finds the file, which differs from Path if that is through a link.
func (d *Document) FoundAt() string {
	if len(d.entries) == 0 {
		return d.Path
	}
	return d.entries[0].path
}

// Chain lists the files whose imports lead to this one, outermost first, and then itself. It is empty for nil.
func (d *Document) Chain() (paths []string) {
	for ; d != nil && !slices.Contains(paths, d.Path); d = d.ImportedBy {
		paths = slices.Insert(paths, 0, d.Path)
	}
	return paths
}

// IsStanding reports whether the file reaches Claude by where it lies or by an import, without anyone calling for it.
func (d *Document) IsStanding() bool {
	return d.Loads != Never && (d.Type.FollowsImports() || d.ImportedBy != nil)
}

// FollowsImports reports whether Claude Code loads what a file of this type imports.
func (t Type) FollowsImports() bool {
	return t == ClaudeMD || t == LocalMD || t == AgentsMD || t == Rule || t == Imported
}

// IsOnlyOpened reports whether Claude gets a file of this type only by opening it, so that the limits of loading do not apply.
func (t Type) IsOnlyOpened() bool {
	return t == SkillFile || t == MemoryTopic || t == Included || t == Linked || t == OtherAgent
}
