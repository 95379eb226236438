package claim

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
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

// LossSince returns the removal of something that a file had right after a step, or nil. Without a step it is not known.
func (w *World) LossSince(step *tree.Step, file string, has func(*Text) bool) *Loss {
	if step == nil || !has(w.TextAfter(step, file)) {
		return nil
	}
	if ended := w.StepThatEnded(step, file, has); ended != nil {
		return w.NewLoss(file, ended)
	}
	return nil
}

// Fault makes evidence of the loss.
func (l *Loss) Fault(report func() Report) *Fault {
	if l.Step == nil {
		return &Fault{Evidence: RemovedByChange, Loss: l, Report: report}
	}
	return &Fault{Evidence: RemovedEarlier, Loss: l, Report: report}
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
	keepsFolder := tree.Within(moved, tree.Parent(old)) || path.Base(tree.Parent(moved)) == path.Base(tree.Parent(old))
	isStranger := vocab.LooksLikeFile(old) && path.Base(moved) != path.Base(old) && !keepsFolder
	return !isRetired && !isOtherSort && !isStranger
}

func (w *World) laterRemoval(p string, after *tree.Step) *tree.Step {
	if p == "" {
		return nil
	}
	if next := w.History().Removal(p); next != nil && next.Age < after.Age {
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
