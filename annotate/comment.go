package annotate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

// largestComment is GitHub's limit in characters. Counting bytes errs on the safe side.
const largestComment = 65536

// pull is a pull request as one workflow run saw it.
type pull struct {
	number int
	head   string
	run    int64
}

// note is what a comment is to say.
type note struct {
	score   *int
	penalty int
	record  string
	// quiet is set when there is no news, and onlyUpdate when no comment is to be started.
	quiet, onlyUpdate bool
	write             func(pushes []check.TrendPoint, maxBytes int) (string, error)
}

func resultNote(r *check.Result, options report.MarkdownOptions, suggestionsRefused bool) note {
	unchanged, render, preface := report.Unchanged(r), report.Comment, ""
	if suggestionsRefused {
		preface = "<sub>GitHub refused the suggested changes, so the fixes are below.</sub>\n\n"
		if unchanged {
			// The comment would be one line, without the fixes.
			render, unchanged = report.Markdown, false
		}
	}
	var record string
	if a := r.Analysis; a != nil && !a.NothingReviewed {
		record = a.Record
	}
	return note{score: r.Score, penalty: r.Penalty, record: record, quiet: unchanged && r.Passed, write: func(pushes []check.TrendPoint, maxBytes int) (string, error) {
		var text strings.Builder
		options.Pushes, options.MaxBytes = pushes, maxBytes-len(preface)
		err := render(&text, r, options)
		return preface + text.String(), err
	}}
}

// failureNote takes the place of a verdict that no longer holds. It starts no comment.
func failureNote(cause, detailsURL string) note {
	return note{onlyUpdate: true, write: func([]check.TrendPoint, int) (string, error) { return failureText(cause, detailsURL), nil }}
}

func failureText(cause, detailsURL string) string {
	const longest = 2000
	text := "⚠️ **claudevet could not run:** " + display.Markdown(display.Clip(cause, longest))
	if detailsURL != "" {
		text += " · [details](" + detailsURL + ")"
	}
	return text + "\n"
}

// commentMark tells this step's comment from those of other steps.
func (j *Job) commentMark(further ...string) string {
	getenv := j.runner.getenv
	return marker("comment", append([]string{getenv("GITHUB_WORKFLOW"), getenv("GITHUB_JOB"), getenv("GITHUB_ACTION"), j.options.Instance}, further...)...)
}

// ownComment is a comment that this step wrote, in this run or another.
type ownComment struct {
	id    int64
	body  string
	state state
}

// comment brings this instance's one comment up to date, or posts it.
func (j *Job) comment(ctx context.Context, p *pull, n note) error {
	if j.options.Comment == CommentNever {
		return nil
	}
	return j.api.try(ctx, func(client *github.Client) error {
		own, err := j.ownComments(ctx, client, p.number)
		if err != nil || len(own) == 0 && (n.onlyUpdate || n.quiet && j.options.Comment == CommentAuto) {
			return err
		}
		if err := j.settle(ctx, client, p, n, own); err != nil || len(own) > 0 {
			return err
		}
		// Another first run may have posted at the same moment. The later of the two sees both comments.
		if own, err = j.ownComments(ctx, client, p.number); err != nil || len(own) < 2 {
			return err
		}
		return j.settle(ctx, client, p, n, own)
	})
}

// settle leaves one comment, which describes the newest push. Runs that see the same comments come to the same result.
func (j *Job) settle(ctx context.Context, client *github.Client, p *pull, n note, own []ownComment) error {
	newest := newestOf(own)
	if newest.state.supersedes(p) {
		j.runner.Print("The comment describes a later push, and stays as it is.")
		return j.api.putComment(ctx, client, p.number, own, newest.body)
	}
	now := newest.state.with(p, n)
	firstLine := j.commentMarks[0] + stateLine(now)
	text, err := n.write(now.trend(), largestComment-len(firstLine))
	if err != nil {
		return err
	}
	return j.api.putComment(ctx, client, p.number, own, firstLine+j.runner.hide(text))
}

func newestOf(own []ownComment) ownComment {
	if len(own) == 0 {
		return ownComment{}
	}
	return slices.MaxFunc(own, func(a, b ownComment) int { return cmp.Compare(a.state.Run, b.state.Run) })
}

// EarlierReview returns the record of Claude's review that this step's comment keeps, or "".
func (j *Job) EarlierReview(ctx context.Context) string {
	p := j.ownPull()
	if p == nil || j.options.Comment == CommentNever {
		return ""
	}
	var own []ownComment
	// Without it the review is only paid for again, and posting the comment will name the fault.
	_ = j.api.try(ctx, func(client *github.Client) (err error) {
		own, err = j.ownComments(ctx, client, p.number)
		return err
	})
	return newestOf(own).state.Review
}

