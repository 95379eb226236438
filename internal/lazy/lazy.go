// Package lazy puts work off until it is needed, and does it once. Most checks need little of what the program knows.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles an expression on its first call.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Map holds values that are computed once for each key. Its zero value is ready, and it is safe for concurrent use.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns a key's value. The first caller computes it, and any others wait.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}
