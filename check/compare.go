package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

// compare marks the findings that are new, and works out which are fixed.
func (s *session) compare() {
	base := baseFindings{Findings: s.Base.Findings, Counted: s.Base.Counted(), Unchecked: slices.Concat(s.Base.Unchecked, s.hiddenAtBase())}
	// A finding that went with its file, or that can no longer be seen, is not fixed.
	withFile := map[string]int{}
	s.Fixed = slices.DeleteFunc(markNew(s.Head.Findings, base, s.Change), func(f finding.Finding) bool {
		old := s.Base.Document(f.File)
		if old != nil && s.isDropped(old) {
			withFile[f.File]++
			return true
		}
		now := s.successor(f.File)
		return now != nil && now.WhyUnchecked() != ""
	})
	for _, old := range s.Selected(s.Base) {
		isMinor := old.Type == load.SkillFile || old.Type == load.MemoryTopic
		if s.isDropped(old) && (!isMinor || withFile[old.Path] > 0) {
			s.Notes = append(s.Notes, finding.Note{New: true, Message: s.describeDropped(old, withFile[old.Path])})
		}
	}
}

// hiddenAtBase returns the findings that the base may have had too, in files of which git holds only an LFS pointer.
// Hazards are not among them, since to miss a new one costs more.
func (s *session) hiddenAtBase() (hidden []rules.Identity) {
	for _, f := range s.Head.Findings {
		if old := s.Base.Document(f.File); old != nil && tree.IsLFSPointer(old.Raw) && f.Kind != finding.Security {
			hidden = append(hidden, rules.IdentityOf(&f))
		}
	}
	return hidden
}

// successor returns the instruction file that one of the base's became, or nil.
func (s *session) successor(old string) *load.Document {
	return s.Head.Document(cmp.Or(s.Change.MovedTo(old), old))
}

// isDropped reports whether the change left nothing of one of the base's instruction files to check.
func (s *session) isDropped(old *load.Document) bool {
	if s.Head.Document(old.Path) != nil || s.successor(old.Path) != nil {
		return false
	}
	// A link that was mended, or settings that lost their last hook, are still there.
	return old.Type == load.Imported || s.Head.Tree.WithIgnored().Stat(old.Path) == tree.Missing
}

func (s *session) describeDropped(old *load.Document, findings int) string {
	message := fmt.Sprintf("this change removes the instruction file `%s`", old.Path)
	switch moved := s.Change.MovedTo(old.Path); {
	case moved != "":
		message = fmt.Sprintf("this change moves `%s` to `%s`, where it is not checked", old.Path, moved)
	case !s.Change.Removed(old.Path):
		message = fmt.Sprintf("after this change nothing imports `%s`", old.Path)
	}
	if findings > 0 {
		message += fmt.Sprintf(", which takes %s out of the score unfixed", display.Count(findings, "finding"))
	}
	return message
}
