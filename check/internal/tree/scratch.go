package tree

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Remote is a server from which a clone's gaps can be filled.
type Remote struct {
	// URL is the repository's HTTP address. Token may be empty for a public one.
	URL, Token string
}

// scratch is a temporary partial clone of a remote. Only its fetch method reaches the network.
type scratch struct {
	*Repo
	remote Remote
	// filter says which objects a fetched commit comes without.
	filter string
}

func (r *Repo) newScratch(name, filter string) (*scratch, error) {
	// Tracing would print the token, and another configuration could send it elsewhere.
	env := slices.DeleteFunc(gitEnvironment(), func(entry string) bool {
		return vocab.StartsWith(entry, "GIT_TRACE", "GIT_CURL_VERBOSE", "GIT_CONFIG", "GIT_ASKPASS", "SSH_ASKPASS", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE")
	})
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	s := &scratch{Repo: &Repo{Root: filepath.Join(r.fetcher.dir, name), ctx: r.ctx, env: env}, remote: r.fetcher.remote, filter: filter}
	return s, initBare(s.Root, r.objectFormat)
}

// initBare makes the least that git takes for a repository, at a fraction of the cost of `git init`.
func initBare(dir, objectFormat string) error {
	config := "[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = " + objectFormat + "\n"
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects", "pack"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600),
	)
}

// fetchPauses are the waits before each further try.
var fetchPauses = []time.Duration{time.Second, 3 * time.Second}

// fetch gets object ids or refspecs from the remote.
func (s *scratch) fetch(wanted []string, flags ...string) error {
	online := &Repo{Root: s.Root, ctx: s.ctx, online: true, env: slices.Concat(s.env, s.networkSettings())}
	args := slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--stdin", "--filter=" + s.filter}, flags, []string{"origin"})
	for try := 0; ; try++ {
		_, err := online.gitWithInput(strings.Join(wanted, "\n")+"\n", args...)
		if err == nil || s.ctx.Err() != nil {
			return err
		}
		if advice := refusalAdvice(err.Error()); advice != "" {
			return fmt.Errorf("%s: %w", advice, err)
		}
		if try == len(fetchPauses) {
			return err
		}
		select {
		case <-time.After(fetchPauses[try]):
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		}
	}
}

// refusalAdvice explains a failure that another try would not cure, and is empty for any other.
func refusalAdvice(complaint string) string {
	switch {
	case vocab.HoldsAny(complaint, "not our ref", "couldn't find remote ref"):
		return "the server no longer has it"
	case vocab.HoldsAny(complaint, "could not read Username", "Authentication failed", "error: 403", "' not found"):
		return "the token cannot read the repository; give the job `contents: read`"
	case vocab.HoldsAny(complaint, "error: 30"):
		return "the server redirects, and the token is not sent after it"
	}
	return ""
}

// networkSettings travel in the environment, so that the token is on no command line and in no file.
func (s *scratch) networkSettings() []string {
	settings := [][2]string{
		{"remote.origin.url", s.remote.URL}, {"remote.origin.promisor", "true"}, {"remote.origin.partialCloneFilter", s.filter},
		// Git would send the header to wherever a redirect leads.
		{"http.followRedirects", "false"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"},
		{"fetch.negotiationAlgorithm", "noop"}, {"maintenance.auto", "false"}, {"gc.auto", "0"},
	}
	if s.remote.Token != "" {
		credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + s.remote.Token))
		settings = append(settings, [2]string{"http.extraHeader", "Authorization: Basic " + credentials})
	}
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(settings))}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return env
}
