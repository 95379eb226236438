package annotate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

const (
	mostTries      = 4
	requestTimeout = 20 * time.Second
	// patience bounds all of a run's waiting between tries.
	patience = 90 * time.Second
	// GitHub asks for a minute after a limit that names no time, and for a second between writes.
	limitPause = time.Minute
	writePause = time.Second
	perPage    = 100
)

var errReadOnly = errors.New("the token may not write to pull requests")

// api is GitHub's API for one repository.
type api struct {
	rest               *url.URL
	graphQL            string
	owner, name, token string
	timeout            time.Duration
	sleep              func(context.Context, time.Duration) error

	waited    time.Duration
	lastWrite time.Time
	// login is the token's own, once it is known.
	login string
}

func newAPI(rest, graphQL, repo, token string) (*api, error) {
	base, err := url.Parse(strings.TrimRight(rest, "/") + "/")
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	owner, name, _ := strings.Cut(repo, "/")
	return &api{rest: base, graphQL: graphQL, owner: owner, name: name, token: token, timeout: requestTimeout, sleep: sleep}, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// newClient serves one try, since a client that has met a limit refuses to ask again for up to an hour.
func (a *api) newClient() *github.Client {
	client := github.NewClient(&http.Client{
		Timeout:   a.timeout,
		Transport: a,
		// A redirect would take the token along, and turn a write into a read that seems to succeed.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).WithAuthToken(a.token)
	client.BaseURL, client.UserAgent = a.rest, "claudevet"
	return client
}

// try runs a task until it succeeds, is refused or has taken too long. A write whose answer was lost may have happened,
// so a task starts by reading what is there.
func (a *api) try(ctx context.Context, task func(*github.Client) error) error {
	if a.token == "" {
		return errReadOnly
	}
	for try := 1; ; try++ {
		err := task(a.newClient())
		if err == nil || ctx.Err() != nil {
			return err
		}
		pause, passes := pauseAfter(err, try)
		switch status := statusOf(err); {
		case !passes && (status == http.StatusForbidden || status == http.StatusNotFound):
			return fmt.Errorf("%w: %w", errReadOnly, err)
		case !passes || try == mostTries:
			return err
		case a.waited+pause > patience:
			return fmt.Errorf("%w (another try would be due in %s)", err, pause.Round(time.Second))
		}
		a.waited += pause
		if err := a.sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// RoundTrip keeps the requests that change something a pause apart.
func (a *api) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && request.URL.String() != a.graphQL {
		if rest := writePause - time.Since(a.lastWrite); rest > 0 {
			if err := a.sleep(request.Context(), rest); err != nil {
				return nil, err
			}
		}
		defer func() { a.lastWrite = time.Now() }()
	}
	return http.DefaultTransport.RoundTrip(request)
}

// answerIn returns the status and header of GitHub's refusal, and 0 if it did not answer.
func answerIn(err error) (int, http.Header) {
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	if e, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	return 0, nil
}

func statusOf(err error) int {
	status, _ := answerIn(err)
	return status
}

// pauseAfter says how long to wait after an error, and whether it passes at all. The library's error types miss most limits.
func pauseAfter(err error, try int) (pause time.Duration, passes bool) {
	backOff := time.Second << (try - 1)
	status, header := answerIn(err)
	if status == 0 {
		return backOff, true
	}
	until := func(reset time.Time) time.Duration { return max(time.Until(reset), 0) + time.Second }
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, backOff), true
	}
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return until(limit.Rate.Reset.Time), true
	}
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return backOff, status >= http.StatusInternalServerError
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return until(time.Unix(reset, 0)), true
	}
	_, secondary := errors.AsType[*github.AbuseRateLimitError](err)
	return limitPause, secondary || status == http.StatusTooManyRequests || strings.Contains(err.Error(), "rate limit")
}

// allPages reads a list to its end.
func allPages[T any](list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; {
		items, response, err := list(github.ListOptions{Page: page, PerPage: perPage})
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); response.NextPage <= page {
			return all, nil
		}
		page = response.NextPage
	}
}

// wrote reports whether the token is that of an author. Anyone can copy a marker, so a marker alone proves nothing.
func (a *api) wrote(ctx context.Context, client *github.Client, author *github.User) (bool, error) {
	if a.login == "" {
		login, err := a.viewer(ctx, client)
		if login == "" && !mayPass(err) {
			var user *github.User
			user, _, err = client.Users.Get(ctx, "")
			login = user.GetLogin()
		}
		if mayPass(err) {
			return false, err
		}
		a.login = cmp.Or(login, "github-actions[bot]")
	}
	return strings.EqualFold(author.GetLogin(), a.login), nil
}

func mayPass(err error) bool {
	_, passes := pauseAfter(err, 1)
	return err != nil && passes
}

// viewer is the one question about itself that an app's token may ask.
func (a *api) viewer(ctx context.Context, client *github.Client) (string, error) {
	if a.graphQL == "" {
		return "", nil
	}
	request, err := client.NewRequest(http.MethodPost, a.graphQL, map[string]string{"query": "query { viewer { login } }"})
	if err != nil {
		return "", err
	}
	var answer struct {
		Data struct{ Viewer struct{ Login string } }
	}
	_, err = client.Do(ctx, request, &answer)
	return answer.Data.Viewer.Login, err
}
