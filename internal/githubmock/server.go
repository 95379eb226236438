// Package githubmock is a GitHub on loopback, and a runner for it, that enforce the documented limits. It serves tests.
package githubmock

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claudevet/claudevet/internal/testrepo"
)

// The one repository, its pull request's branch, and the tokens that the server knows.
const (
	Repository = "acme/shop"
	Branch     = "feature"

	WorkflowToken = "workflow-token-of-the-mock"
	ReadOnlyToken = "read-only-token-of-the-mock"
	AppToken      = "app-token-of-the-mock"
	PersonalToken = "personal-token-of-the-mock"

	// Bot is the author of what WorkflowToken writes.
	Bot = "github-actions[bot]"
)

var logins = map[string]string{WorkflowToken: Bot, ReadOnlyToken: Bot, AppToken: "an-app[bot]", PersonalToken: "a-person"}

// Server has the addresses of GitHub Enterprise Server, which no client can guess. Its repository is private.
type Server struct {
	URL string
	// Origin is the repository. Its pull request, number 1, offers Branch to main.
	Origin *testrepo.Repo
	// HeadRepository is where the pull request comes from. Any other than Repository is a fork.
	HeadRepository string

	t        testing.TB
	mu       sync.Mutex
	faults   []*Fault
	requests []string
	created  []time.Time
	lastID   int64
	comments []Comment
	reviews  [][]ReviewComment
	offers   []*Offer
	runs     int
}

// New serves a repository made as testrepo.New does. If the archive has a base, that is main. Branch has the rest, and is checked out.
func New(t testing.TB, archive string) *Server {
	t.Helper()
	s := &Server{Origin: testrepo.New(t, archive), HeadRepository: Repository, t: t}
	s.Origin.Git("checkout", "-q", "-b", Branch)
	if s.Origin.Git("tag", "--list", "base") != "" {
		s.Origin.Git("branch", "-f", "main", "base")
	}
	s.Origin.Git("config", "uploadpack.allowFilter", "true")
	s.Origin.Git("config", "uploadpack.allowAnySHA1InWant", "true")

	mux := http.NewServeMux()
	mux.HandleFunc("/"+Repository+"/", s.serveGit)
	const repo = " /api/v3/repos/" + Repository
	for pattern, handle := range map[string]handler{
		"POST /api/graphql":                       viewer,
		"GET /api/v3/user":                        user,
		"GET" + repo + "/issues/1/comments":       s.listComments,
		"POST" + repo + "/issues/1/comments":      s.createComment,
		"PATCH" + repo + "/issues/comments/{id}":  s.changeComment,
		"DELETE" + repo + "/issues/comments/{id}": s.changeComment,
		"GET" + repo + "/pulls":                   s.listPulls,
		"GET" + repo + "/pulls/1":                 s.getPull,
		"GET" + repo + "/pulls/1/files":           s.listFiles,
		"GET" + repo + "/pulls/1/comments":        s.listReviewComments,
		"POST" + repo + "/pulls/1/reviews":        s.createReview,
		"POST" + repo + "/pulls":                  s.createPull,
		"PATCH" + repo + "/pulls/{number}":        s.editPull,
		"POST" + repo + "/git/blobs":              s.createBlob,
		"GET" + repo + "/compare/{range}":         s.compare,
		"POST" + repo + "/git/trees":              s.createTree,
		"POST" + repo + "/git/commits":            s.createCommit,
		"GET" + repo + "/git/commits/{id}":        s.getCommit,
		"GET" + repo + "/git/ref/{ref...}":        s.getRef,
		"POST" + repo + "/git/refs":               s.createRef,
		"PATCH" + repo + "/git/refs/{ref...}":     s.updateRef,
	} {
		mux.Handle(pattern, s.api(handle))
	}
	server := httptest.NewServer(s.withFaults(mux))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Fault spoils the next requests that match.
type Fault struct {
	// Request is a method and the end of a path, such as "POST /comments".
	Request string
	Times   int
	// Status is the answer. With 0 there is none until the client gives up.
	Status  int
	Header  map[string]string
	Message string
	// TakesEffect has the request carried out all the same.
	TakesEffect bool
}

// Inject adds a fault, which applies once those before it are used up.
func (s *Server) Inject(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, &fault)
}

// Requests counts the requests that match a method and the end of a path. The empty text matches all.
func (s *Server) Requests(pattern string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.requests), func(request string) bool { return !matches(request, pattern) }))
}

func matches(request, pattern string) bool {
	method, end, _ := strings.Cut(pattern, " ")
	return strings.HasPrefix(request, method) && strings.HasSuffix(request, end)
}

func (s *Server) faultFor(r *http.Request) *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := r.Method + " " + r.URL.Path
	s.requests = append(s.requests, request)
	for _, fault := range s.faults {
		if fault.Times > 0 && matches(request, fault.Request) {
			fault.Times--
			return fault
		}
	}
	return nil
}

func (s *Server) withFaults(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault := s.faultFor(r)
		if fault == nil {
			next.ServeHTTP(w, r)
			return
		}
		if fault.TakesEffect {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		if fault.Status == 0 {
			// The server notices that a client has left only once it has read the request.
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
		for name, value := range fault.Header {
			w.Header().Set(name, value)
		}
		answer(w, fault.Status, problem(fault.Message))
	})
}

// call is a request that may be carried out. Its handler runs alone.
type call struct {
	*http.Request
	header http.Header
	login  string
}

type handler func(call) (status int, body any)

type object = map[string]any

func problem(message string) object { return object{"message": message} }

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Server) api(handle handler) http.Handler {
	const mostRequests, mostCreatedInAMinute = 1000, 80
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		writes := r.Method != http.MethodGet && r.URL.Path != "/api/graphql"
		s.created = slices.DeleteFunc(s.created, func(at time.Time) bool { return time.Since(at) > time.Minute })
		w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(max(mostRequests-len(s.requests), 0)))
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		switch {
		case logins[token] == "":
			answer(w, http.StatusUnauthorized, problem("Bad credentials"))
		case len(s.requests) > mostRequests:
			answer(w, http.StatusForbidden, problem("API rate limit exceeded"))
		case writes && token == ReadOnlyToken:
			answer(w, http.StatusForbidden, problem("Resource not accessible by integration"))
		case writes && len(s.created) >= mostCreatedInAMinute:
			answer(w, http.StatusForbidden, problem("You have exceeded a secondary rate limit"))
		default:
			status, body := handle(call{r, w.Header(), logins[token]})
			answer(w, status, body)
		}
	})
}

func viewer(c call) (int, any) {
	return http.StatusOK, object{"data": object{"viewer": object{"login": c.login}}}
}

func user(c call) (int, any) {
	if strings.HasSuffix(c.login, "[bot]") {
		return http.StatusForbidden, problem("Resource not accessible by integration")
	}
	return http.StatusOK, object{"login": c.login}
}

// page answers with the part of a list that was asked for.
func page[T any](c call, all []T) (int, any) {
	query := c.URL.Query()
	number, _ := strconv.Atoi(query.Get("page"))
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 30
	}
	number, size = max(number, 1), min(size, 100)
	if number*size < len(all) {
		query.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return http.StatusOK, append([]T{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...)
}
