// Package fix works out which findings' edits to apply, by trying them on a check that sees them before they are written.
package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/report"
)

// Checker is check.Run.
type Checker func(context.Context, check.Options) (*check.Result, error)

// Answer is what the user says to a fix.
type Answer int

// The answers. All also takes every later fix that needs no question; Quit keeps those taken so far.
const (
	Yes Answer = iota
	No
	All
	Quit
)

// Fix is the occurrences of one fault that carry edits, and after them the findings that those edits bring and repair in turn.
type Fix = []finding.Finding

func editsOf(fix Fix) []finding.Edit {
	var edits []finding.Edit
	for _, occurrence := range fix {
		edits = append(edits, occurrence.Edits...)
	}
	return edits
}

// Held is a fix that is not offered.
type Held struct {
	Fix    Fix
	Reason string
	// Exposes is set where the same edit would do harm if it were made by hand.
	Exposes bool
}

// Planner says what to fix.
type Planner struct {
	Check   Checker
	Options check.Options
	// Wanted selects findings; nil selects all.
	Wanted func(finding.Finding) bool
	// Named selects among those by fingerprint, if it has any. What their edits bring to light is repaired with them.
	Named []string
	// Ask is shown each fix with its changes, and the number of others that wait. With nil, only those are taken that need no question.
	Ask func(fix Fix, changes []edit.Change, waiting int) (Answer, error)
}

// Plan is fixes that together add no finding, except low ones in return for worse. Nothing has been written.
type Plan struct {
	// Before is the check of the files on disk, and After that of the files as the plan leaves them.
	Before, After *check.Result
	Taken         []Fix
	Held          []Held
	// Traded are the low findings that the taken fixes bring.
	Traded []finding.Finding

	planner  Planner
	draft    *draft
	declined map[string]bool
	// takesAll is set once the fixes that need no question get none.
	takesAll, quit bool
}

// Plan takes fixes until no further one can be taken, so that a second run finds nothing to do.
func (planner Planner) Plan(ctx context.Context) (*Plan, error) {
	planner.Options.Now = cmp.Or(planner.Options.Now, time.Now())
	before, err := planner.Check(ctx, planner.Options)
	if err != nil {
		return nil, err
	}
	if planner.Named, err = resolve(planner.Named, before.Findings); err != nil {
		return nil, err
	}
	p := &Plan{Before: before, After: before, planner: planner, draft: newDraft(), declined: map[string]bool{}, takesAll: planner.Ask == nil}
	// One fix may clear the way for another that was held. The passes end, since each fix lessens the findings.
	for taken := -1; taken < len(p.Taken) && !p.quit; {
		taken, p.Held = len(p.Taken), nil
		if err := p.pass(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Groups returns the changes, parted into those that must be written together.
func (p *Plan) Groups() [][]edit.Change { return p.draft.groups(p.Taken) }

// pass takes or holds each fix. Without questions it tries many in one check, and halves a batch that fails.
func (p *Plan) pass(ctx context.Context) error {
	held := map[string]bool{}
	for size := len(p.After.Findings); !p.quit; {
		pending, asks := p.pending(held)
		if len(pending) == 0 {
			return nil
		}
		batch := pending[:min(size, len(pending))]
		// Two copies of a text may each be removed in favour of the other, so what is not proved is tried alone.
		if asks || slices.ContainsFunc(slices.Concat(batch...), func(f finding.Finding) bool { return !f.IsReady() }) {
			batch = batch[:1]
		}
		t, err := p.try(ctx, batch, asks)
		switch {
		case err != nil:
			return err
		case t.objection == "":
			if err := p.decide(ctx, t, len(pending)-1); err != nil {
				return err
			}
			size = min(2*size, len(pending))
		case len(t.fixes) > 1:
			size = len(t.fixes) / 2
		default:
			held[pending[0][0].Fingerprint] = true
			p.Held = append(p.Held, Held{pending[0], t.objection, t.exposes})
		}
	}
	return nil
}

// pending returns the fixes to try next, and whether the user is asked about them.
func (p *Plan) pending(held map[string]bool) (fixes []Fix, asks bool) {
	open := where(p.After.Findings, func(f finding.Finding) bool { return !held[f.Fingerprint] && p.fixable(f) && p.named(f) })
	// Claude's correction covers a whole passage, and would lapse if a rule's fix changed one word of it first.
	claudes := where(open, isClaudes)
	open = slices.Concat(claudes, slices.DeleteFunc(open, isClaudes))
	if unasked := where(open, p.needsNoQuestion); p.planner.Ask == nil || p.takesAll && len(unasked) > 0 {
		return report.ByFault(unasked), false
	}
	return report.ByFault(open), true
}

// needsNoQuestion is false of an edit that is right or wrong by what its sentence means, unless the user has singled it out.
func (p *Plan) needsNoQuestion(f finding.Finding) bool {
	return f.IsReady() || slices.Contains(p.planner.Named, f.Fingerprint)
}

// Unasked returns the fixes that wait for a question which nobody was there to answer.
func (p *Plan) Unasked() []Fix {
	return report.ByFault(where(p.After.Findings, func(f finding.Finding) bool {
		return p.planner.Ask == nil && p.fixable(f) && p.named(f) && !p.needsNoQuestion(f)
	}))
}

func isClaudes(f finding.Finding) bool { return f.Source == finding.FromClaude }

func where(findings []finding.Finding, keep func(finding.Finding) bool) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !keep(f) })
}

func (p *Plan) fixable(f finding.Finding) bool {
	return len(f.Edits) > 0 && !p.declined[f.Fingerprint] && (p.planner.Wanted == nil || p.planner.Wanted(f))
}

func (p *Plan) named(f finding.Finding) bool {
	return len(p.planner.Named) == 0 || slices.Contains(p.planner.Named, f.Fingerprint)
}

func (p *Plan) decide(ctx context.Context, t *trial, waiting int) error {
	if !t.asked {
		p.take(t)
		return nil
	}
	answer, err := p.planner.Ask(t.fixes[0], slices.Concat(t.own.groups(nil)...), waiting)
	if err != nil {
		return err
	}
	switch answer {
	case Quit:
		p.quit = true
		return nil
	case No:
		p.declined[t.fixes[0][0].Fingerprint] = true
	case Yes, All:
		p.takesAll = p.takesAll || answer == All
		p.take(t)
	}
	// What the user edited while the question stood must not be blamed on the next fix.
	p.After, err = p.check(ctx, p.draft)
	return err
}

func (p *Plan) take(t *trial) {
	p.draft, p.After, p.Taken = t.draft, t.result, append(p.Taken, t.fixes...)
	p.Traded = append(p.Traded, t.traded...)
}

func (p *Plan) check(ctx context.Context, d *draft) (*check.Result, error) {
	options := p.planner.Options
	options.Overlay, options.Executable = d.overlay(), d.executable
	return p.planner.Check(ctx, options)
}

// resolve turns the starts of fingerprints into whole ones. Each must name one fault that has edits.
func resolve(starts []string, findings []finding.Finding) ([]string, error) {
	var whole []string
	for _, start := range starts {
		named, err := check.ByFingerprint(findings, start)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Fingerprint == named.Fingerprint && len(f.Edits) > 0 }) {
			return nil, fmt.Errorf("%s has no automatic fix, so no file was changed", named.Fingerprint)
		}
		whole = append(whole, named.Fingerprint)
	}
	return whole, nil
}
