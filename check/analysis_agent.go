package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
)

// AgentModel is the Model of a run that AnswerReview saved. It is no model's name.
const AgentModel = review.AgentModel

// ReviewRequest is what headless Claude would be asked, for any agent to answer.
type ReviewRequest struct {
	ID, Name string
	// Rubric is the system prompt, Schema the JSON Schema of the answer, and Text the request itself.
	Rubric, Schema, Text string
}

// AnsweredReview is what became of an agent's answers.
type AnsweredReview struct {
	RunID string
	// Findings are those of all answers so far that still stand and are not dismissed.
	Findings []finding.Finding
	// Rejections say what was not taken as it was given, and why.
	Rejections []string
}

// PlanReview returns the requests that no saved run answers.
func PlanReview(ctx context.Context, options Options) (requests []ReviewRequest, err error) {
	err = withReview(ctx, options, func(s *request, reviewing *review.Options) error {
		planned, err := review.Plan(s.reviewSubject(), reviewing)
		for _, one := range planned {
			requests = append(requests, ReviewRequest(one))
		}
		return err
	})
	return requests, err
}

// AnswerReview verifies an agent's answers to a plan, and saves them as a run. They name their base themselves.
func AnswerReview(ctx context.Context, options Options, answers []byte) (*AnsweredReview, error) {
	replies, err := review.ParseReplies(answers)
	if err != nil {
		return nil, fmt.Errorf("the answer is malformed: %w", err)
	}
	options.Base = replies[0].Base()
	answered := &AnsweredReview{}
	return answered, withReview(ctx, options, func(s *request, reviewing *review.Options) error {
		subject := s.reviewSubject()
		run, rejections, err := review.Answer(subject, reviewing, replies)
		if err != nil {
			return err
		}
		found := s.finishReviewed(subject.Findings(run.Reviews))
		answered.RunID, answered.Rejections = run.ID, rejections
		err = s.tryEdits(ctx, found)
		answered.Findings = s.Head.Dismissals.Remaining(found)
		slices.SortStableFunc(answered.Findings, byPlace)
		return err
	})
}

func withReview(ctx context.Context, options Options, work func(*request, *review.Options) error) error {
	s, err := openSession(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Judge(ctx); err != nil {
		return err
	}
	asking := &request{session: s, asked: cmp.Or(options.Analysis, &AnalysisOptions{})}
	reviewing, err := asking.reviewOptions()
	if err != nil {
		return err
	}
	return cmp.Or(work(asking, reviewing), context.Cause(ctx))
}
