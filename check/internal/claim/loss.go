package claim

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Loss is the removal of a path, or of something in it. Every kind asks it where a file went, so all give the same answer.
type Loss struct {
	Path string
	// Step removed it. It is nil if the change under test did.
	Step *tree.Step

	move func() tree.Move
}

// MovedTo returns where the path is now, through as many moves as it made, or "".
func (l *Loss) MovedTo() string { return l.move().To }

// IsSureMove reports whether what is at the new path is, beyond doubt, the same thing.
func (l *Loss) IsSureMove() bool { return l.move().IsSure }

// NewLoss records a removal by a step of history, or with nil by the change under test.
func (w *World) NewLoss(p string, step *tree.Step) *Loss {
	return &Loss{Path: p, Step: step, move: sync.OnceValue(func() tree.Move { return w.follow(p, step) })}
}

// LossOf returns the removal of a missing path, or nil if none is known.
func (w *World) LossOf(p string) *Loss {
	if w.Base != nil && w.Change.Removed(p) {
		return w.NewLoss(p, nil)
	}
	if step := w.History().Removal(p); step != nil && p != "" {
		return w.NewLoss(p, step)
	}
	return nil
}

// Fault makes evidence of the loss.
func (l *Loss) Fault(report func() Report) Fault {
	if l.Step == nil {
		return Fault{Evidence: RemovedByChange, Loss: l, Report: report}
	}
	return Fault{Evidence: RemovedEarlier, Loss: l, Report: report}
}

// Cause ends a sentence with what made the change.
func (l *Loss) Cause() string {
	switch {
	case l.Step == nil:
		return "by this change"
	case l.Step.Commit == "":
		return "since the last commit"
	}
	return fmt.Sprintf("in commit %.7s", l.Step.Commit)
}

// Fate says what became of the path: "was deleted by this change", "was moved to `x` in commit 1234567".
func (l *Loss) Fate() string {
	if moved := l.MovedTo(); moved != "" {
		return fmt.Sprintf("was moved to `%s` %s", moved, l.Cause())
	}
	return "was deleted " + l.Cause()
}

func (w *World) follow(lost string, step *tree.Step) tree.Move {
	const maxMoves = 10
	isSure := true
	for p, moves := lost, 0; p != "" && moves < maxMoves; moves++ {
		var move tree.Move
		switch {
		case w.Exists(p):
			whole := wholeOfSplit(lost, p)
			return tree.Move{To: whole, IsSure: isSure && whole == p && isSameThing(lost, p)}
		case w.Base != nil && w.Change.Removed(p):
			move = w.Change.MoveOf(p)
		case step != nil:
			move = step.MoveOf(p)
			step = w.laterRemoval(move.To, step)
		}
		p, isSure = move.To, isSure && move.IsSure
	}
	return tree.Move{}
}

// isSameThing is false for a file that was retired or put to another use, and for one that kept neither its name nor its folder.
func isSameThing(old, moved string) bool {
	isRetired := tree.IsArchived(moved) && !tree.IsArchived(old) || strings.HasPrefix(path.Base(moved), path.Base(old)+".")
	isOtherSort := tree.IsTest(moved) != tree.IsTest(old) || vocab.IsSource(moved) != vocab.IsSource(old) || vocab.IsProse(moved) != vocab.IsProse(old)
	isStranger := vocab.LooksLikeFile(old) && path.Base(moved) != path.Base(old) && !tree.Within(moved, tree.Parent(old))
	return !isRetired && !isOtherSort && !isStranger
}

func (w *World) laterRemoval(p string, after *tree.Step) *tree.Step {
	if next := w.History().Removal(p); p != "" && next != nil && next.Age < after.Age {
		return next
	}
	return nil
}

// entryFiles stand for their whole folder.
const entryFiles vocab.Words = " index mod __init__ main lib README SKILL "

// wholeOfSplit returns the folder that a module or a document became, where git takes just its largest part for it; else the new path as it is.
func wholeOfSplit(old, moved string) string {
	stem := strings.TrimSuffix(path.Base(old), path.Ext(old))
	name := strings.TrimSuffix(path.Base(moved), path.Ext(moved))
	if name == stem || !vocab.IsSource(old) && !vocab.IsProse(old) || entryFiles.Has(name) {
		return moved
	}
	for folder := tree.Parent(moved); folder != "" && !tree.Within(old, folder); folder = tree.Parent(folder) {
		if path.Base(folder) == stem {
			return folder
		}
	}
	return moved
}

// SaidAtBase reports whether the page held a text at the base, or got it from another. For a new page, any page then counts.
func (p *Page) SaidAtBase(text string) bool {
	holds := func(old *Page) bool { return strings.Contains(old.Doc.Text.Source, text) }
	if old := p.AtBase(); old != nil {
		return old.Source == p.Source || holds(old) || p.MovedHere(text)
	}
	return p.Base != nil && slices.ContainsFunc(p.Base.Pages, holds)
}

// MovedHere reports whether the change took one of the page's texts out of another page.
func (p *Page) MovedHere(text string) bool {
	return p.Base != nil && slices.ContainsFunc(rewritten(p.World), func(r rewrite) bool {
		return strings.Contains(r.before, text) && !strings.Contains(r.after, text)
	})
}

type rewrite struct{ before, after string }

// rewritten holds the texts of the pages that the change edited or removed.
var rewritten = Once(func(w *World) (all []rewrite) {
	for _, old := range w.Base.Pages {
		switch now := w.PageAt(old.Doc.Path); {
		case now == nil:
			all = append(all, rewrite{before: old.Doc.Text.Source})
		case now.Source != old.Source:
			all = append(all, rewrite{old.Doc.Text.Source, now.Doc.Text.Source})
		}
	}
	return all
})

// SaidBefore reports whether the instructions held one of the page's texts before a loss, and so were right when they were written.
func (p *Page) SaidBefore(l *Loss, text string) bool {
	if l.Step == nil {
		return p.SaidAtBase(text)
	}
	own := p.Doc.Path
	if old := p.AtBase(); old != nil {
		own = old.Doc.Path
	}
	if birth := p.History().Birth(own); birth != nil && birth.Age <= l.Step.Age {
		own = earlierName(own, birth)
	}
	// Text is often moved out of these files.
	witnesses := []string{own, tree.Join(p.Doc.Home, "CLAUDE.md"), tree.Join(p.Doc.Home, "AGENTS.md"), tree.Join(p.Doc.Home, ".claude/CLAUDE.md"), "CLAUDE.md", "AGENTS.md"}
	return slices.ContainsFunc(witnesses, func(file string) bool {
		earlier, _ := p.fileBefore(l.Step, file)
		return strings.Contains(earlier, text)
	})
}

type fileOfCommit struct{ commit, path string }

// fileBefore is TextBefore for a clone that may lack old files, where an unknown text must be told from an empty one.
func (w *World) fileBefore(step *tree.Step, p string) (text string, known bool) {
	if p == "" || tree.IsAbs(p) {
		return "", false
	}
	decoded := w.filesBefore.Get(fileOfCommit{step.Parent, p}, func() *textfile.Text {
		if raw, err := step.Before(p); err == nil {
			return textfile.Decode(raw)
		}
		return nil
	})
	if decoded == nil {
		return "", false
	}
	return decoded.Source, true
}
