package tree

import (
	"net/url"
	"strings"
)

// Identity is the same for the clones of one repository, wherever they lie: the host and path of its origin, or else its first commit.
// It is "" for a plain folder, and for a repository with neither.
func (r *Repo) Identity() string {
	if !r.HasGit {
		return ""
	}
	// The origin comes first, since a shallow clone has no first commit.
	origin, _ := r.git("config", "--get", "remote.origin.url")
	if address := hostAndPath(strings.TrimSpace(origin)); address != "" {
		return address
	}
	if r.Shallow {
		return ""
	}
	first, _ := r.git("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return strings.TrimSpace(first)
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
