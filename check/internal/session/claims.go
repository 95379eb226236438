package session

import (
	"sync"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// claims prepares to judge both sides with the same history.
func (s *Session) claims() *claim.Comparison {
	comparison, oldest := &claim.Comparison{Head: s.Head.Project, Change: s.Change}, s.Head
	if s.Base != nil {
		comparison.Base, oldest = s.Base.Project, s.Base
	}
	comparison.History = sync.OnceValue(func() *tree.History {
		var paths []string
		for _, doc := range oldest.Project.Documents {
			if doc.ImportedBy == nil {
				paths = append(paths, doc.Path)
			}
		}
		return oldest.Tree.History(paths)
	})
	return comparison
}
