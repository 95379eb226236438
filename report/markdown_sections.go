package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

func (p *page) section(noun string, all []fault) {
	p.block("#### ", display.Count(len(all), noun), " (", tally(all), ")")
	p.leadingRows(all, p.faultRow)
}

// leadingRows lists faults; a comment shows the worst few and folds the others.
func (p *page) leadingRows(all []fault, row func(fault) string) {
	const inView = 5
	if !p.isComment || len(all) <= inView+1 || p.room.lead <= inView {
		p.block(list(all, p.room.lead, row))
		return
	}
	p.block(list(all[:inView], inView, row))
	p.fold(display.Number(len(all)-inView)+" more", list(all[inView:], p.room.lead-inView, row))
}

func (p *page) whatWasFixed() {
	if len(p.fixed) > 0 {
		p.block("#### ", display.Number(len(p.fixed)), " fixed")
		// Their lines are the base's, so they get no links.
		p.leadingRows(p.fixed, func(f fault) string { return "✔️ " + code(f.File) + " — was: " + prose(statement(f.Finding)) })
	}
}

func (p *page) dismissals(added bool) {
	chosen := where(p.r.Dismissed, func(d finding.Dismissed) bool { return d.Added == added })
	row := func(d finding.Dismissed) string {
		return p.place(d.File, d.Line) + " — " + prose(statement(&d.Finding)) + "<br>Reason: " + prose(d.Reason)
	}
	if !added {
		aside(p, display.Count(len(chosen), "dismissed finding"), chosen, row)
	} else if len(chosen) > 0 {
		p.block("#### ", display.Number(len(chosen)), " dismissed by this change\n\n", list(chosen, p.room.lead, row))
	}
}

// wayOut tells the author whom a new finding blocks how to overrule it.
func (p *page) wayOut() {
	if p.r.Passed {
		return
	}
	example := p.fresh[0]
	advice := "put a comment with its name and your reason above its line, such as " + code("<!-- claudevet-ignore "+example.Rule+": why it is wrong -->")
	if strings.HasSuffix(example.File, ".json") {
		advice = "dismiss it with your reason, as in " + p.command("dismiss", shellWord(example.Fingerprint), "--reason", "'why it is wrong'")
	}
	p.block("<sub>If a finding is wrong, ", advice, ".</sub>")
}

func (p *page) patchFold() {
	switch fixed := display.Count(p.patch.fixes, "finding"); {
	case p.patch.text == "":
	case p.patchFits():
		advice := "Pass this to `git apply` in the repository's root."
		if p.patch.byClaude {
			advice = "A model wrote some of it, so read it first. " + advice
		} else if p.scope.Head == "" {
			advice += " Or run " + p.command("fix") + "."
		}
		if slices.ContainsFunc(p.DiffersAtHead, func(file string) bool { return p.patch.files[file] }) {
			advice = "Bring the branch up to date first, since its base has changed these files too. " + advice
		}
		p.fold("Patch that fixes "+fixed, advice+"\n\n"+display.Fence("diff", p.patch.text))
	default:
		p.block(p.command("fix"), " can repair ", fixed, "; the patch is too large to show here.")
	}
}

func (p *page) command(words ...string) string {
	return code(commandFor(p.scope, words...)) + " (" + link("how to install", installURL) + ")"
}

func (p *page) promptFold() {
	all := faults(p.repairs)
	if len(all) == 0 {
		return
	}
	shown, body := min(len(all), p.room.rest), ""
	if shown > 0 {
		body = "Paste this into Claude Code, or another agent.\n\n" + display.Fence("text", plan(p.r, p.scope, all[:shown])) + "\n"
	}
	if shown < len(all) {
		body += display.Count(len(all)-shown, "finding") + " left out for lack of room; " + p.command("--format", "prompt") + " prints all."
	}
	p.fold("Fix prompt for Claude Code", body)
}

func (p *page) remarks() {
	const namedFiles = 5
	_, folded := p.splitNotes()
	aside(p, display.Count(len(folded), "note"), folded, prose)
	switch title := display.Count(len(p.r.Skipped), "skipped item"); {
	case len(p.r.Skipped) == 0:
	case p.isComment:
		p.fold(title, list(skips(p.r, namedFiles), p.room.rest, prose))
	default:
		p.fold(title, list(p.r.Skipped, p.room.rest, func(s finding.Skipped) string {
			if s.File == "" {
				return prose(s.Reason)
			}
			return code(s.File) + " — " + prose(s.Reason)
		}))
	}
}

func (p *page) review() {
	p.reviewHeading()
	var lead, style, older []fault
	for _, f := range p.reviewed {
		switch {
		case p.r.Base != nil && f.Status != finding.New:
			older = append(older, f)
		case isStyle(f.Kind) && !f.FailsGate:
			style = append(style, f)
		default:
			lead = append(lead, f)
		}
	}
	if len(lead) > 0 {
		p.leadingRows(lead, p.faultRow)
	}
	aside(p, display.Count(len(style), "finding")+" by Claude on style", style, p.faultRow)
	aside(p, display.Count(len(older), "finding")+" by Claude in older text", older, p.faultRow)
	if p.r.Analysis != nil {
		aside(p, "Files without a current review", reviewGaps(p.r.Analysis.Files), prose)
	}
}

// isStyle reports whether a kind of Claude's findings leaves the instructions true and possible to follow.
func isStyle(kind finding.Kind) bool {
	return !slices.Contains([]finding.Kind{finding.Stale, finding.Invalidate, finding.Contradiction, finding.Override}, kind)
}

func (p *page) reviewHeading() {
	a := p.r.Analysis
	if a == nil {
		return
	}
	if reviewFacts(a) == "" {
		p.block(prose(reviewOutcome(a)))
		return
	}
	found := display.Count(len(p.reviewed), "finding")
	if counting := len(faults(where(p.r.Findings, func(f finding.Finding) bool { return f.Counts }))); counting > 0 {
		found = strings.TrimSuffix(display.Count(counting, "confirmed finding")+" above, and "+display.Count(len(p.reviewed), "other"), ", and 0 others")
	}
	if a.Unfinished() {
		found += " so far"
	}
	p.block("#### Claude's review: ", found, "\n\n<sub>", prose(reviewFacts(a)), "</sub>")
	if a.Summary != "" {
		p.block("> ", prose(a.Summary))
	}
}
