package paths

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// A sure fix is applied unasked, so it needs a mention that can mean nothing else. This file holds the doubts.

// isSureMove reports whether the mention meant the lost path, and should now name the new one.
func (m *mention) isSureMove(moved string) bool {
	return !m.staysTrueAsEnd() && m.meansOnlyLostPath(moved) && m.isSameThing(moved) && !m.isHedged() && m.page.SaidBefore(m.lost, m.pathText())
}

func (m *mention) meansOnlyLostPath(moved string) bool {
	switch {
	case m.place == inLink:
		return true
	case m.now.tier != nowhere && m.now.path != moved, m.was.matches > 1:
		return false
	case m.wasExact():
		return true
	}
	// A bare name, or the end of a path, must have been the only one that the repository ever had.
	for _, t := range []*tree.Tree{m.page.Tree, m.earlierTree()} {
		for _, p := range t.Ending(m.name) {
			if p != m.lost.Path && p != moved {
				return false
			}
		}
	}
	if m.isFolder && usualFolders.Has(m.name) && m.place != inDrawing {
		return false
	}
	return m.page.IsProjectGuide() || m.page.speaksOfProject()
}

// earlierTree lists the files among which the lost one was found.
func (m *mention) earlierTree() *tree.Tree {
	if m.lost.Step == nil {
		return m.page.Base.Tree
	}
	return m.page.History().Gone
}

// isSameThing is false for a file that was retired or split rather than moved, and for a pairing that rests on likeness alone.
func (m *mention) isSameThing(moved string) bool {
	old := m.lost.Path
	isRetired := tree.IsArchived(moved) && !tree.IsArchived(old) || strings.HasPrefix(path.Base(moved), path.Base(old)+".") && m.isFile()
	isOtherSort := tree.IsTest(moved) != tree.IsTest(old) || m.isFile() && sortOf(moved) != sortOf(old)
	keepsNameOrFolder := path.Base(moved) == path.Base(old) || tree.Within(moved, tree.Parent(old))
	return !isRetired && !isOtherSort && (keepsNameOrFolder || m.lost.Step == nil)
}

// sortOf tells code from documents and data.
func sortOf(p string) [3]bool { return [3]bool{vocab.IsSource(p), vocab.IsProse(p), vocab.IsData(p)} }

// isHedged reports whether the words around a path might make the old name the right one. A link has to work whatever they say.
func (m *mention) isHedged() bool {
	const mayMeanOther = prose.Gone | prose.Banned | prose.Example | prose.Outside | prose.Naming
	return m.place != inLink && m.says().Has(mayMeanOther)
}
