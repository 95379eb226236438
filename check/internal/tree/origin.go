package tree

import (
	"net/url"
	"strings"
)

// Origin returns what tells the repository from another at the same path: the address of its remote "origin", or else its
// first commit. It is "" for a plain folder.
func (r *Repo) Origin() string {
	if !r.HasGit {
		return ""
	}
	if out, err := r.git("config", "--get", "remote.origin.url"); err == nil {
		address, err := url.Parse(strings.TrimSpace(out))
		if err != nil {
			return strings.TrimSpace(out) // such as git@host:name
		}
		// CI systems put a token there that changes with each job.
		address.User = nil
		return address.String()
	}
	first, _ := r.git("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--") // a new branch has none
	return strings.TrimSpace(first)
}
