package claim

import (
	"slices"
	"sort"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Oldest returns the world that History ends in: the base, or without one this world.
func (w *World) Oldest() *World {
	if w.Base != nil {
		return w.Base
	}
	return w
}

// WhenWritten returns the step of history since which the page has held a text, through renames of its file.
// It returns nil if that cannot be known, or if the change under test wrote the text.
func (p *Page) WhenWritten(text string) *tree.Step {
	page := p
	if p.Base != nil {
		if page = p.AtBase(); page == nil || !p.SaidAtBase(text) {
			return nil
		}
	}
	history := p.History()
	if !page.Tree.Tracked(page.Doc.Path) && len(history.Versions(page.Doc.Path)) == 0 || !history.HasOldFiles() {
		return nil
	}
	const maxRenames = 4
	file, newerThan := page.Doc.Path, -2
	for renames := 0; ; renames++ {
		versions := versionsInOneLife(history.Versions(file), newerThan)
		// A text is rarely taken out and put back, so halving finds the version before it.
		i := sort.Search(len(versions), func(i int) bool { return !strings.Contains(p.TextOf(versions[i]), text) })
		if i == len(versions) {
			return history.Start
		}
		step := versions[i].Until
		if versions[i].Exists() || step.Change == nil || renames == maxRenames {
			return step
		}
		if file, newerThan = p.forerunner(file, step, text), step.Age-1; file == "" {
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

// forerunner returns the file from which a step moved a text into a new one, or "".
func (p *Page) forerunner(file string, step *tree.Step, text string) string {
	for _, other := range []string{earlierName(file, step), tree.Join(p.Doc.Home, "CLAUDE.md"), tree.Join(p.Doc.Home, "AGENTS.md"), "CLAUDE.md", "AGENTS.md"} {
		before, changed := p.History().VersionAfter(step.Previous(), other)
		if changed && before.Until == step && strings.Contains(p.TextOf(before), text) {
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
