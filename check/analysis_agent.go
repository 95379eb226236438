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
	err = withReview(ctx, options, func(_ *session, subject *review.Subject) error {
		requests, err = review.Plan(subject)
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
	return answered, withReview(ctx, options, func(s *session, subject *review.Subject) error {
		run, rejections, err := review.Answer(subject, replies)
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

func withReview(ctx context.Context, options Options, work func(*session, *review.Subject) error) error {
	s, err := openSession(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Judge(ctx); err != nil {
		return err
	}
	asked, err := s.reviewOptions(*cmp.Or(options.Analysis, &AnalysisOptions{}))
	if err != nil {
		return err
	}
	return cmp.Or(work(s, s.reviewSubject(asked)), context.Cause(ctx))
}
