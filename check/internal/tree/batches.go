package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/claudevet/claudevet/check/internal/parallel"
)

// A read of a file that the clone lacks waits for it. One fetch runs at a time, and all that is missed meanwhile goes into the next.
// So there are about as many fetches as reads that follow from each other, provided that the others are made side by side.

// batches fetches blobs. It is safe for concurrent use.
type batches struct {
	store *scratch

	mu sync.Mutex
	// byBlob holds every blob that was asked for, and gathering is the batch that still takes more, if any.
	byBlob    map[string]*batch
	gathering *batch
	// last is the newest batch, which ends after all others.
	last *batch
}

type batch struct {
	ids []string
	// isVital is set where the check cannot go on without every blob, as it can without an old version.
	isVital bool
	// wait returns how long the fetch took. One failure is that of all later batches too.
	wait func() (time.Duration, error)
}

// Each is parallel.Each for work that reads files. In a partial clone it lets many pieces wait for one fetch.
func (r *Repo) Each(n int, work func(i int)) {
	const waiting = 1000
	if r.fetcher != nil && r.fetcher.fillsPartialClone {
		parallel.With(waiting, n, work)
		return
	}
	parallel.Each(n, work)
}

// ask starts fetching those of some blobs that were not asked for yet.
func (b *batches) ask(ids []string, isVital bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range ids {
		if id == "" || b.byBlob[id] != nil {
			continue
		}
		if b.gathering == nil {
			b.gathering = b.after(b.last)
			b.last = b.gathering
		}
		b.gathering.isVital = b.gathering.isVital || isVital
		b.byBlob[id], b.gathering.ids = b.gathering, append(b.gathering.ids, id)
	}
}

// after starts a batch that gathers blobs until another has ended, and a little longer, for the reads that follow from that one.
func (b *batches) after(previous *batch) *batch {
	next := &batch{}
	next.wait = Start(func() (time.Duration, error) {
		var err error
		if previous != nil {
			var took time.Duration
			const shareToGather = 8
			took, err = previous.wait()
			time.Sleep(took / shareToGather)
		}
		b.mu.Lock()
		b.gathering = nil
		b.mu.Unlock()
		if err != nil {
			return 0, err
		}
		start := time.Now()
		if err := b.fetch(next); err != nil {
			return 0, fmt.Errorf("cannot fetch a file that the clone lacks: %w", err)
		}
		return time.Since(start), nil
	})
	return next
}

// fetch goes on without a few blobs that the server lacks, each of which would fail the whole batch. They then show as gaps.
func (b *batches) fetch(wanted *batch) error {
	const mostRefused = 10
	for ids, refused := wanted.ids, 0; len(ids) > 0; refused++ {
		err := b.store.fetch(ids)
		if err == nil {
			break
		}
		_, named, _ := strings.Cut(err.Error(), "not our ref ")
		lacking := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(named, id) })
		if lacking < 0 || wanted.isVital || refused == mostRefused {
			return err
		}
		ids = slices.Delete(ids, lacking, lacking+1)
	}
	return nil
}

// obtain fetches some blobs, and returns once they have come.
func (b *batches) obtain(ids ...string) (err error) {
	b.ask(ids, false)
	for _, id := range ids {
		_, failure := b.holding(id).wait()
		err = cmp.Or(err, failure)
	}
	return err
}

// holding returns the batch of a blob, or nil if none was asked for it.
func (b *batches) holding(id string) *batch {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.byBlob[id]
}

// end waits for all fetches, and returns the first failure.
func (b *batches) end() (err error) {
	b.mu.Lock()
	last := b.last
	b.mu.Unlock()
	if last != nil {
		_, err = last.wait()
	}
	return err
}
