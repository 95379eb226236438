// Package toolchain knows build tools: how each one's command line is read, and what its manifests define.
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
	// Family is shared by the tools that run the same tasks, so that switching between them does not make a dead task new. It defaults to Name.
	Family string
	// Noun is what the tool calls a task: "script", "target", "recipe".
	Noun string
	// Format is the kind of manifest that defines its tasks.
	Format *Format
	// Builtins are its own commands, which no manifest defines.
	Builtins vocab.Words
	Flags    Flags
	// Lockfiles show that a repository uses this package manager. With LockfileOptional, ignoring one is no sign of using it.
	Lockfiles        []string
	LockfileOptional bool

	// Read reads the arguments that follow the program.
	Read func(*Line)
	// Implies, if set, reports whether a task runs in a folder although no manifest lists it.
	Implies func(m *Manifests, dir, task string) bool
	// Installs, if set, reports whether a program of that name may come with a dependency.
	Installs func(m *Manifests, program string) bool
	// MeansTask, if set, reports whether a word that MayBeProgram can only be meant as a task.
	MeansTask func(m *Manifests, task *Task) bool
}

var tools = map[string]*Tool{}

// register makes a tool known by its name, and by any others.
func register(tool *Tool, aliases ...string) *Tool {
	if tool.Family == "" {
		tool.Family = tool.Name
	}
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
