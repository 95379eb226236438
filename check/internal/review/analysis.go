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
	"fmt"
	"slices"
	"strings"
	"time"
)

// Options say how headless Claude reviews the files. What is unset comes from the configuration, or is the default.
type Options struct {
	// APIKey or OAuthToken replaces the user's own login, in the environment or stored. A provider that the environment chooses still applies.
	APIKey, OAuthToken string
	// EmptyHome leaves out the user's login and settings even without those, for a CI job whose variables hold a cloud's or a gateway's credentials.
	EmptyHome bool
	// Skip is a clause that says why no review can run, such as a fork's lack of a key. It is reported and fails no gate.
	Skip string
	// SavedOnly shows the newest saved review of each file and starts none. With no saved run the result has no Analysis.
	SavedOnly bool

	// All reviews every file although there is a base.
	All bool
	// Only reviews the files that match one of these globs or types, whether or not they changed.
	Only []string

	// Model is an alias or a model id; the default is sonnet.
	Model string
	// Budget is the total in US dollars; the default is 2.
	Budget float64
	// Timeout bounds the whole review; the default is 10 minutes.
	Timeout time.Duration
	// Gate, if true, makes all of Claude's findings count, and a review that is partial or failed fail the gate.
	// If it is false none counts. Unset, the confirmed ones do, and with a base only those of them that are new.
	Gate *bool

	// Claude is the program to run instead of the `claude` on PATH.
	Claude string
	// Install fetches the pinned Claude Code with the `npm` on PATH, once there is something to review. Claude wins over it.
	Install bool
	// CacheDir holds the saved runs instead of the user's cache folder. It serves one repository, wherever that is checked out.
	CacheDir string
	// Record is that of an earlier run, which serves as one more saved run, and with SavedOnly as the only one.
	Record string
	// Progress is called, never concurrently, whenever a review starts or ends.
	Progress func(Progress)
}

// Analysis is one run in the making.
type Analysis struct {
	Run
	// SaveError is why the run, which stands all the same, was not saved.
	SaveError error

	subject *Subject
	jobs    []*job
	// saved are the runs to draw on, newest first, and standing their false statements that still hold.
	saved    []*Run
	standing []placed
}

// Analyze reviews what no saved run answers. An error is a fault in the options, or in the user's Claude Code or its
// settings; any other failure is in the run.
func Analyze(ctx context.Context, s *Subject) (*Analysis, error) {
	a, open, err := start(s, false)
	if err != nil {
		return nil, err
	}
	if len(open) > 0 || len(s.unconfirmed(a.Reviews)) > 0 {
		tooLate := fmt.Errorf("the timeout of %s was reached", strings.Replace(s.Options.Timeout.String(), "m0s", "m", 1))
		ctx, cancel := context.WithTimeoutCause(ctx, s.Options.Timeout, tooLate)
		defer cancel()
		if err := a.review(ctx, open); err != nil {
			return nil, err
		}
		a.save()
		a.SaveError = cmp.Or(a.SaveError, s.Store.prune())
	}
	a.DurationMS = time.Since(a.Started).Milliseconds()
	return a, nil
}

// unfinished is what stays on disk if the process is killed.
const unfinished = "the run has not finished"

// start plans a run and gives each job its review. It returns the jobs whose reviews have yet to be made.
func start(s *Subject, byAgent bool) (a *Analysis, open []int, err error) {
	a = &Analysis{subject: s, Run: Run{
		Version: formatVersion, ID: strings.ToLower(rand.Text()[:8]), Started: time.Now(), Model: s.Options.Model, ByAgent: byAgent,
	}}
	if byAgent {
		a.Model = AgentModel
	}
	if a.jobs, a.Scope, err = s.plan(); err != nil {
		return nil, nil, err
	}
	a.saved, _ = s.Store.Runs(true) // the caller reports what cannot be read
	if recorded := FromRecord(s.Options.Record); recorded != nil {
		a.saved = slices.Insert(a.saved, 0, recorded)
	}
	a.saved = slices.DeleteFunc(a.saved, func(run *Run) bool { return run.ByAgent && !byAgent })
	a.standing = s.standing(a.saved)
	// A line that the change made false stays so, although a later push may leave it no word in common with the change.
	if len(a.jobs) == 0 && len(s.Options.Only) == 0 && slices.ContainsFunc(a.standing, s.isNew) {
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
	review := Review{Path: j.path(), Reviewer: j.reviewer, Key: a.subject.key(j), Files: map[string]string{}, User: j.ofUser(), Error: unfinished}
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
	j := &job{reviewer: confirmer, candidates: a.subject.unconfirmed(a.Reviews)}
	if len(j.candidates) == 0 {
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
	a.SaveError = a.subject.Store.save(&a.Run)
}
