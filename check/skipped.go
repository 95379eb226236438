package check

import (
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

// Skipped lists what a judged session could not check.
func (s *session) Skipped() []finding.Skipped {
	skipped := []finding.Skipped{}
	for _, left := range s.Head.Project.LeftOut {
		if s.Selects(&load.Document{Path: left.Path}) {
			skipped = append(skipped, finding.Skipped{File: left.Path, Reason: left.Reason})
		}
	}
	for _, doc := range s.Selected(s.Head) {
		if reason := doc.WhyUnchecked(); reason != "" {
			skipped = append(skipped, finding.Skipped{File: doc.Path, Reason: reason, New: s.Base != nil && !s.wasUnchecked(doc.Path)})
		}
	}
	skipped = append(skipped, s.unreadEvidence()...)
	for _, reason := range s.Repo.Gaps() {
		skipped = append(skipped, finding.Skipped{Reason: reason})
	}
	return skipped
}

func (s *session) wasUnchecked(file string) bool {
	old := s.Base.Document(s.pathAtBase(file))
	return old != nil && old.WhyUnchecked() != ""
}

// unreadEvidence lists the files, such as manifests, that references were to be checked against but that could not be read.
func (s *session) unreadEvidence() (skipped []finding.Skipped) {
	atHead, atBase := s.Head.unreadEvidence(), map[string]error{}
	if s.Base != nil {
		atBase = s.Base.unreadEvidence()
	}
	for _, file := range slices.Sorted(maps.Keys(atHead)) {
		reason := atHead[file].Error() + ", so references to what it defines are unchecked"
		skipped = append(skipped, finding.Skipped{File: file, Reason: reason, New: s.Base != nil && atBase[file] == nil})
	}
	for _, file := range slices.Sorted(maps.Keys(atBase)) {
		if atHead[file] == nil {
			skipped = append(skipped, finding.Skipped{File: file, Reason: "at the base " + atBase[file].Error() + ", so what this change removed from it is unchecked"})
		}
	}
	return skipped
}

// unreadEvidence leaves out instruction files, which have reasons of their own.
func (of *side) unreadEvidence() map[string]error {
	unread := of.Tree.Unread()
	maps.DeleteFunc(unread, func(file string, _ error) bool { return of.Document(file) != nil })
	for _, left := range of.Project.LeftOut {
		delete(unread, left.Path)
	}
	return unread
}
