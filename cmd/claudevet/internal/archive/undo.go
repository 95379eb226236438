package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/edit"
)

var errNothingToUndo = errors.New("there is nothing to undo")

// Undo takes back the run with a number, or for 0 the newest that is still in effect, however far that run got.
// A group is skipped whole if one of its files was edited since. One whose files are as before the fix stays open,
// since the fix may be on another branch.
func (a *Archive) Undo(ctx context.Context, number int) (*Outcome, error) {
	// The first look spares a repository that was never fixed an archive.
	if _, err := a.choose(number); err != nil {
		return nil, err
	}
	unlock, err := a.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	run, err := a.choose(number)
	if err != nil {
		return nil, err
	}
	outcome, t := &Outcome{Run: run}, &transaction{}
	defer t.discard()
	var folders []string
	for _, group := range run.Groups {
		if !group.Undone && a.reverseGroup(group, outcome, t) {
			folders = append(folders, group.Folders...)
		}
	}
	a.sweep(run)
	if err := t.stage(); err != nil {
		return nil, fmt.Errorf("%w; no file was changed", err)
	}
	if err := t.commit(); err != nil {
		return nil, fmt.Errorf("%w; run `claudevet undo` again for the rest", err)
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		_ = os.Remove(a.place(folder)) // it stays if it has other files by now
	}
	if err := run.saveManifest(); err != nil {
		return nil, fmt.Errorf("the files are restored, but the archive does not know it yet: %w", err)
	}
	return outcome, nil
}

func (a *Archive) choose(number int) (*Run, error) {
	runs, err := a.Runs()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(runs, func(run *Run) bool { return run.Number == number || number == 0 && !run.Undone() })
	switch {
	case i < 0 && number != 0:
		return nil, fmt.Errorf("there is no run %d in %s; `claudevet undo --list` shows the runs", number, a.root)
	case i < 0:
		return nil, fmt.Errorf("%w in %s", errNothingToUndo, a.root)
	case runs[i].Undone():
		return nil, fmt.Errorf("%w: run %d is already undone", errNothingToUndo, number)
	}
	return runs[i], runs[i].Err
}

// reverseGroup adds what restores a group to the transaction, and reports whether its originals will then be in place.
func (a *Archive) reverseGroup(group *Group, outcome *Outcome, t *transaction) bool {
	var operations []*operation
	reasons := map[string]string{}
	for _, f := range group.Files {
		if c, err := a.reverse(f, outcome.Run.Dir); err != nil {
			reasons[f.Path()] = err.Error()
		} else if c != nil {
			operations = append(operations, &operation{Change: *c, mode: f.Mode, modified: f.Modified})
		}
	}
	if len(reasons) > 0 {
		outcome.Skipped = append(outcome.Skipped, group.skips(reasons, outcome.Run.Dir)...)
		return false
	}
	for _, op := range operations {
		outcome.Changes = append(outcome.Changes, op.Change)
		op.From, op.To = a.place(op.From), a.place(op.To)
	}
	t.operations, group.Undone = append(t.operations, operations...), len(operations) > 0
	return true
}

// reverse returns the change that brings a file's original back, or nil if it is in place.
func (a *Archive) reverse(f File, runDir string) (*edit.Change, error) {
	if f.MadeExecutable {
		return a.reverseBit(f)
	}
	c := &edit.Change{From: a.whereIs(f), To: f.From}
	if c.From != "" {
		var err error
		c.Before, _, err = readRegular(a.place(c.From))
		switch sum := digest(c.Before); {
		case err != nil:
			return nil, err
		case sum == f.Before && c.From == f.From:
			return nil, nil
		case sum != f.Before && sum != f.After:
			return nil, errors.New("it was edited after the fix")
		case c.Moves() && Occupied(a.place(c.From), a.place(c.To)):
			return nil, errors.New("another file has its name now")
		case sum != f.Before && c.To != "" && atomicfile.IsHardLinked(a.place(c.From)):
			return nil, errors.New("it is a hard link now, which replacing the file would split")
		}
	}
	switch {
	case c.From == "" && f.From == "":
		return nil, nil
	case c.From == "" && f.To != "":
		return nil, errors.New("it was removed or moved after the fix")
	case f.From == "":
		return c, nil
	}
	var err error
	if c.After, err = os.ReadFile(filepath.Join(runDir, f.Original)); err != nil {
		return nil, fmt.Errorf("its archived copy cannot be read: %w", errors.Unwrap(err))
	}
	if digest(c.After) != f.Before {
		return nil, errors.New("its archived copy is damaged")
	}
	return c, nil
}

// reverseBit takes the execute bit back. That loses nothing, so later edits to the file do not stand in its way.
func (a *Archive) reverseBit(f File) (*edit.Change, error) {
	info, err := os.Lstat(a.place(f.From))
	switch {
	case err != nil:
		return nil, errors.New("it was removed or moved after the fix")
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Mode()&executeBits == f.Mode&executeBits:
		return nil, nil
	}
	return &edit.Change{From: f.From, To: f.From, Bit: edit.ClearBit}, nil
}

// whereIs returns the path that a file has now, or "".
func (a *Archive) whereIs(f File) string {
	if f.To != "" && Occupied(a.place(f.From), a.place(f.To)) {
		return f.To
	}
	if _, err := os.Lstat(a.place(f.From)); !errors.Is(err, fs.ErrNotExist) {
		return f.From
	}
	return ""
}

// sweep removes what a killed `fix` or `undo` left staged.
func (a *Archive) sweep(run *Run) {
	swept := map[string]bool{}
	for _, group := range run.Groups {
		for _, f := range group.Files {
			for _, path := range []string{f.From, f.To} {
				if dir := filepath.Dir(a.place(path)); path != "" && !swept[dir] {
					swept[dir] = true
					atomicfile.Sweep(dir)
				}
			}
		}
	}
}
