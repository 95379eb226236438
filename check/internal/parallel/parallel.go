// Package parallel spreads work over a few goroutines. One for each piece would cost more, since each grows its stack anew.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each number below n. A panic in it reaches the caller.
func Each(n int, work func(i int)) { With(runtime.GOMAXPROCS(0), n, work) }

// With is Each for work that waits on other processes, and so needs more workers than there are cores. The caller is one of them.
func With(workers, n int, work func(i int)) {
	var next atomic.Int64
	var helpers sync.WaitGroup
	failures := make([]error, workers)
	serve := func(worker int) {
		failures[worker] = Catch(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	for worker := 1; worker < min(workers, n); worker++ {
		helpers.Go(func() { serve(worker) })
	}
	serve(0)
	helpers.Wait()
	if err := cmp.Or(failures...); err != nil {
		panic(err)
	}
}