// ownComments returns them oldest first, as GitHub lists them.
func (j *Job) ownComments(ctx context.Context, client *github.Client, number int) (own []ownComment, err error) {
	all, err := allPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return client.Issues.ListComments(ctx, j.api.owner, j.api.name, number, &github.IssueListCommentsOptions{ListOptions: page})
	})
	for _, comment := range all {
		body := comment.GetBody()
		mark := slices.IndexFunc(j.commentMarks, func(mark string) bool { return strings.HasPrefix(body, mark) })
		if mark < 0 {
			continue
		}
		if mine, err := j.api.wrote(ctx, client, comment.GetUser()); err != nil {
			return nil, err
		} else if mine {
			own = append(own, ownComment{comment.GetID(), body, readState(body[len(j.commentMarks[mark]):])})
		}
	}
	return own, err
}

// putComment leaves one comment with this body. There are more to begin with if two runs started at the same moment.
func (a *api) putComment(ctx context.Context, client *github.Client, number int, own []ownComment, body string) error {
	if len(own) == 0 {
		_, _, err := client.Issues.CreateComment(ctx, a.owner, a.name, number, &github.IssueComment{Body: &body})
		return err
	}
	if strings.TrimSpace(own[0].body) != strings.TrimSpace(body) {
		_, _, err := client.Issues.EditComment(ctx, a.owner, a.name, own[0].id, &github.IssueComment{Body: &body})
		if statusOf(err) == http.StatusNotFound {
			// It was deleted a moment ago.
			return a.putComment(ctx, client, number, own[1:], body)
		} else if err != nil {
			return err
		}
	}
	for _, twin := range own[1:] {
		_, err := client.Issues.DeleteComment(ctx, a.owner, a.name, twin.id)
		if err != nil && statusOf(err) != http.StatusNotFound {
			return err
		}
	}
	return nil
}

const (
	stateVersion = 1
	mostPushes   = 10
	// longestRecord leaves the report half of a comment, and holds about 80 findings.
	longestRecord = largestComment / 2
)

// state is what a comment remembers, hidden in its first line after the marker.
type state struct {
	Version int `json:"version"`
	// Run is the newest workflow run that wrote the comment.
	Run    int64  `json:"run"`
	Pushes []push `json:"pushes"`
	// Review is the record of Claude's last review, so that the next run does not pay for it again.
	Review string `json:"review,omitempty"`
}

type push struct {
	Commit string `json:"commit"`
	Score  *int   `json:"score"`
	// Penalty is absent from what the first release wrote.
	Penalty int `json:"penalty,omitempty"`
}

// marker opens a hidden line that is the same whenever the parts are.
func marker(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("<!-- claudevet-%s %x ", kind, sum[:8])
}

const markerEnd = "-->"

// readState starts afresh from a state that was edited by hand or written by another version.
func readState(afterMarker string) state {
	var s state
	text, _, _ := strings.Cut(afterMarker, markerEnd)
	if json.Unmarshal([]byte(text), &s) != nil || s.Version != stateVersion ||
		slices.ContainsFunc(s.Pushes, func(p push) bool { return !isCommit(p.Commit) || !isScore(p.Score) }) {
		return state{}
	}
	return s
}

func isScore(score *int) bool { return score == nil || 0 <= *score && *score <= 100 }

// supersedes reports whether a later push has written the comment, as when runs overtake each other or an old one is rerun.
func (s state) supersedes(p *pull) bool {
	return p.run > 0 && s.Run > p.run && len(s.Pushes) > 0 && s.Pushes[len(s.Pushes)-1].Commit != p.head
}

// with records a push. Another run for the newest one replaces its score.
func (s state) with(p *pull, n note) state {
	pushes := slices.Clone(s.Pushes)
	if last := len(pushes) - 1; last >= 0 && pushes[last].Commit == p.head {
		pushes = pushes[:last]
	}
	pushes = append(pushes, push{p.head, n.score, n.penalty})
	if n.record != "" && len(n.record) <= longestRecord {
		s.Review = n.record
	}
	return state{Version: stateVersion, Run: max(s.Run, p.run), Pushes: pushes[max(len(pushes)-mostPushes, 0):], Review: s.Review}
}

// stateLine ends the line that a marker opens.
func stateLine(state any) string {
	text, _ := json.Marshal(state) // numbers and strings always encode, and ">" is escaped
	return string(text) + " " + markerEnd + "\n"
}

func (s state) trend() []check.TrendPoint {
	points := make([]check.TrendPoint, len(s.Pushes))
	for i, p := range s.Pushes {
		points[i] = check.TrendPoint{Commit: p.Commit, Score: p.Score, Penalty: p.Penalty}
	}
	return points
}
