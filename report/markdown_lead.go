package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// lead tells a reader who has never heard of claudevet what the change did, and what to do about it.
func (p *page) lead() {
	if p.r.Base == nil || len(p.r.Files) == 0 {
		return
	}
	subject := "This change "
	if p.isComment {
		subject = "This pull request "
	}
	p.block(strings.TrimSpace("**" + subject + p.effect() + ".** " + p.advice()))
}

// effect reads "makes 2 of Claude's instructions untrue".
func (p *page) effect() string {
	untrue, others := 0, 0
	for _, f := range p.fresh {
		isSecondOpinion := f.Confirmed && slices.ContainsFunc(p.fresh, func(other fault) bool { return !other.Confirmed && other.Cause() == f.Cause() })
		if f.Kind != finding.Stale {
			others++
		} else if !isSecondOpinion {
			untrue++
		}
	}
	falsifies := "makes " + display.Number(untrue) + " of Claude's instructions untrue"
	switch {
	case untrue > 0 && others > 0:
		return falsifies + " and adds " + display.Count(others, "other problem")
	case untrue > 0:
		return falsifies
	case others > 0:
		return "adds " + display.Count(others, "problem") + " to Claude's instructions"
	case p.hasNewOpinions() || slices.ContainsFunc(p.r.Dismissed, isAdded):
		return "needs a look at Claude's instructions"
	case len(p.reviewed) > 0:
		return "leaves " + display.Count(len(p.reviewed), "older finding") + " of Claude's review open"
	case len(p.fixed) > 0:
		return "repairs " + display.Count(len(p.fixed), "problem") + " in Claude's instructions and adds none"
	}
	return "adds no problem to Claude's instructions"
}

func (p *page) hasNewOpinions() bool { return slices.ContainsFunc(p.parts.reviewed, isNew) }

func (p *page) advice() string {
	if len(p.fresh) == 0 {
		return p.ratchetAdvice()
	}
	advice := "Claude Code relies on these files as they are written, so correct the lines below and push again."
	if p.r.Passed {
		advice = "Claude Code relies on these files as they are written, so the lines below are worth correcting, though the check passes."
	}
	switch {
	case p.patch.text == "" || !p.patchFits():
		return advice
	case p.patch.fixes < len(p.fresh):
		return advice + " The patch below fixes " + display.Number(p.patch.fixes) + " of them."
	}
	return advice + " The patch below does it for you."
}

// ratchetAdvice is for the author of a harmless change whom a low score blocks.
func (p *page) ratchetAdvice() string {
	failed := failedGates(p.r)
	if len(failed) != 1 || failed[0].Name != "min-score" || p.r.Base == nil || p.r.Score == nil || len(p.fresh) > 0 || p.hasNewOpinions() {
		return ""
	}
	return "Older problems keep the score below the minimum; repair some, or set the action's input `ratchet: true`, which passes a change that adds no high or med finding."
}

// notesOnTop leaves the findings on the first screen. A changed configuration is the first note of all.
const notesOnTop = 2

// newNotes are never folded away. The first few stand above the findings, and the others below them.
func (p *page) newNotes(onTop bool) {
	leading, _ := p.splitNotes()
	for i, note := range leading {
		if (i < notesOnTop) == onTop {
			p.block("**Note:** ", prose(note))
		}
	}
}

// splitNotes leads with the notes that the change brought, as far as there is room.
func (p *page) splitNotes() (leading, folded []string) {
	for _, note := range p.r.Notes {
		if note.New && len(leading) < p.room.lead {
			leading = append(leading, noteText(note))
		} else {
			folded = append(folded, noteText(note))
		}
	}
	return leading, folded
}
