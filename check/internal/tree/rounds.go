package tree

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

const (
	// maxRounds bounds the fetches for one piece of work. A round is needed for each read that waits on another, as in a file moved twice.
	maxRounds = 5
	// maxSingles is how many files are fetched one by one, outside a pass, before the rest of the compared commits comes in one batch.
	maxSingles = 8
)

// errPending is the answer to a read that the next pass will get. Nothing that rests on it may be kept or reported.
var errPending = fmt.Errorf("%w yet", ErrMissingBlob)

// InRounds runs a pass of work until it has found every file that it reads. In a pass, a file that the clone lacks is just missing;
// between passes, all of those are fetched at once. So the work may read whatever it likes, at the cost of a few round trips.
// The pass must start afresh each time, and leave nothing running. After the last round, missing files stay so and show in Gaps.
func (r *Repo) InRounds(pass func() error) error {
	f := r.fetcher
	if f == nil {
		return pass()
	}
	f.inPass, f.batches = true, 0
	defer func() { f.inPass, f.pending = false, nil }()
	for f.batches < maxRounds {
		f.pending = map[string]bool{}
		if err := pass(); len(f.pending) == 0 {
			return err
		}
		if err := f.fetchMissed(slices.Collect(maps.Keys(f.pending))); err != nil {
			return err
		}
		r.rounds++
	}
	f.pending = nil
	return pass()
}

// MayRepeatPass reports whether InRounds may call its pass more than once.
func (r *Repo) MayRepeatPass() bool { return r.fetcher != nil }

// hasPutOffReads reports whether the pass under way has missed a file that the next one will get.
func (r *Repo) hasPutOffReads() bool {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	return r.fetcher != nil && len(r.fetcher.pending) > 0
}

// expectVersions notes that some files' old versions will be read. Nearly every question about the past starts with them,
// so fetching them on the first miss saves a whole pass.
func (r *Repo) expectVersions(v *versions, paths iter.Seq[string]) {
	if r.fetcher == nil {
		return
	}
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	r.fetcher.together = map[string]bool{}
	for p := range paths {
		for _, version := range v.Versions(p) {
			if version.Exists() {
				r.fetcher.together[version.id] = true
			}
		}
	}
}

// askFor has the next round bring versions of files. It is for a pass in which a read was just put off.
func (r *Repo) askFor(versions []Version) {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	for _, version := range versions {
		if version.Exists() {
			r.fetcher.pending[version.id] = true
		}
	}
}

// obtain deals with a blob that a read found missing. It returns nil if the read is worth repeating now.
func (f *fetcher) obtain(id string) error {
	switch {
	case f == nil || f.err != nil || f.refused[id]:
		return ErrMissingBlob
	case f.pending != nil && f.together[id] && f.batches < maxRounds-1:
		ids := slices.Collect(maps.Keys(f.together))
		f.together = nil
		return f.fetchMissed(ids)
	case f.pending != nil:
		f.pending[id] = true
		return errPending
	case f.inPass:
		return fmt.Errorf("%w, and the limit of %d rounds of fetching is reached", ErrMissingBlob, maxRounds)
	}
	wanted := []string{id}
	if f.singles++; f.singles > maxSingles {
		if !f.absent[id] {
			return ErrMissingBlob
		}
		wanted = slices.Collect(maps.Keys(f.absent))
	}
	if err := f.fetchMissed(wanted); err != nil {
		return errors.Join(ErrMissingBlob, err)
	}
	return nil
}

// fetchMissed goes on without a blob that the server lacks, which would otherwise fail the whole batch. That blob then shows as a gap.
func (f *fetcher) fetchMissed(ids []string) error {
	for {
		f.batches++
		ids = slices.DeleteFunc(ids, func(id string) bool { return f.refused[id] })
		err := f.fetchBlobs(ids)
		if err == nil {
			return nil
		}
		_, named, _ := strings.Cut(err.Error(), "not our ref ")
		lacking := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(named, id) })
		if lacking < 0 {
			f.err = fmt.Errorf("cannot fetch a file that the clone lacks: %w", err)
			return f.err
		}
		if f.refused[ids[lacking]] = true; f.batches >= maxRounds {
			return nil
		}
	}
}
