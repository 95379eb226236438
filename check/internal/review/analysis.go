// Package review has a reader judge instruction files: headless Claude Code, in a copy of the repository that it can only read, or any agent.
//
// A run is planned as jobs: for the lines that a change wrote or put at risk, for each file, and one that compares the files. Jobs that a
// saved run answers are reused, and the rest are dispatched within one budget. A false statement is kept as one only where its evidence
// is found in the tree, and is confirmed only by a last job that takes the side of the lines.
package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// Options say how to review; check.AnalysisOptions describes them. Model, Budget, Timeout and Progress must be set.
type Options struct {
	APIKey, OAuthToken string
	EmptyHome          bool
	All                bool
	Only               []string
	Model              string
	Budget             float64
	Timeout            time.Duration
	Claude             string
	Install            bool
	Store              Store
	Record             string
	Progress           func(Progress)
}

// Analysis is one run in the making.
type Analysis struct {
	Run
	// SaveError is why the run, which stands all the same, was not saved.
	SaveError error

	subject   *Subject
	options   *Options
	jobs      []*job
	workspace workspace
	// saved are the runs to draw on, newest first, and standing their false statements that still hold.
	saved    []*Run
	standing []placed
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return "the timeout of " + strings.Replace(time.Duration(e).String(), "m0s", "m", 1) + " was reached"
}

// Analyze reviews what no saved run answers. An error is a fault in the options, or in the user's Claude Code or its
// settings; any other failure is in the run.
func Analyze(ctx context.Context, s *Subject, options *Options) (*Analysis, error) {
	a, open, err := start(s, options, false)
	if err != nil {
		return nil, err
	}
	if len(open) > 0 || s.confirmation(a.Reviews) != nil {
		ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout, timeoutError(options.Timeout))
		defer cancel()
		if err := a.review(ctx, open); err != nil {
			return nil, err
		}
		a.save()
		a.SaveError = cmp.Or(a.SaveError, options.Store.prune())
	}
	a.DurationMS = time.Since(a.Started).Milliseconds()
	return a, nil
}

// unfinished is what stays on disk if the process is killed.
const unfinished = "the run has not finished"

// start plans a run and gives each job its review. It returns the jobs whose reviews have yet to be made.
func start(s *Subject, options *Options, byAgent bool) (a *Analysis, open []int, err error) {
	a = &Analysis{subject: s, options: options, Run: Run{
		Version: formatVersion, ID: strings.ToLower(rand.Text()[:8]), Started: time.Now(), Model: options.Model, ByAgent: byAgent,
	}}
	if byAgent {
		a.Model = AgentModel
	}
	if a.jobs, a.Scope, err = s.plan(options); err != nil {
		return nil, nil, err
	}
	a.saved, _ = options.Store.Runs(true) // the caller reports what cannot be read
	if recorded := FromRecord(options.Record); recorded != nil {
		a.saved = slices.Insert(a.saved, 0, recorded)
	}
	a.saved = slices.DeleteFunc(a.saved, func(run *Run) bool { return run.ByAgent && !byAgent })
	a.standing = s.standing(a.saved)
	// A line that the change made false stays so, although a later push may leave it no word in common with the change.
	if len(a.jobs) == 0 && len(options.Only) == 0 && slices.ContainsFunc(a.standing, s.isNew) {
		a.jobs, a.Scope = []*job{{reviewer: changeReviewer, others: s.Documents}}, "the findings of earlier runs"
	}
	for i, j := range a.jobs {
		review := a.blank(j)
		switch earlier, ok := a.reusable(review.Key); {
		case ok:
			earlier.Files, earlier.Findings = review.Files, withNew(review.Findings, earlier.Findings)
			review = earlier
		case a.isSettled(j):
			review.Error, review.Reused = "", true
		default:
			open = append(open, i)
		}
		a.Reviews = append(a.Reviews, review)
	}
	return a, open, nil
}

// blank returns a job's review before any answer. It holds the false statements that stand from earlier runs.
func (a *Analysis) blank(j *job) Review {
	review := Review{Path: j.path(), Reviewer: string(j.reviewer), Key: a.subject.key(j), Files: map[string]string{}, User: j.ofUser(), Error: unfinished}
	for _, doc := range j.docs {
		review.Files[doc.Path] = digest(doc.Text.Source)
	}
	for _, p := range a.standing {
		isOfChange := j.reviewer == changeReviewer && slices.Contains(j.others, p.doc) && a.subject.isNew(p)
		if isOfChange || j.reviewer != crossReviewer && j.shows(p.File, p.first) {
			review.Findings = append(review.Findings, p.Remark)
		}
	}
	return review
}

// withNew adds to the standing statements the remarks that are not among them.
func withNew(standing, remarks []Remark) []Remark {
	return append(standing, slices.DeleteFunc(remarks, func(r Remark) bool {
		return r.isStatement() && slices.ContainsFunc(standing, func(other Remark) bool { return other.charge() == r.charge() })
	})...)
}

// isSettled reports whether each line that a change puts in question has been found false already.
func (a *Analysis) isSettled(j *job) bool {
	isOpen := func(l askedLine) bool {
		return l.mark != forContext && !slices.ContainsFunc(a.standing, func(p placed) bool { return p.doc == l.doc && p.holds(l.line) && a.subject.settles(p) })
	}
	return j.reviewer == changeReviewer && !slices.ContainsFunc(j.lines, isOpen)
}

// addConfirmation adds and returns the last job, if there is anything to confirm.
func (a *Analysis) addConfirmation() []int {
	j := a.subject.confirmation(a.Reviews)
	if j == nil {
		return nil
	}
	a.jobs, a.Reviews = append(a.jobs, j), append(a.Reviews, a.blank(j))
	return []int{len(a.jobs) - 1}
}

// Covers reports whether a finished review of the change had a line before it.
func (a *Analysis) Covers(file string, line int) bool {
	for i, j := range a.jobs {
		if j.reviewer == changeReviewer && a.Reviews[i].Error == "" && j.shows(file, line) {
			return true
		}
	}
	return false
}

func (a *Analysis) save() {
	a.DurationMS = time.Since(a.Started).Milliseconds()
	a.SaveError = a.options.Store.save(&a.Run)
}
