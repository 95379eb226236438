package githubmock

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/internal/testrepo"
)

// serveGit speaks git's HTTP protocol, for fetching only.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	if _, token, _ := r.BasicAuth(); logins[token] == "" {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
		return
	}
	git, err := exec.LookPath("git")
	body, readErr := io.ReadAll(r.Body)
	if err = cmp.Or(err, readErr); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// CGI needs a body of known length.
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	backend := cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: "/" + Repository, Stderr: io.Discard,
		Env: append(testrepo.Environment(s.Origin.Home), "GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT="+filepath.Join(s.Origin.Dir, ".git")),
	}
	backend.ServeHTTP(w, r)
}

// CommitTo changes files on a branch, named as testrepo's Write takes them, and returns the commit.
func (s *Server) CommitTo(branch string, files map[string]string) string {
	s.t.Helper()
	s.Origin.Git("checkout", "-q", branch)
	for name, content := range files {
		s.Origin.Write(name, content)
	}
	return s.Origin.Commit()
}

// testMerge makes the commit that GitHub offers as refs/pull/1/merge.
func (s *Server) testMerge() string {
	s.t.Helper()
	s.Origin.Git("checkout", "-q", "--detach", "main")
	s.Origin.Git("merge", "-q", "--no-ff", "-m", "test merge", Branch)
	s.Origin.Git("update-ref", "refs/pull/1/merge", "HEAD")
	return s.Origin.Git("rev-parse", "HEAD")
}

// Offer is a pull request that was opened through the API.
type Offer struct {
	Title, Body, Head, Base, State string
	// Merged is the head that was merged, or "".
	Merged string
}

// Offers returns them oldest first. Changing one changes it on the server.
func (s *Server) Offers() []*Offer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.offers)
}

// plumb runs git in the origin, with an index of its own.
func (s *Server) plumb(input string, args ...string) (string, bool) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = s.Origin.Dir, strings.NewReader(input)
	cmd.Env = append(testrepo.Environment(s.Origin.Home), "PATH="+os.Getenv("PATH"), "GIT_INDEX_FILE="+filepath.Join(s.Origin.Home, "api-index"))
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err == nil
}

func decoded[T any](c call) (body T) {
	_ = json.NewDecoder(c.Body).Decode(&body) // what is missing is refused
	return body
}

// found answers with what git was asked for, if it has that.
func found(body object, ok bool) (int, any) {
	if !ok {
		return http.StatusNotFound, problem("Not Found")
	}
	return http.StatusOK, body
}

func created(id string, ok bool) (int, any) {
	if !ok {
		return http.StatusUnprocessableEntity, problem("Unprocessable Entity")
	}
	return http.StatusCreated, object{"sha": id}
}

func (s *Server) createBlob(c call) (int, any) {
	content, err := base64.StdEncoding.DecodeString(decoded[struct{ Content string }](c).Content)
	id, ok := s.plumb(string(content), "hash-object", "-w", "--no-filters", "--stdin")
	return created(id, ok && err == nil)
}

