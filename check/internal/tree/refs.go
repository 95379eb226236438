package tree

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Commit returns the id of the commit that a revision names.
func (r *Repo) Commit(revision string) (string, error) {
	if !r.HasGit {
		return "", fmt.Errorf("cannot read revision %q: %s is not in a git repository, or git is not installed", revision, r.Root)
	}
	if revision == "HEAD" && len(r.head) > 0 {
		return r.head[0], nil
	}
	out, err := r.git("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		if r.ctx.Err() != nil {
			return "", err
		}
		return "", fmt.Errorf("%q names no commit in this repository; check the spelling, or fetch it", revision)
	}
	return strings.TrimSpace(out), nil
}

// MergeBase returns the newest commit that a commit shares with a revision. An empty revision stands for the work tree,
// which holds HEAD and whatever is being merged into it.
func (r *Repo) MergeBase(base, revision string) (string, error) {
	head, err := r.Commit(cmp.Or(revision, "HEAD"))
	if err != nil {
		return "", fmt.Errorf("the head: %w", err)
	}
	if slices.Contains(r.head, base) && head == r.head[0] {
		return base, nil
	}
	var merging []string
	if revision == "" {
		if merging, err = r.commitsIn("MERGE_HEAD"); err != nil {
			return "", err
		}
	}
	switch shared, err := r.sharedCommit(base, append(merging, head)...); {
	case shared != "" || err != nil:
		return shared, err
	case r.Shallow:
		return "", fmt.Errorf("%.10s and %.10s share no commit in this shallow clone; run `git fetch --unshallow`", base, head)
	}
	return "", fmt.Errorf("%.10s and %.10s share no history", base, head)
}

// sharedCommit returns the merge base of a commit and a merge of some others, and "" if there is none.
func (r *Repo) sharedCommit(commit string, others ...string) (string, error) {
	out, err := r.git(append([]string{"merge-base", commit}, others...)...)
	if exitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// commitsIn returns the commits that one of git's own files lists: "shallow" those at which history is cut, "MERGE_HEAD" those being merged.
func (r *Repo) commitsIn(file string) ([]string, error) {
	out, err := r.git("rev-parse", "--git-path", file)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(out, "\n")
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.Root, name)
	}
	content, err := os.ReadFile(name)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return strings.Fields(string(content)), err
}

// RefNames returns the short names of the branches and tags, and none for a plain folder.
func (r *Repo) RefNames() ([]string, error) {
	if !r.HasGit {
		return nil, nil
	}
	out, err := r.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(out), err
}

// Unborn reports whether HEAD is a branch that has no commit yet.
func (r *Repo) Unborn() bool {
	branch, err := r.git("symbolic-ref", "--quiet", "HEAD")
	if err == nil {
		_, err = r.git("show-ref", "--verify", "--quiet", strings.TrimSpace(branch))
	}
	return branch != "" && exitCode(err) == 1
}

// Identity is the same for the clones of one repository, wherever they lie: the host and path of its origin, or else its first commit.
// It is "" for a plain folder, and for a repository with neither.
func (r *Repo) Identity() string {
	// The origin comes first, since a shallow clone has no first commit.
	if address := hostAndPath(r.answer("config", "--get", "remote.origin.url")); address != "" || r.Shallow {
		return address
	}
	return r.firstCommit()
}

// Origin returns what tells the repository from another at the same path: the address of its remote "origin", or else its
// first commit. It is "" for a plain folder.
func (r *Repo) Origin() string {
	origin := r.answer("config", "--get", "remote.origin.url")
	if origin == "" {
		return r.firstCommit()
	}
	address, err := url.Parse(origin)
	if err != nil {
		return origin // such as git@host:name
	}
	// CI systems put a token there that changes with each job.
	address.User = nil
	return address.String()
}

func (r *Repo) firstCommit() string {
	return r.answer("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
}

// answer is for a question that may have none, such as a setting that is absent. It is then "", as in a plain folder.
func (r *Repo) answer(args ...string) string {
	if !r.HasGit {
		return ""
	}
	out, _ := r.git(args...)
	return strings.TrimSpace(out)
}

// hostAndPath gives one form to the HTTPS and SSH addresses of a repository, without credentials. It is "" for a local path.
func hostAndPath(origin string) string {
	if host, rest, ok := strings.Cut(origin, ":"); ok && len(host) > len("C") && !strings.Contains(host, "/") && !strings.HasPrefix(rest, "//") {
		origin = "ssh://" + host + "/" + rest
	}
	address, err := url.Parse(origin)
	if err != nil || address.Hostname() == "" {
		return ""
	}
	return strings.ToLower(address.Hostname() + "/" + strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git"))
}
