package rules

import (
	"iter"
	"slices"
	"sync"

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

func (in *Input) memoryFiles() iter.Seq[*memory.File] {
	return func(yield func(*memory.File) bool) {
		for _, folder := range in.memoryFolders() {
			for _, file := range folder.Files() {
				if !yield(file) {
					return
				}
			}
		}
	}
}

// claudeMemory leaves out Codex's folders, to which Claude Code's conventions do not apply.
func (in *Input) claudeMemory() []*memory.Folder {
	return slices.DeleteFunc(slices.Clone(in.memoryFolders()), (*memory.Folder).IsCodex)
}

// IsTimed reports whether the rule with an id is Timed.
func IsTimed(id string) bool {
	return slices.ContainsFunc(All, func(r *Rule) bool { return r.Timed && r.ID == id })
}
