package annotate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/claudevet/claudevet/check"
)

const (
	largestReport = 32 << 20
	// readableVersion is the one version of the report that can be posted.
	readableVersion = 1
)

// Relay posts the comment that a fork's run could not, from the file that holds that run's JSON report.
// Without a report to read it fails, and takes an earlier push's verdict out of the comment.
//
// The fork may have written every byte of the report. So it supplies only words: the pull request is the one whose head
// GitHub says the run was for, and the verdict stays with that run.
func (j *Job) Relay(ctx context.Context, reportFile string) error {
	run := j.event.WorkflowRun
	if j.runner.getenv("GITHUB_EVENT_NAME") != "workflow_run" || run == nil {
		return errors.New("from-json needs the workflow_run event")
	}
	if run.Event != "pull_request" {
		j.runner.say(levelNotice, "nothing to post: the run was for "+run.Event+", not for a pull request")
		return nil
	}
	r, readErr := openReport(reportFile)
	if readErr != nil {
		readErr = fmt.Errorf("from-json: %w", readErr)
	}
	pulls, err := j.api.pullsOf(ctx, run)
	if err != nil {
		return errors.Join(readErr, fmt.Errorf("cannot find the run's pull request: %w", err))
	}
	if len(pulls) > 1 {
		// One branch is offered to several, each with a run of its own.
		pulls = slices.DeleteFunc(pulls, func(p *github.PullRequest) bool {
			return r == nil || r.Base == nil || p.GetBase().GetSHA() != r.Base.Commit
		})
	}
	if len(pulls) != 1 {
		j.runner.say(levelNotice, fmt.Sprintf("nothing to post: %.10s is not the head of exactly one open pull request", run.HeadSHA))
		return readErr
	}
	// A run's name follows `run-name`, and may change with each push. Earlier releases keyed the comment on it.
	j.commentMarks = []string{j.commentMark(fmt.Sprint("workflow ", run.WorkflowID)), j.commentMark(run.Name)}
	target, details := &pull{number: pulls[0].GetNumber(), head: run.HeadSHA, run: run.ID}, fmt.Sprint(j.repoURL, "/actions/runs/", run.ID)
	if readErr != nil {
		j.excuse("the comment", j.comment(ctx, target, failureNote("the run for this push left no report that can be read", details)))
		return readErr
	}
	links := j.linksTo(run.HeadSHA)
	if isCommit(r.Head) {
		links = j.linksTo(r.Head)
	}
	links.DetailsURL = details
	if err := j.comment(ctx, target, resultNote(r, links, false)); err != nil {
		return fmt.Errorf("cannot post the comment: %w", err)
	}
	j.runner.Print(fmt.Sprintf("Pull request %d is up to date.", target.number))
	return j.setOutputs(r)
}

func openReport(name string) (*check.Result, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%w; either that run could not check, or its artifact was not downloaded to this path", err)
	}
	defer file.Close()
	return readReport(file)
}

func readReport(from io.Reader) (*check.Result, error) {
	raw, err := io.ReadAll(io.LimitReader(from, largestReport+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > largestReport {
		return nil, fmt.Errorf("the report is larger than %d MiB", largestReport>>20)
	}
	var r check.Result
	switch err := json.Unmarshal(raw, &r); {
	case err != nil:
		return nil, fmt.Errorf("this is no JSON report of claudevet: %w", err)
	case r.Version != readableVersion:
		return nil, fmt.Errorf("the report has version %d, and this claudevet reads version %d", r.Version, readableVersion)
	case r.Files == nil || r.Findings == nil:
		return nil, errors.New("the report lacks its files or its findings")
	case !isScore(r.Score) || r.Base != nil && !isScore(r.Base.Score):
		return nil, errors.New("the report has a score outside 0 to 100")
	}
	return &r, nil
}

// pullsOf returns the open pull requests whose head a run checked. The event's own list of them is empty for a fork.
func (a *api) pullsOf(ctx context.Context, run *workflowRun) (pulls []*github.PullRequest, err error) {
	owner, _, _ := strings.Cut(run.HeadRepository.FullName, "/")
	err = a.try(ctx, func(client *github.Client) (err error) {
		pulls, err = allPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
			return client.PullRequests.List(ctx, a.owner, a.name, &github.PullRequestListOptions{State: "open", Head: owner + ":" + run.HeadBranch, ListOptions: page})
		})
		return err
	})
	return slices.DeleteFunc(pulls, func(p *github.PullRequest) bool {
		head := p.GetHead()
		return head.GetSHA() != run.HeadSHA || head.GetRef() != run.HeadBranch || !strings.EqualFold(head.GetRepo().GetFullName(), run.HeadRepository.FullName)
	}), err
}
