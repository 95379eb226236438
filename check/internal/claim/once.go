package claim

import "sync"

// memo holds what kinds have worked out about a world, a page or a source.
type memo struct{ results sync.Map }

func (m *memo) memos() *sync.Map { return &m.results }

// Once returns a function that computes its result once for each *World, *Page or *Source.
func Once[H interface{ memos() *sync.Map }, T any](compute func(H) T) func(H) T {
	key := new(byte)
	return func(holder H) T {
		result, known := holder.memos().Load(key)
		if !known {
			result, _ = holder.memos().LoadOrStore(key, sync.OnceValue(func() T { return compute(holder) }))
		}
		return result.(func() T)()
	}
}
