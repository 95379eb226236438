package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

const (
	keptRuns  = 10
	runPrefix = "run-"
	runSuffix = ".json"
)

// Store keeps runs. Each is a file that only its own process writes, and replaces whole, so runs at once need no lock.
// The zero Store keeps nothing.
type Store struct {
	// project holds one repository's runs; user holds again their reviews of the user's files, for all repositories.
	project, user string
	// byPlace is where the first release kept the runs of whatever repository lay at this path, or "". Nothing is added there.
	byPlace string
	// repository tells this repository's runs from others that were put into the same folder.
	repository string
	mode       fs.FileMode
}

// OpenStore returns a repository's store, in dir or else in the user's cache folder.
func OpenStore(dir string, repo *tree.Repo) (Store, error) {
	var s Store
	if identity := repo.Identity(); identity != "" {
		s.repository = digest(identity)
	}
	if dir != "" {
		// A container writes these as root, and the runner's own user packs them up.
		s.project, s.user, s.mode = dir, filepath.Join(dir, "user"), 0o755
		return s, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Store{}, fmt.Errorf("there is no folder for saved runs: %w", err)
	}
	dir = filepath.Join(cache, "claudevet", "runs")
	s.project, s.user, s.mode = filepath.Join(dir, filepath.Base(repo.Root)+"-"+digest(repo.Root)[:12]), filepath.Join(dir, "user"), 0o700
	if s.repository != "" {
		s.project, s.byPlace = filepath.Join(dir, s.repository), s.project
	}
	return s, nil
}

func (s Store) ownRuns() ([]*Run, []error) {
	runs, problems := readRuns(s.project)
	older, more := readRuns(s.byPlace)
	foreign := func(run *Run) bool { return run.Repository != "" && run.Repository != s.repository }
	return slices.DeleteFunc(append(runs, older...), foreign), append(problems, more...)
}

// Runs returns the repository's runs, newest first, and with user also other repositories' reviews of the user's files.
// What cannot be read is left out and described.
func (s Store) Runs(user bool) (runs []*Run, problems []error) {
	runs, problems = s.ownRuns()
	if user {
		shared, more := readRuns(s.user)
		for _, run := range shared {
			if !slices.ContainsFunc(runs, func(own *Run) bool { return own.ID == run.ID }) {
				runs = append(runs, run)
			}
		}
		problems = append(problems, more...)
	}
	slices.SortFunc(runs, newestFirst)
	return runs, problems
}

func newestFirst(a, b *Run) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID)) }

func readRuns(dir string) (runs []*Run, problems []error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf("cannot read the saved runs: %w", err)}
	}
	for _, entry := range entries {
		id, isRun := strings.CutPrefix(entry.Name(), runPrefix)
		if !isRun || !strings.HasSuffix(id, runSuffix) || !entry.Type().IsRegular() {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(name)
		var run *Run
		if err == nil {
			run, err = decodeRun(data)
		}
		switch {
		case err == nil:
			run.ID, run.dir = strings.TrimSuffix(id, runSuffix), dir
			runs = append(runs, run)
		case !errors.Is(err, fs.ErrNotExist): // another process may have pruned it
			problems = append(problems, fmt.Errorf("the saved run %s is left out: %w", name, err))
		}
	}
	return runs, problems
}

func decodeRun(data []byte) (*Run, error) {
	run := &Run{}
	// A field of another type does not stop the decoder, so the version is known even then.
	switch err := json.Unmarshal(data, run); {
	case run.Version > formatVersion:
		return nil, fmt.Errorf("it has format %d, from a newer claudevet", run.Version)
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w)", err)
	case run.Version < 1:
		return nil, errors.New("it is damaged (it has no version)")
	}
	return run, nil
}

func (s Store) save(run *Run) error {
	if s.project == "" {
		return nil
	}
	run.Repository = s.repository
	shared := *run
	shared.Scope = "the user's files"
	shared.Reviews = slices.DeleteFunc(slices.Clone(run.Reviews), func(review Review) bool { return !review.User })
	if slices.ContainsFunc(shared.Reviews, func(review Review) bool { return !review.Reused && review.Error == "" }) {
		if err := s.write(s.user, &shared); err != nil {
			return err
		}
	}
	return s.write(s.project, run)
}

func (s Store) write(dir string, run *Run) error {
	data, err := json.MarshalIndent(run, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, s.mode); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, runPrefix+run.ID+runSuffix), append(data, '\n'), s.mode&^0o111)
}

// prune leaves alone what it cannot read, which may belong to a newer release.
func (s Store) prune() (err error) {
	own, _ := s.ownRuns()
	shared, _ := readRuns(s.user)
	for _, runs := range [][]*Run{own, shared} {
		slices.SortFunc(runs, newestFirst)
		for _, run := range runs[min(len(runs), keptRuns):] {
			err = errors.Join(err, remove(run.dir, run))
		}
	}
	return err
}

// Delete removes a run, with its reviews of the user's files.
func (s Store) Delete(run *Run) error {
	return errors.Join(remove(run.dir, run), remove(s.user, run))
}

func remove(dir string, run *Run) error {
	if err := os.Remove(filepath.Join(dir, runPrefix+run.ID+runSuffix)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
