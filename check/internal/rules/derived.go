package rules

import (
	"slices"
	"sync"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// derived holds what several rules work out from one Input.
type derived struct {
	standing derivation[[]prose.Statement]
	folders  derivation[[]*memory.Folder]
}

type derivation[T any] struct {
	once  sync.Once
	value T
}

func (l *derivation[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

func (in *Input) standing() []prose.Statement {
	return in.derived.standing.get(func() []prose.Statement { return prose.Standing(in.Project) })
}

func (in *Input) memoryFolders() []*memory.Folder {
	return in.derived.folders.get(func() []*memory.Folder { return memory.Read(in.Project, in.MemoryChanged) })
}

// claudeMemory leaves out Codex's folders, to which Claude Code's conventions do not apply.
func (in *Input) claudeMemory() []*memory.Folder {
	return slices.DeleteFunc(slices.Clone(in.memoryFolders()), (*memory.Folder).IsCodex)
}

// IsTimed reports whether the rule with an id is Timed.
func IsTimed(id string) bool {
	return slices.ContainsFunc(All, func(r *Rule) bool { return r.Timed && r.ID == id })
}

// eachFile makes the Check of a rule that judges one file at a time.
func eachFile(check func(*Pass, *load.Document)) func(*Pass) {
	return func(p *Pass) {
		for _, doc := range p.Documents {
			check(p, doc)
		}
	}
}

// eachMemory does so for the memory folders of Claude Code.
func eachMemory(check func(*Pass, *memory.Folder)) func(*Pass) {
	return func(p *Pass) {
		for _, folder := range p.claudeMemory() {
			check(p, folder)
		}
	}
}

// eachMemoryFile does so for the indexes and topics of all memory.
func eachMemoryFile(check func(*Pass, *memory.File)) func(*Pass) {
	return func(p *Pass) {
		for _, folder := range p.memoryFolders() {
			for _, file := range folder.Files() {
				check(p, file)
			}
		}
	}
}
