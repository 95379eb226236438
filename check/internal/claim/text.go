package claim

import (
	"sort"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Text is what a file holds at one time, and is empty if the file is missing or cannot be read.
// Many claims ask about the same text, so wrap what is worked out from it in Once.
type Text struct {
	*textfile.Text
	memo
}

var indexOf = Once(func(t *Text) func(string) bool { return code.Indexed(t.Source) })

// Holds reports whether the text has a name as a whole word.
func (t *Text) Holds(name string) bool { return indexOf(t)(name) }

// Holds reports whether the page has a name as a whole word.
func (p *Page) Holds(name string) bool { return p.FileText(p.Doc.Path).Holds(name) }

// FileText returns what a file holds now.
func (w *World) FileText(file string) *Text { return currentText(w, file) }

var currentText = OnceEach(func(w *World, file string) *Text {
	if page := w.PageAt(file); page != nil {
		return &Text{Text: page.Doc.Text}
	}
	raw, _ := w.Tree.Read(file) // what cannot be read shows nothing
	return &Text{Text: textfile.Decode(raw)}
})

var oldText = OnceEach(func(oldest *World, version tree.Version) *Text {
	raw, _ := oldest.History().Read(version) // what cannot be read shows nothing
	return &Text{Text: textfile.Decode(raw)}
})

// TextOf returns the text of an old version of a file.
func (w *World) TextOf(version tree.Version) *Text {
	return oldText(w.Oldest(), version)
}

// TextAfter returns a file's text as it was right after a step. A nil step stands for the change under test.
func (w *World) TextAfter(step *tree.Step, file string) *Text {
	if step == nil {
		return w.FileText(file)
	}
	if version, changed := w.History().VersionAfter(step, file); changed {
		return w.TextOf(version)
	}
	return w.Oldest().FileText(file)
}

// TextBefore is TextAfter for the moment right before the step.
func (w *World) TextBefore(step *tree.Step, file string) *Text {
	if step == nil {
		return w.Base.FileText(file)
	}
	return w.TextAfter(step.Previous(), file)
}

// StepThatEnded returns the step after since which left a file without something that it had then, or nil if it has it still.
func (w *World) StepThatEnded(since *tree.Step, file string, has func(*Text) bool) *tree.Step {
	versions := w.History().Versions(file)
	versions = versions[:sort.Search(len(versions), func(i int) bool { return versions[i].Until.Age >= since.Age })]
	last := sort.Search(len(versions), func(i int) bool { return has(w.TextOf(versions[i])) })
	if last == len(versions) || last == 0 && has(w.TextAfter(versions[0].Until, file)) {
		return nil
	}
	return versions[last].Until
}
