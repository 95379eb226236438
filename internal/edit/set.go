package edit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
)

// Change is what becomes of one file.
type Change struct {
	// From is "" for a file that is created, and To for one that is removed. They differ for one that moves.
	From, To      string
	Before, After []byte
	// Bit is set on a change to the execute bit. It changes nothing else, and needs no content.
	Bit Bit
}

// Bit is what becomes of a file's execute bit.
type Bit uint8

// The changes to an execute bit.
const (
	KeepBit Bit = iota
	SetBit
	ClearBit
)

// Set gathers edits that can all be applied to the same files.
type Set struct {
	files  map[string][]byte
	drafts map[string]*draft
	// whole holds the Create, Remove or Move under each path that it names.
	whole map[string]finding.Edit
	// executable holds the files that get their execute bit.
	executable []string
}

// NewSet starts from the files that exist, by path.
func NewSet(files map[string][]byte) *Set {
	return &Set{files: files, drafts: map[string]*draft{}, whole: map[string]finding.Edit{}}
}

// Add takes all of one finding's edits, or none.
func (s *Set) Add(edits []finding.Edit) error {
	splices := map[*draft][]splice{}
	var claimed, executable []string
	for _, e := range edits {
		var err error
		switch {
		case e.Op == finding.Replace || e.Op == finding.Append:
			err = s.addText(e, splices)
		case e.Op == finding.MakeExecutable && e.File != "":
			executable = append(executable, e.File)
		case s.whole[e.File] != e:
			if err = s.checkWhole(e); err == nil {
				claimed = append(claimed, e.File, e.To)
				s.whole[e.File], s.whole[e.To] = e, e
			}
		}
		if err != nil {
			for d, before := range splices {
				d.splices = before
			}
			for _, file := range claimed {
				delete(s.whole, file)
			}
			return err
		}
	}
	s.executable = append(s.executable, executable...)
	return nil
}

// addText notes in undo the splices that a draft had before.
func (s *Set) addText(e finding.Edit, undo map[*draft][]splice) error {
	raw, exists := s.files[e.File]
	switch {
	case !exists:
		return fmt.Errorf("%s: %w", e.File, ErrOutdated)
	case s.whole[e.File].Op == finding.Remove:
		return fmt.Errorf("%s: %w", e.File, ErrOverlap)
	case s.drafts[e.File] == nil:
		s.drafts[e.File] = newDraft(raw)
	}
	d := s.drafts[e.File]
	if _, noted := undo[d]; !noted {
		undo[d] = slices.Clone(d.splices)
	}
	return d.add(e)
}

func (s *Set) checkWhole(e finding.Edit) error {
	_, exists := s.files[e.File]
	_, taken := s.files[e.To]
	switch {
	case e.File == "" || (e.Op == finding.Move) != (e.To != "") || !slices.Contains([]finding.Op{finding.Create, finding.Remove, finding.Move}, e.Op):
		return errors.New("an edit lacks its operation, file or destination")
	case exists == (e.Op == finding.Create) || taken:
		return fmt.Errorf("%s: %w", e.File, ErrOutdated)
	case s.whole[e.File].Op != "", e.To != "" && s.whole[e.To].Op != "",
		e.Op == finding.Remove && s.drafts[e.File] != nil && len(s.drafts[e.File].splices) > 0:
		return fmt.Errorf("%s: %w", e.File, ErrOverlap)
	}
	return nil
}

// Changes returns what the edits come to, ordered by path, with the execute bits last.
func (s *Set) Changes() []Change {
	var changes []Change
	files := slices.AppendSeq(slices.Collect(maps.Keys(s.drafts)), maps.Keys(s.whole))
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		c := Change{From: file, To: file, Before: s.files[file], After: s.files[file]}
		if d := s.drafts[file]; d != nil {
			c.After = d.result()
		}
		switch e := s.whole[file]; {
		case e.Op != "" && e.File != file:
			continue
		case e.Op == finding.Create:
			c.From, c.After = "", []byte(e.New)
		case e.Op == finding.Remove:
			c.To, c.After = "", nil
		case e.Op == finding.Move:
			c.To = e.To
		}
		if c.From != c.To || !bytes.Equal(c.Before, c.After) {
			changes = append(changes, c)
		}
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(s.executable))) {
		changes = append(changes, Change{From: file, To: file, Bit: SetBit})
	}
	return changes
}
