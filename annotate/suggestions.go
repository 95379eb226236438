package annotate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v60/github"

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

// mostSuggestions keeps a review readable, and below GitHub's limit on new content in a minute.
const mostSuggestions = 30

// offerSuggestions posts, as one review, those that lie in the diff and were not made before. It reports false if GitHub refused them.
func (j *Job) offerSuggestions(ctx context.Context, p *pull, suggestions []suggestion) bool {
	if len(suggestions) == 0 {
		return true
	}
	err := j.api.try(ctx, func(client *github.Client) error { return j.api.review(ctx, client, p, suggestions) })
	// The comment will meet the same read-only token, and one notice is enough.
	if !errors.Is(err, errReadOnly) || j.options.Comment == CommentNever {
		j.excuse("the suggested changes", err)
	}
	return err == nil
}

func (a *api) review(ctx context.Context, client *github.Client, p *pull, suggestions []suggestion) error {
	suggestions, err := a.insideDiff(ctx, client, p, suggestions)
	if err != nil || len(suggestions) == 0 {
		return err
	}
	// The first ones are chosen before those already made are dropped, so that a rerun has nothing to add.
	if suggestions, err = a.notYetMade(ctx, client, p, suggestions[:min(len(suggestions), mostSuggestions)]); err != nil || len(suggestions) == 0 {
		return err
	}
	request := &github.PullRequestReviewRequest{
		CommitID: &p.head, Event: new("COMMENT"), Body: new("claudevet suggests " + display.Count(len(suggestions), "change") + "."),
	}
	for _, s := range suggestions {
		comment := &github.DraftReviewComment{Path: &s.file, Body: &s.body, Line: &s.last, Side: new("RIGHT")}
		if s.first < s.last {
			comment.StartLine, comment.StartSide = &s.first, comment.Side
		}
		request.Comments = append(request.Comments, comment)
	}
	_, _, err = client.PullRequests.CreateReview(ctx, a.owner, a.name, p.number, request)
	return err
}

// insideDiff keeps the suggestions that lie within one hunk, since a single other one makes GitHub refuse the whole review.
func (a *api) insideDiff(ctx context.Context, client *github.Client, p *pull, suggestions []suggestion) ([]suggestion, error) {
	files, err := allPages(func(page github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
		return client.PullRequests.ListFiles(ctx, a.owner, a.name, p.number, &page)
	})
	if err != nil {
		return nil, err
	}
	// The list describes whatever the head is by now.
	if now, _, err := client.PullRequests.Get(ctx, a.owner, a.name, p.number); err != nil || now.GetHead().GetSHA() != p.head {
		return nil, err
	}
	hunks := map[string][]hunk{}
	for _, file := range files {
		hunks[file.GetFilename()] = hunksOf(file.GetPatch())
	}
	return slices.DeleteFunc(slices.Clone(suggestions), func(s suggestion) bool {
		return !slices.ContainsFunc(hunks[s.file], func(h hunk) bool { return h.first <= s.first && s.last <= h.last })
	}), nil
}

// hunk is the head's lines that one part of a diff shows, context included.
type hunk struct{ first, last int }

func hunksOf(patch string) []hunk {
	var hunks []hunk
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "@@ -") {
			continue
		}
		_, after, _ := strings.Cut(line, " +")
		// A count of one is left out.
		var first, count int32 = 0, 1
		if _, _ = fmt.Sscanf(after, "%d,%d", &first, &count); first > 0 && count > 0 {
			hunks = append(hunks, hunk{int(first), int(first) + int(count) - 1})
		}
	}
	return hunks
}

func (a *api) notYetMade(ctx context.Context, client *github.Client, p *pull, suggestions []suggestion) ([]suggestion, error) {
	comments, err := allPages(func(page github.ListOptions) ([]*github.PullRequestComment, *github.Response, error) {
		return client.PullRequests.ListComments(ctx, a.owner, a.name, p.number, &github.PullRequestListCommentsOptions{ListOptions: page})
	})
	for _, comment := range comments {
		repeats := func(s suggestion) bool { return strings.HasPrefix(comment.GetBody(), s.marker) }
		if !slices.ContainsFunc(suggestions, repeats) {
			continue
		}
		if mine, err := a.wrote(ctx, client, comment.GetUser()); err != nil {
			return nil, err
		} else if mine {
			suggestions = slices.DeleteFunc(suggestions, repeats)
		}
	}
	return suggestions, err
}
