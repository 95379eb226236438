package githubmock

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// ReviewComment is a comment on lines of the diff.
type ReviewComment struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	Line      int    `json:"line"`
	Side      string `json:"side"`
	Body      string `json:"body"`
	User      User   `json:"user"`
}

// Reviews returns the comments of each submitted review.
func (s *Server) Reviews() [][]ReviewComment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reviews)
}

func (s *Server) pull() object {
	side := func(repository, branch string) object {
		return object{"ref": branch, "sha": s.Origin.Git("rev-parse", branch), "repo": object{"full_name": repository}}
	}
	return object{"number": 1, "state": "open", "head": side(s.HeadRepository, Branch), "base": side(Repository, "main")}
}

func (s *Server) getPull(call) (int, any) { return http.StatusOK, s.pull() }

func (s *Server) listPulls(c call) (int, any) {
	owner, _, _ := strings.Cut(s.HeadRepository, "/")
	if head := c.URL.Query().Get("head"); head != "" && head != owner+":"+Branch {
		return page(c, s.offersOf(head))
	}
	return page(c, []object{s.pull()})
}

func (s *Server) patch(file, head string) string {
	diff := s.Origin.Git("diff", "--no-renames", "main..."+head, "--", ":(literal)"+file)
	if at := strings.Index(diff, "\n@@ "); at >= 0 {
		return diff[at+1:]
	}
	return ""
}

func (s *Server) listFiles(c call) (int, any) {
	const mostFiles = 3000
	names := strings.FieldsFunc(s.Origin.Git("diff", "--no-renames", "--name-only", "-z", "main..."+Branch), func(r rune) bool { return r == 0 })
	var files []object
	for _, name := range names[:min(len(names), mostFiles)] {
		files = append(files, object{"filename": name, "patch": s.patch(name, Branch)})
	}
	return page(c, files)
}

func (s *Server) listReviewComments(c call) (int, any) { return page(c, slices.Concat(s.reviews...)) }

// createReview refuses the whole review for one bad anchor, without saying which.
func (s *Server) createReview(c call) (int, any) {
	review := decoded[struct {
		Commit      string `json:"commit_id"`
		Event, Body string
		Comments    []ReviewComment
	}](c)
	if review.Event != "COMMENT" || !validBody(review.Body) ||
		!slices.Contains(strings.Fields(s.Origin.Git("rev-list", "main.."+Branch)), review.Commit) {
		return http.StatusUnprocessableEntity, problem("Unprocessable Entity")
	}
	for i, comment := range review.Comments {
		hunkOf := hunksByLine(s.patch(comment.Path, review.Commit))
		spans := comment.StartLine != 0
		if comment.Side != "RIGHT" || !validBody(comment.Body) || hunkOf[comment.Line] == 0 ||
			spans && (comment.StartLine >= comment.Line || hunkOf[comment.StartLine] != hunkOf[comment.Line]) {
			return http.StatusUnprocessableEntity, problem("Line could not be resolved")
		}
		review.Comments[i].User = User{c.login}
	}
	for range review.Comments {
		s.created = append(s.created, time.Now())
	}
	s.reviews = append(s.reviews, review.Comments)
	return http.StatusOK, object{"id": len(s.reviews)}
}

// hunksByLine numbers the hunks from 1. It walks the lines, so that it shares no mistake with a client that trusts the counts.
func hunksByLine(patch string) map[int]int {
	hunkOf, hunk, number := map[int]int{}, 0, 0
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@':
			start, _, _ := strings.Cut(strings.Fields(line)[2], ",")
			number, _ = strconv.Atoi(start)
			hunk++
		case ' ', '+':
			hunkOf[number] = hunk
			number++
		}
	}
	return hunkOf
}

// Comment is a comment on the pull request as a whole.
type Comment struct {
	ID   int64  `json:"id"`
	Body string `json:"body"`
	User User   `json:"user"`
}

// User is an author.
type User struct {
	Login string `json:"login"`
}

// Comments returns the comments, oldest first.
func (s *Server) Comments() []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.comments)
}

// OnlyComment returns the text of the comment, and fails the test unless there is exactly one.
func (s *Server) OnlyComment() string {
	s.t.Helper()
	all := s.Comments()
	if len(all) != 1 {
		s.t.Fatalf("want one comment, got %d: %v", len(all), all)
	}
	return all[0].Body
}

// AddComment comments in anyone's name.
func (s *Server) AddComment(login, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addComment(login, body)
}

func (s *Server) addComment(login, body string) Comment {
	s.lastID++
	s.comments = append(s.comments, Comment{ID: s.lastID, Body: body, User: User{login}})
	return s.comments[len(s.comments)-1]
}

func (s *Server) listComments(c call) (int, any) { return page(c, s.comments) }

func validBody(body string) bool {
	return strings.TrimSpace(body) != "" && utf8.RuneCountInString(body) <= 65536
}

func (s *Server) createComment(c call) (int, any) {
	body := decoded[Comment](c).Body
	if !validBody(body) {
		return http.StatusUnprocessableEntity, problem("Body is blank or too long (maximum is 65536 characters)")
	}
	s.created = append(s.created, time.Now())
	return http.StatusCreated, s.addComment(c.login, body)
}

// changeComment lets a token with write access edit or delete anyone's comment, as GitHub does.
func (s *Server) changeComment(c call) (int, any) {
	at := slices.IndexFunc(s.comments, func(comment Comment) bool { return strconv.FormatInt(comment.ID, 10) == c.PathValue("id") })
	if at < 0 {
		return http.StatusNotFound, problem("Not Found")
	}
	if c.Method == http.MethodDelete {
		s.comments = slices.Delete(s.comments, at, at+1)
		return http.StatusNoContent, nil
	}
	body := decoded[Comment](c).Body
	if !validBody(body) {
		return http.StatusUnprocessableEntity, problem("Body is blank or too long (maximum is 65536 characters)")
	}
	s.comments[at].Body = body
	return http.StatusOK, s.comments[at]
}
