package annotate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

const repairPrefix = "claudevet-repair/"

// Repairer keeps the one pull request that repairs a branch's instructions.
type Repairer struct {
	*Job
	base, branch, commit string
	// Declined holds the fingerprints of the fixes in pull requests that a person closed.
	Declined map[string]bool
	// Review is the record of Claude's review that the last pull request keeps, or "".
	Review string
}

// Repair is what is offered.
type Repair struct {
	// Before is the check of the branch, and ScoreAfter its score with the fixes.
	Before     *check.Result
	ScoreAfter int
	Fixes      []finding.Finding
	Files      []RepairedFile
}

// repairState is what a pull request remembers, hidden in the first line of its body.
type repairState struct {
	Version int `json:"version"`
	// Digest is that of the files as it leaves them, and Fixes are fingerprints.
	Digest string   `json:"digest"`
	Fixes  []string `json:"fixes"`
	Review string   `json:"review,omitempty"`
	// Withdrawn tells our own closing from a person's.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

const repairMark = "<!-- claudevet-repair "

func (s repairState) line() string { return repairMark + stateLine(s) }

func stateOf(pull *github.PullRequest) (s repairState) {
	_, rest, _ := strings.Cut(pull.GetBody(), repairMark)
	text, _, _ := strings.Cut(rest, markerEnd)
	_ = json.Unmarshal([]byte(text), &s) // a state that was edited away is written anew
	return s
}

// OpenRepairer refuses an event that must not write, and reads what earlier repairs left.
func (j *Job) OpenRepairer(ctx context.Context) (*Repairer, error) {
	if event := j.runner.getenv("GITHUB_EVENT_NAME"); event != "schedule" && event != "workflow_dispatch" {
		return nil, fmt.Errorf("repair is refused on %s; give it a workflow of its own on schedule or workflow_dispatch, as `claudevet init --repair` does", event)
	}
	ref := cmp.Or(j.runner.getenv("GITHUB_REF"), j.event.Ref, "refs/heads/"+j.event.Repository.DefaultBranch)
	base, isBranch := strings.CutPrefix(ref, "refs/heads/")
	if !isBranch || base == "" || strings.HasPrefix(base, repairPrefix) {
		return nil, fmt.Errorf("repair needs a branch to offer its pull request to, and cannot use %s", ref)
	}
	r := &Repairer{Job: j, base: base, branch: repairPrefix + base, commit: j.runner.getenv("GITHUB_SHA"), Declined: map[string]bool{}}
	if isNarrowed := strings.Trim(j.options.Instance, ".\x00") != ""; isNarrowed {
		r.branch += fmt.Sprintf("-%.3x", sha256.Sum256([]byte(j.options.Instance)))
	}
	var pulls []*github.PullRequest
	err := j.api.try(ctx, func(client *github.Client) (err error) {
		pulls, err = r.pulls(ctx, client)
		return err
	})
	for _, pull := range pulls {
		state := stateOf(pull)
		r.Review = cmp.Or(r.Review, state.Review)
		for _, fingerprint := range state.Fixes {
			r.Declined[fingerprint] = r.Declined[fingerprint] || pull.GetState() == "closed" && pull.MergedAt == nil && !state.Withdrawn
		}
	}
	return r, r.explain(err)
}

// pulls lists the branch's pull requests, newest first.
func (r *Repairer) pulls(ctx context.Context, client *github.Client) ([]*github.PullRequest, error) {
	return allPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return client.PullRequests.List(ctx, r.api.owner, r.api.name, &github.PullRequestListOptions{
			State: "all", Head: r.api.owner + ":" + r.branch, Base: r.base, ListOptions: page,
		})
	})
}

// Offer opens, updates or closes the pull request, and says which.
func (r *Repairer) Offer(ctx context.Context, repair *Repair) error {
	for try := 1; ; try++ {
		err := r.api.try(ctx, func(client *github.Client) error {
			outcome, err := r.settle(ctx, client, repair)
			if err == nil {
				r.runner.say(levelNotice, outcome)
			}
			return err
		})
		// These mean that another run, or a person, wrote between our read and our write.
		isRace := statusOf(err) == http.StatusConflict || statusOf(err) == http.StatusUnprocessableEntity
		if !isRace || try == mostTries {
			return r.explain(err)
		}
	}
}

func (r *Repairer) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, errReadOnly):
		return fmt.Errorf("cannot write the repair: %w", err)
	case !strings.Contains(err.Error(), "not permitted to create"):
		return errors.New("cannot write the repair: the token needs `contents: write` and `pull-requests: write`")
	}
	return fmt.Errorf("the repair is on the branch %s, but Actions may not open pull requests here; under Settings, Actions, General, turn on "+
		`"Allow GitHub Actions to create and approve pull requests", or open it at %s/compare/%s...%s?expand=1`,
		r.branch, r.repoURL, escapeRef(r.base), escapeRef(r.branch))
}

