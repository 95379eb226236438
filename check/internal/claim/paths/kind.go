// Package paths judges the files and folders that a text names or links to.
package paths

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/configured"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Kind is a path in prose, code, a command or a drawing. Links is a link's destination, which is looked up and doubted alike.
var (
	Kind  = newKind("path", func(m *mention) bool { return m.place != inLink })
	Links = newKind("link", func(m *mention) bool { return m.place == inLink })
)

func newKind(name string, picks func(*mention) bool) *claim.Kind[*mention] {
	return &claim.Kind[*mention]{
		Name: name,
		Extract: func(on *claim.Page) []*mention {
			return slices.DeleteFunc(slices.Clone(pageOf(on).mentions), func(m *mention) bool {
				return !picks(m) || m.isJudgedByOthers() || configured.AbortsSkill(on, m.Start, m.End)
			})
		},
		Resolve: func(m claim.Mention[*mention]) claim.Resolution { return m.Claim.resolve() },
		Sought:  func(m claim.Mention[*mention]) string { return m.Claim.sought() },
	}
}

func (m *mention) resolve() claim.Resolution {
	if !m.mayBeHere() {
		return claim.Unknown(claim.NotAboutRepository)
	}
	if m.now.tier != nowhere {
		return claim.Holds(m.now.path).Despite(m.guarded(m.patternFault()), m.guarded(m.lossFault()), m.guarded(m.placeFault()))
	}
	absence, doubt := m.absenceFault()
	past := "it is not there and is not known to have been"
	if m.loss() != nil {
		past = "it was removed before this line named it"
	}
	return claim.Unknown(past+", and "+doubt).Despite(m.guarded(m.lossFault()), m.guarded(absence))
}

// isJudgedByOthers is true for an import, and for a memory index's link to a topic.
func (m *mention) isJudgedByOthers() bool {
	imports := m.page.Doc.Imports
	if next := sort.Search(len(imports), func(i int) bool { return imports[i].End > m.Start }); next < len(imports) && imports[next].Start <= m.Start {
		// What could never be imported, such as `@docs/a.mdc`, still names a file.
		imp := imports[next]
		return imp.Missing || imp.Fault != load.ImportSound || m.page.Exists(imp.Target)
	}
	namesTopic := m.place == inLink || vocab.Extension(m.name) == "md" && !strings.Contains(m.name, "/")
	return m.page.Doc.Type == load.MemoryIndex && namesTopic
}

// bundleFolders are the usual folders of a skill.
const bundleFolders vocab.Words = " references reference scripts assets templates resources examples rules "

// mayBeHere is false for a path that may be about another repository. A file for use elsewhere still answers for what it brings along.
func (m *mention) mayBeHere() bool {
	first, _, nested := strings.Cut(m.name, "/")
	inOwnFolder := m.page.Doc.Bundle != "" && m.under == "" && nested && bundleFolders.Has(first)
	return m.page.AboutRepository || m.place == inLink && !m.rooted || m.bundled || inOwnFolder
}

func (m *mention) sought() string {
	var folders []string
	for _, base := range slices.Compact(bases(m.page.Doc, m.reference)) {
		if base == "" {
			folders = append(folders, "the root")
		} else {
			folders = append(folders, "`"+base+"/`")
		}
	}
	if m.place == inLink {
		return fmt.Sprintf("`%s` from %s", m.name, strings.Join(folders, ", "))
	}
	return fmt.Sprintf("`%s` from %s, and as the end of any path", m.path(), strings.Join(folders, ", "))
}
