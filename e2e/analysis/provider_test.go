//go:build e2e

package analysis_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/githubmock"
)

// awsLogin is what aws-actions/configure-aws-credentials exports.
const awsLogin = " AWS_REGION=eu-north-1 AWS_ACCESS_KEY_ID=DUMMYKEYID AWS_SECRET_ACCESS_KEY=dummy-secret AWS_SESSION_TOKEN=dummy-session"

// variables splits a list, in which URL stands for the cloud's address.
func (c *cloud) variables(list string) []string {
	return strings.Fields(strings.ReplaceAll(list, "=URL", "="+c.URL))
}

func (c *cloud) want(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(c.seen(), part) {
			t.Errorf("the provider did not get %q, but:\n%s", part, c.seen())
		}
	}
}

func TestTheReviewGoesToTheChosenProvider(t *testing.T) {
	if !inLoopbackOnly(t) {
		return
	}
	for name, c := range map[string]struct{ env, settings, want string }{
		"Mantle": {env: "CLAUDE_CODE_USE_MANTLE=1 ANTHROPIC_BEDROCK_MANTLE_BASE_URL=URL" + awsLogin, want: "Credential=DUMMYKEYID"},
		"Claude Platform on AWS": {
			env: "CLAUDE_CODE_USE_ANTHROPIC_AWS=1 ANTHROPIC_AWS_BASE_URL=URL ANTHROPIC_AWS_WORKSPACE_ID=wrkspc_dummy" + awsLogin, want: "Credential=DUMMYKEYID",
		},
		"a gateway in the settings": {settings: `{"env": {"ANTHROPIC_BASE_URL": "URL", "ANTHROPIC_AUTH_TOKEN": "dummy-gateway-token"}}`, want: "Bearer dummy-gateway-token"},
	} {
		t.Run(name, func(t *testing.T) {
			tr, provider := newTrial(t, oneFile, clean), newCloud(t)
			tr.env = append(tr.env, provider.variables(c.env)...)
			if c.settings != "" {
				tr.Write("~/.claude/settings.json", strings.Replace(c.settings, `"URL"`, `"`+provider.URL+`"`, 1))
			}
			wantStatus(t, tr.analyze(), "complete", "")
			if provider.want(t, c.want); len(tr.api.Requests()) > 0 {
				t.Error("the stand-in for Anthropic was asked")
			}
		})
	}
}

func TestWhatTheUsersSettingsAddReachesTheRequest(t *testing.T) {
	tr := newTrial(t, oneFile, clean)
	tr.Write("~/.claude/settings.json", `{"modelOverrides": {"claude-sonnet-5-6": "gateway-sonnet-eu"}, "env": {"CLAUDE_CODE_EXTRA_BODY": "{\"cost_centre\": 7}"}}`)
	wantStatus(t, tr.analyze(), "complete", "")
	if r := tr.api.Requests()[0]; r.Model != "gateway-sonnet-eu" || !strings.Contains(string(r.Body), `"cost_centre":7`) {
		t.Errorf("the model is %s, and the request %.300s", r.Model, r.Body)
	}
}

func TestTheActionUsesTheJobsLogin(t *testing.T) {
	if !inLoopbackOnly(t) {
		return
	}
	for name, c := range map[string]struct {
		input, env string
		want       []string
	}{
		"Bedrock": {"use-bedrock", "ANTHROPIC_BEDROCK_BASE_URL=URL" + awsLogin, []string{"/invoke-with-response-stream", "Credential=DUMMYKEYID"}},
		// Claude Code exchanges a Google credential only with Google, so that step cannot be mocked here.
		"Vertex": {
			"use-vertex", "ANTHROPIC_VERTEX_BASE_URL=URL ANTHROPIC_VERTEX_PROJECT_ID=tides CLOUD_ML_REGION=us-east5 CLAUDE_CODE_SKIP_VERTEX_AUTH=1",
			[]string{"/projects/tides/locations/us-east5/", ":streamRawPredict"},
		},
		"Foundry with a key":   {"use-foundry", "ANTHROPIC_FOUNDRY_BASE_URL=URL ANTHROPIC_FOUNDRY_API_KEY=dummy-foundry-key", []string{"dummy-foundry-key"}},
		"Foundry with a token": {"use-foundry", "ANTHROPIC_FOUNDRY_BASE_URL=URL ANTHROPIC_FOUNDRY_AUTH_TOKEN=dummy-entra-token", []string{"Bearer dummy-entra-token"}},
		"a gateway":            {"analyze", "ANTHROPIC_BASE_URL=URL ANTHROPIC_AUTH_TOKEN=dummy-gateway-token", []string{"Bearer dummy-gateway-token"}},
	} {
		t.Run(name, func(t *testing.T) {
			job, provider := githubmock.New(t, "-- base/CLAUDE.md --\nOne.\n-- CLAUDE.md --\nTwo.\n").PullRequest(), newCloud(t)
			job.With[c.input], job.With["json-file"], job.Env["CLAUDE_CODE_MAX_RETRIES"] = "true", "report.json", "0"
			for _, entry := range provider.variables(c.env) {
				name, value, _ := strings.Cut(entry, "=")
				job.Env[name] = value
			}
			got := job.Run(onHost(t))
			var result check.Result
			if err := json.Unmarshal([]byte(job.Read("report.json")), &result); err != nil || got.Status != 0 || result.Analysis == nil {
				t.Fatalf("status %d, %v:\n%s", got.Status, err, got.Log)
			}
			wantStatus(t, &result, "complete", "")
			provider.want(t, c.want...)
			if kept, _ := os.ReadDir(filepath.Join(job.Root, "home")); len(kept) > 0 {
				t.Errorf("the home, which the next job may get, holds %v", kept)
			}
		})
	}
}

// onHost runs the action without a container, and with an npm that links the pinned Claude Code, since there is no network to install from.
func onHost(t *testing.T) githubmock.Launcher {
	tools, platformPackage := t.TempDir(), filepath.Dir(claudemock.Program(t))
	writeScript(t, filepath.Join(tools, "npm"), fmt.Sprintf("mkdir -p node_modules/@anthropic-ai && ln -s '%s' node_modules/@anthropic-ai/", platformPackage))
	return func(root string, env []string) (string, int) {
		cmd := exec.CommandContext(t.Context(), claudevet, "action")
		cmd.Dir, cmd.Env = root, append(githubmock.OnHost(root, env), "PATH="+tools+":/usr/bin:/bin")
		log, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return string(log), cmd.ProcessState.ExitCode()
	}
}