// settle starts from what is there, so it can be repeated after a write whose answer was lost.
func (r *Repairer) settle(ctx context.Context, client *github.Client, repair *Repair) (outcome string, err error) {
	pulls, err := r.pulls(ctx, client)
	if err != nil {
		return "", err
	}
	tip, err := r.tip(ctx, client)
	if err != nil {
		return "", err
	}
	var open *github.PullRequest
	if i := slices.IndexFunc(pulls, func(pull *github.PullRequest) bool { return pull.GetState() == "open" }); i >= 0 {
		open = pulls[i]
	}
	wasMerged := func(pull *github.PullRequest) bool {
		return pull.MergedAt != nil && pull.GetHead().GetSHA() == tip.GetSHA()
	}
	isLate, err := r.isBehind(ctx, client, tip)
	if err != nil {
		return "", err
	}
	isMerged := tip != nil && slices.ContainsFunc(pulls, wasMerged)
	switch {
	case isLate:
		return "a run for a later commit has written the repair, so this one leaves it alone", nil
	case tip != nil && !isOurs(tip) && !isMerged:
		return "someone has committed to " + r.branch + ", so it is left alone; merge or delete it to get repairs again", nil
	case len(repair.Files) == 0 && open == nil:
		return "there is nothing to repair", nil
	case len(repair.Files) == 0 && repair.Before.Analysis.Unfinished():
		return "Claude's review did not finish, so the repair stays as it is: " + open.GetHTMLURL(), nil
	case len(repair.Files) == 0:
		return "nothing is left to repair, so " + open.GetHTMLURL() + " is closed", r.withdraw(ctx, client, open)
	}
	digest := digestOf(repair.Files)
	if tip == nil || isMerged || !strings.Contains(tip.GetMessage(), digestTrailer+digest) {
		if err := r.push(ctx, client, tip, repair.Files); err != nil {
			return "", err
		}
	} else if open != nil && stateOf(open).Digest == digest {
		return "the repair is unchanged: " + open.GetHTMLURL(), nil
	}
	title, body, err := r.describe(repair, digest)
	if err != nil {
		return "", err
	}
	if open == nil {
		open, _, err = client.PullRequests.Create(ctx, r.api.owner, r.api.name, &github.NewPullRequest{Title: &title, Body: &body, Head: &r.branch, Base: &r.base})
	} else {
		_, _, err = client.PullRequests.Edit(ctx, r.api.owner, r.api.name, open.GetNumber(), &github.PullRequest{Title: &title, Body: &body})
	}
	return "the repair is ready: " + open.GetHTMLURL(), err
}

// withdraw keeps the branch: deleting it could lose a commit that was pushed a moment ago, and the next repair builds on it.
func (r *Repairer) withdraw(ctx context.Context, client *github.Client, pull *github.PullRequest) error {
	state := stateOf(pull)
	state.Withdrawn = true
	body := state.line() + "Nothing is left to repair.\n"
	_, _, err := client.PullRequests.Edit(ctx, r.api.owner, r.api.name, pull.GetNumber(), &github.PullRequest{Body: &body, State: new("closed")})
	return err
}

// describe keeps the repository's text out of the title, where nothing can be escaped.
func (r *Repairer) describe(repair *Repair, digest string) (title, body string, err error) {
	state := repairState{Version: stateVersion, Digest: digest}
	for _, occurrences := range report.ByFault(repair.Fixes) {
		state.Fixes = append(state.Fixes, occurrences[0].Fingerprint)
	}
	if a := repair.Before.Analysis; a != nil && len(a.Record) <= longestRecord {
		state.Review = cmp.Or(a.Record, r.Review)
	}
	var text strings.Builder
	options := r.linksTo(r.commit)
	options.MaxBytes = largestComment - len(state.line())
	err = report.Repair(&text, repair.Before, repair.Fixes, repair.ScoreAfter, options)
	return "Repair " + display.Count(len(state.Fixes), "problem") + " in the instructions for coding agents", state.line() + r.runner.hide(text.String()), err
}

// RepairedFile is a file as the repair leaves it in git. Its Content is nil if it goes.
type RepairedFile struct {
	Path       string
	Content    []byte
	Executable bool
}

// A commit's trailers say which repair it holds, and that nobody has changed it: amending or rebasing keeps a message, but breaks its seal.
const (
	digestTrailer = "\nClaudevet-Repair: "
	sealTrailer   = "\nClaudevet-Seal: "
)

