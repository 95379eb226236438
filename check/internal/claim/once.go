package claim

import "github.com/claudevet/claudevet/internal/lazy"

// memo holds what kinds have worked out about a world, a page, a source or a text.
type memo struct{ results lazy.Map[*byte, any] }

type memoHolder interface{ memos() *memo }

func (m *memo) memos() *memo { return m }

// Once returns a function that computes its result once for each *World, *Page, *Source or *Text.
func Once[H memoHolder, T any](compute func(H) T) func(H) T {
	key := new(byte)
	return func(holder H) T {
		return holder.memos().results.Get(key, func() any { return compute(holder) }).(T)
	}
}

// OnceEach is Once for a result that also depends on a key.
func OnceEach[H memoHolder, K comparable, T any](compute func(H, K) T) func(H, K) T {
	known := Once(func(H) *lazy.Map[K, T] { return &lazy.Map[K, T]{} })
	return func(holder H, key K) T {
		return known(holder).Get(key, func() T { return compute(holder, key) })
	}
}
