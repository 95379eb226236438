package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// MarkdownOptions fit a Markdown report to the place where it is shown. The zero value has no links and no limit.
type MarkdownOptions struct {
	// LinkPrefix makes a URL of a file's path, as "https://github.com/OWNER/REPO/blob/COMMIT/" does.
	LinkPrefix string
	// DetailsURL is where the whole report is, such as the workflow run with its job summary.
	DetailsURL string
	// MaxBytes limits the size. Lists are cut to fit, the least important first, and each says how much it leaves out.
	MaxBytes int
	// DiffersAtHead names the files whose checked text is not the pull request's own, since its base has changed them too.
	DiffersAtHead []string
	// Pushes are the scores of a pull request's pushes, oldest first, ending with this one. The last ten are shown.
	Pushes []check.TrendPoint
}

// Markdown writes the whole report as GitHub Markdown, for a job summary or a file.
func Markdown(w io.Writer, r *check.Result, options MarkdownOptions) error {
	p := newPage(r, options, false)
	return p.write(w, p.compose, p.withoutRoom())
}

// Comment writes a pull request's comment: what the change did, with the rest folded away. With nothing to show it is one line.
func Comment(w io.Writer, r *check.Result, options MarkdownOptions) error {
	p := newPage(r, options, true)
	if !Unchanged(r) || len(p.reviewed) > 0 {
		return p.write(w, p.compose, p.withoutRoom())
	}
	line := p.oneLine("nothing new in Claude's instructions")
	return p.write(w, func() {
		p.block(line)
		p.atRisk()
	}, line)
}

// Unchanged reports whether a change left the findings, dismissals, skipped files, policy and launch cost as they were, and no review
// broke off. The gate may fail all the same. Without a base it is false.
func Unchanged(r *check.Result) bool {
	return r.Base != nil && r.Base.LaunchTokens == r.LaunchTokens && len(r.Fixed) == 0 && !r.Analysis.Unfinished() &&
		(r.Score == nil) == (r.Base.Score == nil) &&
		!slices.ContainsFunc(r.Findings, isNew) &&
		!slices.ContainsFunc(r.Dismissed, isAdded) &&
		!slices.ContainsFunc(r.Skipped, func(s finding.Skipped) bool { return s.New }) &&
		!slices.ContainsFunc(r.Notes, func(n finding.Note) bool { return n.New })
}

// room is how many rows a list may have: lead for what the change did, rest for all else.
type room struct{ lead, rest int }

var rooms = []room{
	{math.MaxInt, math.MaxInt}, {math.MaxInt, 1000}, {math.MaxInt, 200}, {math.MaxInt, 50}, {2000, 20}, {1000, 20}, {500, 20},
	{300, 20}, {200, 20}, {150, 20}, {100, 10}, {50, 10}, {20, 5}, {10, 2}, {3, 1}, {1, 0},
}

// page is a Markdown report in the making.
type page struct {
	MarkdownOptions
	r                             *check.Result
	isComment                     bool
	parts                         parts
	fresh, older, reviewed, fixed []fault
	// repairs are the findings that the patch and the prompt cover, and scope the options of a command that sees just them.
	repairs []finding.Finding
	scope   check.Options
	patch   patch

	room room
	out  strings.Builder
}

func newPage(r *check.Result, options MarkdownOptions, isComment bool) *page {
	parts := partition(r)
	p := &page{
		MarkdownOptions: options, r: r, isComment: isComment, parts: parts,
		fresh: faults(parts.fresh), older: faults(parts.older), reviewed: faults(parts.reviewed), fixed: faults(r.Fixed),
		repairs: toRepair(r), scope: scopeOf(r),
	}
	if len(p.repairs) == 0 && !isComment {
		p.repairs, p.scope.Base = where(r.Findings, func(f finding.Finding) bool { return !isInstalled(f) }), ""
	}
	p.patch = readyPatch(r, p.repairs)
	return p
}

// write gives compose less and less room until its blocks fit. The last resort may be empty.
func (p *page) write(w io.Writer, compose func(), lastResort string) error {
	text := lastResort
	for _, p.room = range rooms {
		p.out.Reset()
		compose()
		if composed := strings.TrimRight(p.out.String(), "\n") + "\n"; p.fits(composed) {
			text = composed
			break
		}
	}
	if text == "" || !p.fits(text) {
		return fmt.Errorf("no report fits into %d bytes", p.MaxBytes)
	}
	_, err := io.WriteString(w, text)
	return err
}

func (p *page) fits(text string) bool { return p.MaxBytes <= 0 || len(text) <= p.MaxBytes }

func (p *page) patchFits() bool { return p.MaxBytes <= 0 || len(p.patch.text) <= p.MaxBytes/2 }

func (p *page) withoutRoom() string {
	return p.oneLine(display.Count(len(p.fresh), "new finding") + ", left out for lack of room")
}

// block adds a paragraph, or any other block.
func (p *page) block(pieces ...string) {
	p.out.WriteString(strings.TrimRight(strings.Join(pieces, ""), "\n") + "\n\n")
}

// fold adds a block that opens on a click. The title is HTML, so it holds no untrusted text.
func (p *page) fold(title, body string) {
	p.block("<details><summary>", title, "</summary>\n\n", strings.TrimRight(body, "\n"), "\n\n</details>")
}

// aside adds a list that a comment folds away, unless it is empty.
func aside[T any](p *page, title string, items []T, row func(T) string) {
	switch {
	case len(items) == 0:
	case p.isComment:
		p.fold(title, list(items, p.room.rest, row))
	default:
		p.block("#### ", title, "\n\n", list(items, p.room.rest, row))
	}
}

func (p *page) compose() {
	p.heading()
	p.lead()
	p.newNotes(true)
	switch {
	case p.r.Base == nil && len(p.older) > 0:
		p.section("finding", p.older)
	case len(p.fresh) > 0:
		p.section("new finding", p.fresh)
		p.wayOut()
	case p.r.Base == nil && len(p.r.Findings) == 0 && len(p.r.Files) > 0:
		p.block("No findings.")
	}
	p.failedGates()
	p.newNotes(false)
	p.whatWasFixed()
	p.dismissals(true)
	p.review()
	if !p.isComment {
		p.overview()
	}
	p.patchFold()
	p.promptFold()
	p.atRisk()
	if p.r.Base != nil {
		aside(p, display.Count(len(p.older), "older finding")+" ("+tally(p.older)+")", p.older, p.faultRow)
	}
	p.groups()
	p.dismissals(false)
	p.remarks()
	if !p.isComment && len(p.r.Files) > 0 {
		p.fold("All files", list(p.r.Files, p.room.rest, p.fileRow))
	}
	p.footer()
}
