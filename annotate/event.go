package annotate

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/claudevet/claudevet/check"
)

// event is what the action reads of the payload that started a workflow.
type event struct {
	PullRequest *struct {
		Number     int
		Head, Base pullSide
	} `json:"pull_request"`
	MergeGroup *struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	WorkflowRun *workflowRun `json:"workflow_run"`
	Repository  repository

	// These describe a push.
	Ref, Before     string
	Forced, Deleted bool
}

type pullSide struct {
	Ref, SHA string
	// Repo is empty once a fork is deleted.
	Repo repository
}

type repository struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

type workflowRun struct {
	ID             int64
	WorkflowID     int64 `json:"workflow_id"`
	Name, Event    string
	HeadSHA        string     `json:"head_sha"`
	HeadBranch     string     `json:"head_branch"`
	HeadRepository repository `json:"head_repository"`
}

func readEvent(path string) (e event, err error) {
	raw, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(raw, &e)
	}
	if err != nil {
		return e, fmt.Errorf("cannot read the event: %w", err)
	}
	return e, nil
}

// FromFork reports whether the job runs for a pull request from a fork, which gets no secrets and a read-only token.
func (j *Job) FromFork() bool {
	pull := j.event.PullRequest
	return pull != nil && !strings.EqualFold(pull.Head.Repo.FullName, j.repo)
}

// Checkout says what the job's clone is to be compared with. It refuses an event whose checkout would pass whatever the change.
func (j *Job) Checkout() (*check.Checkout, error) {
	c := &check.Checkout{URL: j.repoURL, Token: j.options.Token, Commit: j.runner.getenv("GITHUB_SHA")}
	name, e := j.runner.getenv("GITHUB_EVENT_NAME"), j.event
	switch {
	case name == "pull_request_target":
		return nil, errors.New("pull_request_target is refused: its checkout holds none of the pull request, so any change would pass, " +
			"and checking out a fork there puts secrets at risk; use pull_request, and from-json to comment on forks")
	case name == "workflow_run":
		return nil, errors.New("workflow_run checks out the default branch, so any change would pass; set from-json to post another run's report")
	case name == "pull_request" && e.PullRequest == nil, name == "merge_group" && e.MergeGroup == nil:
		return nil, fmt.Errorf("the event's payload holds no %s", name)
	case e.PullRequest != nil:
		c.PullHead, c.Branch, c.Before = e.PullRequest.Head.SHA, e.PullRequest.Base.Ref, e.PullRequest.Base.SHA
		return c, needCommits(c.Commit, c.PullHead, c.Before)
	case name == "merge_group":
		c.Before = e.MergeGroup.BaseSHA
		return c, needCommits(c.Commit, c.Before)
	case name == "push":
		return c, comparePush(c, e)
	}
	return c, nil
}

// comparePush leaves a tag, a deletion and a repository's first push without a base.
func comparePush(c *check.Checkout, e event) error {
	branch, isBranch := strings.CutPrefix(e.Ref, "refs/heads/")
	isNew := strings.Trim(e.Before, "0") == ""
	switch {
	case !isBranch || e.Deleted:
	case (isNew || e.Forced) && branch != e.Repository.DefaultBranch:
		if c.Branch = e.Repository.DefaultBranch; c.Branch == "" {
			return errors.New("the event's payload names no default branch to compare with")
		}
	case !isNew:
		c.Before, c.Rewritten = e.Before, e.Forced
		return needCommits(c.Commit, c.Before)
	}
	return nil
}

func needCommits(ids ...string) error {
	for _, id := range ids {
		if !isCommit(id) {
			return fmt.Errorf("the event has %q in the place of a commit id", id)
		}
	}
	return nil
}

// isCommit accepts SHA-1 and SHA-256.
func isCommit(id string) bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == ""
}
