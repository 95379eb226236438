package annotate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/claudevet/claudevet/internal/display"
)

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
