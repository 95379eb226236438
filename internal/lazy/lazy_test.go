package lazy

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	var squares Map[int, int]
	var calls atomic.Int32
	var callers sync.WaitGroup
	for i := range 30 {
		callers.Go(func() {
			n := i % 3
			if got := squares.Get(n, func() int { calls.Add(1); return n * n }); got != n*n {
				t.Errorf("key %d gave %d", n, got)
			}
		})
	}
	if callers.Wait(); calls.Load() != 3 {
		t.Errorf("computed %d times for 3 keys", calls.Load())
	}
}
