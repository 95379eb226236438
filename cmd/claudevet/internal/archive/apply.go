package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/edit"
)

// Outcome is what Apply or Undo did.
type Outcome struct {
	// Run is nil if Apply wrote nothing.
	Run     *Run
	Changes []edit.Change
	Skipped []Skip
}

// Skip is a file that was left alone.
type Skip struct {
	Path, Reason string
	// Original is the place of the archived copy, if there is one.
	Original string
}

// Apply saves the originals and then makes the changes. A group is skipped whole if one of its files is not as it was read.
func (a *Archive) Apply(ctx context.Context, groups [][]edit.Change) (*Outcome, error) {
	unlock, err := a.lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w; no file was changed", err)
	}
	defer unlock()
	run, outcome := a.plan(groups)
	if len(run.Groups) == 0 {
		return outcome, nil
	}
	t := &transaction{}
	defer t.discard()
	if err := a.prepare(run, outcome.Changes, t); err != nil {
		_ = os.RemoveAll(run.Dir) // it holds only copies of files that are unchanged
		return nil, fmt.Errorf("%w; no file was changed", err)
	}
	if err := t.commit(); err != nil {
		return nil, fmt.Errorf("%w; `claudevet undo` takes back what was changed, and the originals are in %s", err, run.Dir)
	}
	outcome.Run = run
	return outcome, nil
}

// plan parts the groups into those that can be written and those that are skipped.
func (a *Archive) plan(groups [][]edit.Change) (*Run, *Outcome) {
	outcome, run := &Outcome{}, &Run{Version: formatVersion, Time: time.Now().UTC().Truncate(time.Second), Root: a.root}
	for _, changes := range groups {
		if group, skipped := a.record(changes, len(outcome.Changes)); group == nil {
			outcome.Skipped = append(outcome.Skipped, skipped...)
		} else {
			run.Groups, outcome.Changes = append(run.Groups, group), append(outcome.Changes, changes...)
		}
	}
	return run, outcome
}

// record describes a group for the manifest, or says why it must be skipped. Its originals are numbered after earlier ones.
func (a *Archive) record(changes []edit.Change, earlier int) (*Group, []Skip) {
	group, reasons := &Group{}, map[string]string{}
	for i, c := range changes {
		f := File{From: c.From, To: c.To, MadeExecutable: c.Bit == edit.SetBit}
		content, info, err := a.verify(c)
		if err != nil {
			reasons[f.Path()] = err.Error()
		} else if info != nil {
			// The suffix keeps Claude Code from loading a copy, wherever it is launched.
			f.Original = fmt.Sprintf("%d-%.50s.orig", earlier+i+1, path.Base(c.From))
			f.Mode, f.Modified, f.Before, f.content = info.Mode().Perm(), info.ModTime().UTC(), digest(content), content
		}
		if f.MadeExecutable {
			c.After = content
		}
		if c.To != "" {
			f.After = digest(c.After)
			for _, folder := range missingFolders(a.place(c.To)) {
				group.Folders = append(group.Folders, filepath.ToSlash(strings.TrimPrefix(folder, a.root+string(filepath.Separator))))
			}
		}
		group.Files = append(group.Files, f)
	}
	if len(reasons) > 0 {
		return nil, group.skips(reasons, "")
	}
	return group, nil
}

// skips lists all of a group's files, given the reasons against some of them.
func (g *Group) skips(reasons map[string]string, runDir string) []Skip {
	var skips []Skip
	culprit := g.Files[slices.IndexFunc(g.Files, func(f File) bool { return reasons[f.Path()] != "" })].Path()
	for _, f := range g.Files {
		skip := Skip{Path: f.Path(), Reason: cmp.Or(reasons[f.Path()], "it changes together with "+culprit)}
		if runDir != "" && f.Original != "" {
			skip.Original = filepath.Join(runDir, f.Original)
		}
		skips = append(skips, skip)
	}
	return skips
}

// verify makes sure that a change starts from what is on disk, and returns that: nothing for a file that is created.
// An execute bit suits any content.
func (a *Archive) verify(c edit.Change) ([]byte, fs.FileInfo, error) {
	if c.To != "" && c.To != c.From && Occupied(a.place(c.From), a.place(c.To)) {
		return nil, nil, fmt.Errorf("%s exists now", c.To)
	}
	if c.From == "" {
		return nil, nil, nil
	}
	content, info, err := readRegular(a.place(c.From))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("it is not on the disk")
	case err == nil && c.Bit == edit.KeepBit && !bytes.Equal(content, c.Before):
		err = errors.New("it changed since it was read")
	}
	return content, info, err
}

// prepare does everything that takes space.
func (a *Archive) prepare(run *Run, changes []edit.Change, t *transaction) error {
	if err := a.save(run); err != nil {
		return fmt.Errorf("cannot archive the originals: %w", err)
	}
	for _, c := range changes {
		c.From, c.To = a.place(c.From), a.place(c.To)
		t.operations = append(t.operations, &operation{Change: c})
	}
	if err := t.stage(); err != nil {
		return err
	}
	// Syncing the copies took time, in which an editor or Claude Code may have saved a file.
	for _, c := range changes {
		if _, _, err := a.verify(c); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(c.From, c.To), err)
		}
	}
	return nil
}

func (a *Archive) save(run *Run) error {
	numbers, err := a.numbers()
	if err != nil {
		return err
	}
	run.Number = slices.Max(append(numbers, 0)) + 1
	if err := os.Mkdir(a.runDir(run.Number), 0o700); err != nil {
		return err
	}
	run.Dir = a.runDir(run.Number)
	for _, group := range run.Groups {
		for _, f := range group.Files {
			if f.Original == "" {
				continue
			}
			if err := atomicfile.Write(filepath.Join(run.Dir, f.Original), f.content, 0o600); err != nil {
				return err
			}
		}
	}
	return run.saveManifest()
}