func digestOf(files []RepairedFile) string {
	sum := sha256.New()
	for _, f := range files {
		fmt.Fprintf(sum, "%q %t %q\n", f.Path, f.Content == nil, f.Content)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

func sealOf(commit *github.Commit) string {
	parts := commit.GetTree().GetSHA()
	for _, parent := range commit.Parents {
		parts += parent.GetSHA()
	}
	return fmt.Sprintf("%s%.12x", sealTrailer, sha256.Sum256([]byte(parts)))
}

// isOurs needs only a branch's tip, since we never build on a person's commit that is not merged.
func isOurs(tip *github.Commit) bool { return strings.Contains(tip.GetMessage(), sealOf(tip)) }

func escapeRef(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2F", "/") }

// tip returns nil if there is no branch.
func (r *Repairer) tip(ctx context.Context, client *github.Client) (*github.Commit, error) {
	ref, _, err := client.Git.GetRef(ctx, r.api.owner, r.api.name, "heads/"+r.branch)
	if statusOf(err) == http.StatusNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	commit, _, err := client.Git.GetCommit(ctx, r.api.owner, r.api.name, ref.GetObject().GetSHA())
	return commit, err
}

// isBehind reports whether the branch holds commits of the base that the checked one lacks. A repair of that one would revert them.
func (r *Repairer) isBehind(ctx context.Context, client *github.Client, tip *github.Commit) (bool, error) {
	if tip == nil {
		return false, nil
	}
	mergeBase := func(a, b string) (string, error) {
		compared, _, err := client.Repositories.CompareCommits(ctx, r.api.owner, r.api.name, a, b, &github.ListOptions{PerPage: 1})
		return compared.GetMergeBaseCommit().GetSHA(), err
	}
	builtOn, err := mergeBase(r.base, tip.GetSHA())
	if err != nil {
		return false, err
	}
	shared, err := mergeBase(builtOn, r.commit)
	return shared != builtOn, err
}

// push makes the branch hold the checked commit's files with the repair. It never forces, so it cannot lose a commit that came meanwhile.
func (r *Repairer) push(ctx context.Context, client *github.Client, tip *github.Commit, files []RepairedFile) error {
	tree, err := r.writeTree(ctx, client, files)
	if err != nil {
		return err
	}
	// Without an author and a committer, GitHub signs the commit.
	commit := &github.Commit{Tree: &github.Tree{SHA: tree.SHA}, Parents: []*github.Commit{{SHA: &r.commit}}}
	if tip != nil && tip.GetSHA() != r.commit {
		commit.Parents = slices.Insert(commit.Parents, 0, &github.Commit{SHA: tip.SHA})
	}
	commit.Message = new("Repair the instructions for coding agents\n" + digestTrailer + digestOf(files) + sealOf(commit) + "\n")
	created, _, err := client.Git.CreateCommit(ctx, r.api.owner, r.api.name, commit, nil)
	if err != nil {
		return err
	}
	ref := &github.Reference{Ref: new("refs/heads/" + r.branch), Object: &github.GitObject{SHA: created.SHA}}
	if tip == nil {
		_, _, err = client.Git.CreateRef(ctx, r.api.owner, r.api.name, ref)
	} else {
		_, _, err = client.Git.UpdateRef(ctx, r.api.owner, r.api.name, ref, false)
	}
	return err
}

func (r *Repairer) writeTree(ctx context.Context, client *github.Client, files []RepairedFile) (tree *github.Tree, err error) {
	checked, _, err := client.Git.GetCommit(ctx, r.api.owner, r.api.name, r.commit)
	if err != nil {
		return nil, err
	}
	if checked.GetTree().GetSHA() == "" {
		// Without a base, the new tree would hold the repaired files alone.
		return nil, fmt.Errorf("GitHub gave no tree for the commit %.10s", r.commit)
	}
	var entries []*github.TreeEntry
	for _, f := range files {
		// An entry without a blob deletes its path.
		entry := &github.TreeEntry{Path: &f.Path, Type: new("blob"), Mode: new("100644")}
		if entries = append(entries, entry); f.Executable {
			entry.Mode = new("100755")
		}
		if f.Content == nil {
			continue
		}
		blob, _, err := client.Git.CreateBlob(ctx, r.api.owner, r.api.name, &github.Blob{Content: new(base64.StdEncoding.EncodeToString(f.Content)), Encoding: new("base64")})
		if err != nil {
			return nil, err
		}
		entry.SHA = new(blob.GetSHA())
	}
	tree, _, err = client.Git.CreateTree(ctx, r.api.owner, r.api.name, checked.GetTree().GetSHA(), entries)
	return tree, err
}
