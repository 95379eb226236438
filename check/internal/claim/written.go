package claim

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Oldest returns the world that History ends in: the base, or without one this world.
func (w *World) Oldest() *World {
	if w.Base != nil {
		return w.Base
	}
	return w
}

// LineIsOlder reports whether the line at a spot was last written before a loss. A nil loss stands for the change under test.
// It is false where history cannot tell.
func (p *Page) LineIsOlder(s *Spot, loss *Loss) bool {
	if loss == nil || loss.Step == nil {
		return p.Base != nil && p.oldestWith(p.lineKeyAt(s)) != nil
	}
	page := p.oldestWith(p.lineKeyAt(s))
	if page == nil || !page.isInGit() {
		return false
	}
	// This much is known without reading old files, which a clone may lack.
	if _, changedSince := p.History().VersionAfter(loss.Step.Previous(), page.Doc.Path); !changedSince {
		return true
	}
	written := p.LineWritten(s)
	return written != nil && written.Age > loss.Step.Age
}

func (p *Page) isInGit() bool {
	return p.Tree.Tracked(p.Doc.Path) || len(p.History().Versions(p.Doc.Path)) > 0
}

// LineWritten returns the step of history that last wrote the line at a spot. To move or realign a line is not to write it.
// It returns nil if that cannot be known, or if the change under test wrote the line.
func (p *Page) LineWritten(s *Spot) *tree.Step {
	key := p.lineKeyAt(s)
	page := p.oldestWith(key)
	if page == nil {
		return nil
	}
	return page.heldSince(func(then *Text) bool { return linesOf(then)[key] })
}

// linesOf holds the keys of a text's lines.
var linesOf = Once(func(t *Text) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(t.Source) {
		lines[lineKey(line)] = true
	}
	return lines
})

// lineKey leaves out what tools and neighbours change: spacing, a list's bullet or number, a drawing's branches.
func lineKey(line string) string {
	key := strings.TrimSpace(line)
	if strings.Contains(key, "  ") || strings.ContainsFunc(key, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) {
		key = strings.Join(strings.Fields(key), " ")
	}
	for {
		first, rest, goesOn := strings.Cut(key, " ")
		if !goesOn || strings.Trim(first, "-*+>|`\\.)0123456789│├└─") != "" {
			return key
		}
		key = rest
	}
}

var keyOfLine = OnceEach(func(s *Source, line int) string { return lineKey(s.Text.Line(line)) })

func (p *Page) lineKeyAt(s *Spot) string {
	line, _ := p.Doc.Text.Position(s.Start)
	return keyOfLine(p.Source, line)
}

// oldestWith returns the page that had one of this page's lines at the base, or nil. Without a base that is this page.
func (p *Page) oldestWith(key string) *Page {
	if p.Base == nil {
		return p
	}
	if old := p.AtBase(); old != nil && (old.Source == p.Source || linesOf(old.FileText(old.Doc.Path))[key]) {
		return old
	}
	return linesTakenOut(p.World)[key]
}

// linesTakenOut maps each line that the change took out of a page to that page at the base.
var linesTakenOut = Once(func(w *World) map[string]*Page {
	from := map[string]*Page{}
	for _, old := range w.Base.Pages {
		now := w.PageAt(old.Doc.Path)
		if now != nil && now.Source == old.Source {
			continue
		}
		for key := range linesOf(old.FileText(old.Doc.Path)) {
			if now == nil || !linesOf(now.FileText(now.Doc.Path))[key] {
				from[key] = old
			}
		}
	}
	return from
})

// WhenWritten is LineWritten for a name, whose line may have been edited since.
func (p *Page) WhenWritten(name string) *tree.Step {
	page := p
	if p.Base != nil {
		if page = p.AtBase(); page == nil || page.Source != p.Source && !page.Holds(name) {
			return nil
		}
	}
	return page.heldSince(func(then *Text) bool { return then.Holds(name) })
}

// heldSince returns the step since which the page, or a file that it got the text from, has held a text, or nil.
func (p *Page) heldSince(has func(*Text) bool) *tree.Step {
	history := p.History()
	if !p.isInGit() || !history.HasOldFiles() {
		return nil
	}
	holds := func(version tree.Version) bool { return has(p.TextOf(version)) }
	const maxMoves = 4
	file, newerThan := p.Doc.Path, -2
	for moves := 0; ; moves++ {
		versions := versionsInOneLife(history.Versions(file), newerThan)
		// A text is rarely taken out and put back, so halving finds the version before it.
		i := sort.Search(len(versions), func(i int) bool { return !holds(versions[i]) })
		if i == len(versions) {
			return history.Start
		}
		step := versions[i].Until
		if step.Change == nil || moves == maxMoves {
			return step
		}
		if file, newerThan = p.forerunner(versions[i], holds), step.Age-1; file == "" {
			return step
		}
	}
}

// versionsInOneLife returns the versions from an age back to the one before the file was added.
func versionsInOneLife(versions []tree.Version, newerThan int) []tree.Version {
	versions = versions[sort.Search(len(versions), func(i int) bool { return versions[i].Until.Age > newerThan }):]
	if added := slices.IndexFunc(versions, func(v tree.Version) bool { return !v.Exists() }); added >= 0 {
		return versions[:added+1]
	}
	return versions
}

// forerunner returns the file from which a text came into a version that lacked it, or "".
func (p *Page) forerunner(lacking tree.Version, holds func(tree.Version) bool) string {
	step := lacking.Until
	// Text is often moved out of these files.
	others := []string{tree.Join(p.Doc.Home, "CLAUDE.md"), tree.Join(p.Doc.Home, "AGENTS.md"), tree.Join(p.Doc.Home, ".claude/CLAUDE.md"), "CLAUDE.md", "AGENTS.md"}
	if !lacking.Exists() {
		others = slices.Insert(others, 0, earlierName(p.Oldest(), lacking))
	}
	for _, other := range others {
		if before, changed := p.History().VersionAfter(step.Previous(), other); changed && before.Until == step && holds(before) {
			return other
		}
	}
	return ""
}

// earlierName returns the path from which a step moved a document, or "". Comparing it with removed code would be in vain.
var earlierName = OnceEach(func(_ *World, lacking tree.Version) string {
	mayBeDocument := func(old string) bool { return !vocab.IsSource(old) || vocab.IsSource(lacking.Path) }
	if !lacking.Until.RemovedAny(mayBeDocument) {
		return ""
	}
	return lacking.Until.MovedFrom(lacking.Path)
})
