package annotate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// suggestion replaces whole lines of the pull request's head.
type suggestion struct {
	file        string
	first, last int
	// marker opens the body, and is the same wherever the lines move.
	marker, body string
}

// repair is the fixes that touch a run of the merge's lines. GitHub applies only one suggestion to a line, so they go together.
type repair struct {
	file        string
	first, last int
	findings    []finding.Finding
}

// suggestionsFor returns the sure fixes and confirmed corrections that can be said as a suggested change, whether or not their lines are in the diff.
func suggestionsFor(r *check.Result, head headFiles) []suggestion {
	var repairs []repair
	for _, f := range r.Findings {
		if one, ok := repairOf(f); ok {
			repairs = append(repairs, one)
		}
	}
	slices.SortStableFunc(repairs, func(a, b repair) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.first, b.first)) })
	var suggestions []suggestion
	var merge, atHead *textfile.Text
	sources := r.Sources()
	for i := 0; i < len(repairs); {
		joined := repairs[i]
		if i == 0 || repairs[i-1].file != joined.file {
			merge, atHead = textfile.Decode(sources[joined.file]), plainText(head.raw[joined.file])
		}
		for i++; i < len(repairs) && repairs[i].file == joined.file && repairs[i].first <= joined.last; i++ {
			joined.last, joined.findings = max(joined.last, repairs[i].last), append(joined.findings, repairs[i].findings...)
		}
		if s, ok := joined.suggest(merge, atHead, head.line(joined.file, joined.first)); ok {
			suggestions = append(suggestions, s)
		}
	}
	return suggestions
}

// plainText is empty for a file whose encoding or line ends a suggestion might not keep.
func plainText(raw []byte) *textfile.Text {
	if !utf8.Valid(raw) || bytes.ContainsAny(raw, "\r\x00"+textfile.BOM) {
		return textfile.New("")
	}
	return textfile.New(string(raw))
}

func repairOf(f finding.Finding) (repair, bool) {
	if !f.IsReady() {
		return repair{}, false
	}
	r := repair{file: f.Edits[0].File, first: f.Edits[0].Line, findings: []finding.Finding{f}}
	for _, e := range f.Edits {
		if e.Op != finding.Replace || e.File != r.file {
			return repair{}, false
		}
		r.first, r.last = min(r.first, e.Line), max(r.last, e.Line+strings.Count(strings.TrimSuffix(e.Old, "\n"), "\n"))
		if strings.HasSuffix(e.Old, "\n") && !strings.HasSuffix(e.New, "\n") && (e.New != "" || e.Column > 1) {
			// The edit joins the next line to this one.
			r.last = max(r.last, e.Line+strings.Count(e.Old, "\n"))
		}
	}
	return r, true
}

// suggest fails unless the head has the same lines from its line first on.
func (r *repair) suggest(merge, head *textfile.Text, first int) (suggestion, bool) {
	const longestText, longestMessage, mostMessages = 8000, 500, 5
	lines := func(text *textfile.Text, from int) string {
		return text.Source[text.LineStart(from):text.LineStart(from+r.last-r.first+1)]
	}
	old := lines(merge, r.first)
	if first == 0 || old == "" || len(old) > longestText || old != lines(head, first) || secret.Mask(old) != old {
		return suggestion{}, false
	}
	var edits []finding.Edit
	var said []string
	for _, f := range r.findings {
		said = append(said, display.Markdown(display.Clip(f.Message, longestMessage)))
		for _, e := range f.Evidence {
			said = append(said, "Evidence: "+display.Markdown(display.Clip(e.String(), longestMessage)))
		}
		for _, e := range f.Edits {
			e.Line -= r.first - 1
			edits = append(edits, e)
		}
	}
	raw, err := edit.Apply([]byte(old), edits)
	fixed := string(raw)
	// An empty block deletes the lines, where one with an empty line would blank them.
	fence := "```suggestion\n```\n"
	if fixed != "" {
		fence = display.Fence("suggestion", fixed)
	}
	if err != nil || fixed == old || len(fixed) > longestText || !strings.Contains(fence, fixed) {
		return suggestion{}, false
	}
	said = slices.Compact(said)
	mark := marker("suggestion", r.file, old, fixed)
	body := mark + markerEnd + "\n" + strings.Join(said[:min(len(said), mostMessages)], "<br>") + "\n\n" + fence
	return suggestion{file: r.file, first: first, last: first + r.last - r.first, marker: mark, body: body}, true
}
