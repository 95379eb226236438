package claim

import (
	"slices"
	"sort"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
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
	if page == nil || !page.Tree.Tracked(page.Doc.Path) && len(p.History().Versions(page.Doc.Path)) == 0 {
		return false
	}
	// This much is known without reading old files, which a clone may lack.
	if _, changedSince := p.History().VersionAfter(loss.Step.Previous(), page.Doc.Path); !changedSince {
		return true
	}
	written := p.LineWritten(s)
	return written != nil && written.Age > loss.Step.Age
}

// LineWritten returns the step of history that last wrote the line at a spot. To move or realign a line is not to write it.
// It returns nil if that cannot be known, or if the change under test wrote the line.
func (p *Page) LineWritten(s *Spot) *tree.Step {
	key := p.lineKeyAt(s)
	page := p.oldestWith(key)
	if page == nil {
		return nil
	}
	return page.heldSince(func(version tree.Version) bool {
		return p.earlierLines.Get(version, func() lineSet { return linesIn(p.TextOf(version)) })[key]
	})
}

// lineSet holds the keys of a text's lines.
type lineSet map[string]bool

var linesOf = Once(func(s *Source) lineSet { return linesIn(s.Text.Source) })

func linesIn(text string) lineSet {
	lines := lineSet{}
	for line := range strings.Lines(text) {
		lines[lineKey(line)] = true
	}
	return lines
}

// lineKey leaves out what tools and neighbours change: spacing, a list's bullet or number, a drawing's branches.
func lineKey(line string) string {
	words := strings.Fields(line)
	for len(words) > 1 && strings.Trim(words[0], "-*+>|`\\.)0123456789│├└─") == "" {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

var lineKeys = Once(func(*Source) *lazy.Map[int, string] { return &lazy.Map[int, string]{} })

func (p *Page) lineKeyAt(s *Spot) string {
	line, _ := p.Doc.Text.Position(s.Start)
	return lineKeys(p.Source).Get(line, func() string { return lineKey(p.Doc.Text.Line(line)) })
}

// oldestWith returns the page that had one of this page's lines at the base, or nil. Without a base that is this page.
func (p *Page) oldestWith(key string) *Page {
	if p.Base == nil {
		return p
	}
	if old := p.AtBase(); old != nil && (old.Source == p.Source || linesOf(old.Source)[key]) {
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
		for key := range linesOf(old.Source) {
			if now == nil || !linesOf(now.Source)[key] {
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
		if page = p.AtBase(); page == nil || page.Source != p.Source && !code.Holds(page.Doc.Text.Source, name) {
			return nil
		}
	}
	return page.heldSince(func(version tree.Version) bool { return code.Holds(p.TextOf(version), name) })
}

// heldSince returns the step since which the page, or a file that it got the text from, has held a text, or nil.
func (p *Page) heldSince(holds func(tree.Version) bool) *tree.Step {
	history := p.History()
	if !p.Tree.Tracked(p.Doc.Path) && len(history.Versions(p.Doc.Path)) == 0 || !history.HasOldFiles() {
		return nil
	}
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
		others = slices.Insert(others, 0, earlierName(lacking.Path, step))
	}
	for _, other := range others {
		if before, changed := p.History().VersionAfter(step.Previous(), other); changed && before.Until == step && holds(before) {
			return other
		}
	}
	return ""
}

// earlierName returns the path from which a step moved a document, or "". Comparing it with removed code would be in vain.
func earlierName(file string, step *tree.Step) string {
	mayBeDocument := func(old string) bool { return !vocab.IsSource(old) || vocab.IsSource(file) }
	if !step.RemovedAny(mayBeDocument) {
		return ""
	}
	return step.MovedFrom(file)
}

// TextOf returns the text of an old version of a file, and "" if there is none or it cannot be read.
func (w *World) TextOf(version tree.Version) string {
	return w.earlierTexts.Get(version, func() string {
		raw, _ := w.History().Read(version) // what cannot be read shows nothing
		return textfile.Source(raw)
	})
}

// TextsOf is TextOf for many versions, which it reads in one go.
func (w *World) TextsOf(versions []tree.Version) []string {
	texts, isRead := make([]string, len(versions)), make([]bool, len(versions))
	w.History().ReadEach(versions, func(i int, content []byte) bool {
		texts[i], isRead[i] = textfile.Source(content), true
		return true
	})
	for i, version := range versions {
		if isRead[i] {
			w.earlierTexts.Get(version, func() string { return texts[i] })
		} else {
			texts[i] = w.TextOf(version)
		}
	}
	return texts
}

// TextAfter returns a file's text as it was right after a step, and "" if there was none.
func (w *World) TextAfter(step *tree.Step, file string) string {
	if version, changed := w.History().VersionAfter(step, file); changed {
		return w.TextOf(version)
	}
	return w.Oldest().FileText(file).Source
}

// TextBefore returns a file's text as it was right before a step, and "" if there was none.
func (w *World) TextBefore(step *tree.Step, file string) string {
	return w.TextAfter(step.Previous(), file)
}

// StepThatEnded returns the step after since which left a file without something that it had then, or nil if it has it still.
// The text is "" once the file is gone.
func (w *World) StepThatEnded(since *tree.Step, file string, has func(text string) bool) *tree.Step {
	versions := w.History().Versions(file)
	versions = versions[:sort.Search(len(versions), func(i int) bool { return versions[i].Until.Age >= since.Age })]
	last := sort.Search(len(versions), func(i int) bool { return has(w.TextOf(versions[i])) })
	if last == len(versions) || last == 0 && has(w.TextAfter(versions[0].Until, file)) {
		return nil
	}
	return versions[last].Until
}
