package toolchain

import (
	"slices"
	"sync"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// taskIndex finds a manifest's tasks without a pass over all of them for each broken command. It is filled on first use.
type taskIndex struct {
	once           sync.Once
	byWord, byBody map[string][]string
}

func (m *Manifest) indexed() *taskIndex {
	x := &m.related
	x.once.Do(func() {
		x.byWord, x.byBody = map[string][]string{}, map[string][]string{}
		for name, body := range m.Tasks {
			x.byBody[body] = append(x.byBody[body], name)
			for _, word := range slices.Compact(slices.Sorted(slices.Values(vocab.SplitName(name)))) {
				x.byWord[word] = append(x.byWord[word], name)
			}
		}
	})
	return x
}

// TasksWithWord returns, in no order, the tasks whose names hold a word. The caller must not change the list.
func (m *Manifest) TasksWithWord(word string) []string { return m.indexed().byWord[word] }

// TasksThatRun returns, in no order, the tasks with a body. The caller must not change the list.
func (m *Manifest) TasksThatRun(body string) []string { return m.indexed().byBody[body] }