// createTree starts from nothing without a base, and deletes a path that has no blob.
func (s *Server) createTree(c call) (int, any) {
	request := decoded[struct {
		Base string `json:"base_tree"`
		Tree []struct{ Path, Mode, SHA string }
	}](c)
	_, ok := s.plumb("", "read-tree", cmp.Or(request.Base, "--empty"))
	var entries strings.Builder
	for _, e := range request.Tree {
		if e.SHA == "" {
			e.Mode, e.SHA = "0", strings.Repeat("0", len(request.Base))
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", e.Mode, e.SHA, e.Path)
	}
	_, added := s.plumb(entries.String(), "update-index", "-z", "--index-info")
	id, written := s.plumb("", "write-tree")
	return created(id, ok && added && written)
}

func (s *Server) createCommit(c call) (int, any) {
	request := decoded[struct {
		Message, Tree string
		Parents       []string
	}](c)
	args := []string{"commit-tree", request.Tree}
	for _, parent := range request.Parents {
		args = append(args, "-p", parent)
	}
	return created(s.plumb(request.Message, args...))
}

func (s *Server) getCommit(c call) (int, any) {
	out, ok := s.plumb("", "log", "-1", "--format=%H %T %P%n%B", c.PathValue("id"))
	if !ok {
		return http.StatusNotFound, problem("Not Found")
	}
	first, message, _ := strings.Cut(out, "\n")
	ids, parents := strings.Fields(first), []object{}
	for _, id := range ids[2:] {
		parents = append(parents, object{"sha": id})
	}
	return http.StatusOK, object{"sha": ids[0], "tree": object{"sha": ids[1]}, "parents": parents, "message": message}
}

func (s *Server) compare(c call) (int, any) {
	base, head, _ := strings.Cut(c.PathValue("range"), "...")
	id, ok := s.plumb("", "merge-base", base, head)
	return found(object{"merge_base_commit": object{"sha": id}}, ok)
}

func (s *Server) getRef(c call) (int, any) {
	id, ok := s.plumb("", "rev-parse", "--verify", "refs/"+c.PathValue("ref"))
	return found(object{"object": object{"sha": id}}, ok)
}

func (s *Server) createRef(c call) (int, any) {
	request := decoded[struct{ Ref, SHA string }](c)
	return created(s.plumb("", "update-ref", request.Ref, request.SHA, ""))
}

func (s *Server) updateRef(c call) (int, any) {
	ref, request := "refs/"+c.PathValue("ref"), decoded[struct {
		SHA   string
		Force bool
	}](c)
	if _, isAhead := s.plumb("", "merge-base", "--is-ancestor", ref, request.SHA); !isAhead && !request.Force {
		return http.StatusUnprocessableEntity, problem("Update is not a fast forward")
	}
	return created(s.plumb("", "update-ref", ref, request.SHA))
}

// firstOffer follows the number of the pull request that every server has.
const firstOffer = 2

func (s *Server) describeOffer(i int) object {
	o := s.offers[i]
	pull := object{"number": firstOffer + i, "state": o.State, "body": o.Body, "html_url": fmt.Sprint(s.URL, "/", Repository, "/pull/", firstOffer+i)}
	if o.Merged != "" {
		pull["merged_at"], pull["head"] = "2026-01-01T00:00:00Z", object{"sha": o.Merged}
	}
	return pull
}

func (s *Server) offersOf(head string) []object {
	pulls := []object{}
	for i, o := range slices.Backward(s.offers) {
		if strings.HasSuffix(head, ":"+o.Head) {
			pulls = append(pulls, s.describeOffer(i))
		}
	}
	return pulls
}

func (s *Server) createPull(c call) (int, any) {
	o := decoded[Offer](c)
	difference, _ := s.plumb("", "diff", "--name-only", o.Base+"..."+o.Head)
	switch {
	case slices.ContainsFunc(s.offers, func(other *Offer) bool { return other.Head == o.Head && other.State == "open" }):
		return http.StatusUnprocessableEntity, problem("A pull request already exists for " + o.Head)
	case difference == "" || !validBody(o.Body):
		return http.StatusUnprocessableEntity, problem("Validation Failed")
	}
	o.State = "open"
	s.offers = append(s.offers, &o)
	return http.StatusCreated, s.describeOffer(len(s.offers) - 1)
}

func (s *Server) editPull(c call) (int, any) {
	number, _ := strconv.Atoi(c.PathValue("number"))
	if number < firstOffer || number >= firstOffer+len(s.offers) {
		return http.StatusNotFound, problem("Not Found")
	}
	_ = json.NewDecoder(c.Body).Decode(s.offers[number-firstOffer]) // only what is given changes
	return http.StatusOK, s.describeOffer(number - firstOffer)
}
