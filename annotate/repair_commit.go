package annotate

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"
)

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
