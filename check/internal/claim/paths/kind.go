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
		Resolve: claim.Each(func(m claim.Mention[*mention]) claim.Resolution { return m.Claim.resolve() }),
		Sought:  func(m claim.Mention[*mention]) string { return m.Claim.sought() },
		Guards:  slices.Concat(likenessGuards, formGuards, lossGuards, statementGuards),
	}
}

func (m *mention) resolve() claim.Resolution {
	if !m.mayBeHere() {
		return claim.Unknown(claim.NotAboutRepository)
	}
	var faults []claim.Fault
	if m.isEmptiedPattern() {
		faults = append(faults, claim.Fault{Evidence: claim.RemovedByChange, Report: m.reportEmptiedPattern})
	}
	lost := m.loss()
	// History must not make a finding new, or a shallow clone would give another verdict.
	if lost != nil && (lost.Step == nil || m.page.Base == nil || m.wasClaimedAtBase()) {
		faults = append(faults, lost.Fault(m.reportLoss))
	}
	if m.now.tier != nowhere {
		if m.isRunFromWrongFolder() {
			faults = append(faults, claim.Fault{Evidence: claim.Plausible, Report: m.reportWrongFolder})
		}
		return claim.Holds(m.now.path).Despite(faults...)
	}
	if other, from := m.inOtherCase(); other != "" {
		faults = append(faults, claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return m.reportCase(other, from) }})
	}
	gap := m.deepestFolder()
	doubt := m.doubtAbout(gap)
	if doubt == "" {
		faults = append(faults, claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return m.reportGap(gap) }}.WeakIf(m.place != inLink))
	}
	if m.isScriptOfUserSkill() {
		faults = append(faults, claim.Fault{Evidence: claim.Plausible, Report: m.reportUserScript})
	}
	if lost != nil {
		return claim.Unknown("it was removed before this line was written, and " + doubt).Despite(faults...)
	}
	return claim.Unknown("it is not there and is not known to have been, and " + doubt).Despite(faults...)
}

// subjects are the paths that a page names.
var subjects = claim.Once(func(on *claim.Page) map[string]bool {
	all := map[string]bool{}
	for _, r := range referencesIn(on.Source) {
		all[r.Subject] = true
	}
	return all
})

// wasClaimedAtBase reports whether the base had this claim: in the same file, or on a line that the change moved here.
func (m *mention) wasClaimedAtBase() bool {
	old := m.page.AtBase()
	return old != nil && subjects(old)[m.Subject] || m.page.MovedHere(m.page.LineAt(m.Spot))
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

// loss looks for a place that the reference led to more directly than it now does: at the base, and then in history.
func (m *mention) loss() *claim.Loss {
	m.findLoss.Do(func() {
		if m.now.tier == anchored {
			return
		}
		if m.was = m.locationAtBase(); m.was.tier != nowhere {
			m.lost = m.page.NewLoss(m.was.path, nil)
			return
		}
		history := m.page.History()
		m.was = m.page.find(search{tree: history.Gone, doc: m.page.Doc, accept: func(p string) bool { return !m.page.Exists(p) }}, m.reference)
		if m.was.tier <= m.now.tier {
			return
		}
		if step := history.Removal(m.was.path); step != nil {
			m.lost = m.page.NewLoss(m.was.path, step)
		}
	})
	return m.lost
}

func (m *mention) locationAtBase() location {
	p := m.page
	if p.Base == nil {
		return location{}
	}
	doc := p.Doc
	if old := p.AtBase(); old != nil {
		doc = old.Doc
	}
	was := p.find(search{tree: p.Base.Tree, doc: doc}, m.reference)
	// A relative reference also breaks when the file that holds it moves.
	isRelative := m.place == inLink || m.dotted
	if was.tier > m.now.tier && (isRelative || !p.Exists(was.path)) {
		return was
	}
	return location{}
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
