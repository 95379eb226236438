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
	next := Set{s.files, maps.Clone(s.drafts), maps.Clone(s.whole), s.executable}
	for _, e := range edits {
		if err := next.add(e); err != nil {
			return err
		}
	}
	*s = next
	return nil
}

func (s *Set) add(e finding.Edit) error {
	switch {
	case e.Op == finding.Replace || e.Op == finding.Append:
		return s.addText(e)
	case e.Op == finding.MakeExecutable && e.File != "":
		s.executable = append(s.executable, e.File)
	case s.whole[e.File] != e:
		return s.addWhole(e)
	}
	return nil
}

// addText edits a copy of the file's draft, since the finding's next edit may fail.
func (s *Set) addText(e finding.Edit) error {
	raw, exists := s.files[e.File]
	switch {
	case !exists:
		return fmt.Errorf("%s: %w", e.File, ErrOutdated)
	case s.whole[e.File].Op == finding.Remove:
		return fmt.Errorf("%s: %w", e.File, ErrOverlap)
	case s.drafts[e.File] == nil:
		s.drafts[e.File] = newDraft(raw)
	}
	d := *s.drafts[e.File]
	d.splices, s.drafts[e.File] = slices.Clone(d.splices), &d
	return d.add(e)
}

func (s *Set) addWhole(e finding.Edit) error {
	_, exists := s.files[e.File]
	_, taken := s.files[e.To]
	switch {
	case e.File == "" || (e.Op == finding.Move) != (e.To != "") || !slices.Contains([]finding.Op{finding.Create, finding.Remove, finding.Move}, e.Op):
		return errors.New("an edit lacks its operation, file or destination")
	case exists == (e.Op == finding.Create) || taken:
		return fmt.Errorf("%s: %w", e.File, ErrOutdated)
	case s.whole[e.File].Op != "", e.To != "" && s.whole[e.To].Op != "",
		e.Op == finding.Remove && s.drafts[e.File] != nil:
		return fmt.Errorf("%s: %w", e.File, ErrOverlap)
	}
	s.whole[e.File], s.whole[e.To] = e, e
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
