// Package toolchain knows build tools: how each one's command line is read, and what its manifests define and declare.
//
// A tool is one file, which registers a Tool. Nothing outside that file asks for it by name.
package toolchain

import (
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Tool is a program whose command lines name things in the repository.
type Tool struct {
	// Name is the program's.
	Name string
	// Tasks are what it mainly runs, if it runs any.
	Tasks *List
	// Builtins are its own commands, which no manifest defines.
	Builtins vocab.Words
	Flags    Flags
	// Lockfiles show that a repository uses this package manager. With LockfileOptional, ignoring one is no sign of using it.
	Lockfiles        []string
	LockfileOptional bool
	// FromNPM is set for a tool that package managers run as they do a script, as in `pnpm turbo run build`.
	FromNPM bool

	// Read reads the arguments that follow the program.
	Read func(*Line)
}

// List is a sort of name that manifests define, such as scripts, targets or features.
type List struct {
	// Family starts a finding's subject. Tools that run the same tasks share it, so that switching tools does not make a dead task new.
	Family string
	// Noun is what the tool calls one: "script", "target", "recipe".
	Noun   string
	Format *Format
	// Outcome is what a command does that names a missing one, if it does not simply fail.
	Outcome string

	// Kin are the tool's other files. A name that occurs in one may be defined in a way that is not read.
	Kin *Format
	// Exact is set where the names are just the keys of one table, so that no other text in a manifest defines one.
	Exact bool
	// Lockfile, if set, is the only file that shows every name which the tool accepts.
	Lockfile string

	// Partial is set where names also come from plugins or code. Only a removal is evidence then, and it is no proof.
	Partial bool
	// Proven is set once a name's mere absence was right nine times in ten on real repositories. Until then it is no proof.
	Proven bool
	// Shared is set where a name counts in every folder, whichever manifest defines it.
	Shared bool
	// OfProjects is set for a list of packages, which people often call by their folders.
	OfProjects bool
	// OwnFolder is set where the tool, when a flag gives it a folder, does not look above that.
	OwnFolder bool

	// Implies, if set, reports whether a name works in a folder although no manifest lists it.
	Implies func(m *Manifests, dir, name string) bool
	// Programs, if set, lists what a word that MayBeProgram is known to run without a task.
	Programs *Format
	// MeansTask, if set, reports whether a word that MayBeProgram can only be meant as a task.
	MeansTask func(m *Manifests, task *Task) bool
}

var tools = map[string]*Tool{}

// register makes a tool known by its name, and by any others. It returns it, so that a tool's file can be one declaration.
func register(tool *Tool, aliases ...string) *Tool { //nolint:unparam // see above
	for _, name := range append(aliases, tool.Name) {
		tools[name] = tool
	}
	return tool
}

// Named returns the tool that a program's name stands for, or nil.
func Named(program string) *Tool { return tools[program] }

// PackageManagers returns the tools that have lockfiles, by name.
func PackageManagers() []*Tool {
	var managers []*Tool
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if tool := tools[name]; tool.Name == name && len(tool.Lockfiles) > 0 {
			managers = append(managers, tool)
		}
	}
	return managers
}
