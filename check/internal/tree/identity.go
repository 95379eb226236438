package tree

import (
	"net/url"
	"strings"
)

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
