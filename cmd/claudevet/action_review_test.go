package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/claudecli"
)

func TestActionReviewsOnlyWithCredentials(t *testing.T) {
	const noSecret = "`anthropic-api-key` and `claude-code-oauth-token` hold no secret in this run"
	asked, runs := map[string]string{"analyze": "changed"}, &check.AnalysisOptions{Install: true, EmptyHome: true}
	forkSkip := &check.AnalysisOptions{Skip: "a pull request from a fork gets no API key"}
	for name, c := range map[string]struct {
		with map[string]string
		env  claudecli.Environment
		fork bool
		want *check.AnalysisOptions
	}{
		"no key":            {},
		"turned off":        {with: map[string]string{"anthropic-api-key": "k", "analyze": "Off"}},
		"off on a fork":     {with: map[string]string{"analyze": "false"}, fork: true},
		"a token":           {with: map[string]string{"claude-code-oauth-token": "k", "analyze": "ALL"}, want: &check.AnalysisOptions{OAuthToken: "k", All: true, Install: true, EmptyHome: true}},
		"a fork":            {fork: true, want: forkSkip},
		"asked without key": {with: map[string]string{"model": "opus"}, want: &check.AnalysisOptions{Model: "opus", Skip: noSecret}},

		"a cloud":              {with: asked, env: claudecli.Environment{"CLAUDE_CODE_USE_MANTLE": "1"}, want: runs},
		"another step's cloud": {env: claudecli.Environment{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_SECRET_ACCESS_KEY": "k"}},
		"a cloud on a fork":    {with: asked, fork: true, env: claudecli.Environment{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_REGION": "r"}, want: forkSkip},
		"a fork with a login":  {with: asked, fork: true, env: claudecli.Environment{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_SECRET_ACCESS_KEY": "k"}, want: runs},
		"a gateway":            {with: asked, env: claudecli.Environment{"ANTHROPIC_BASE_URL": "u", "ANTHROPIC_AUTH_TOKEN": "k"}, want: runs},
		"a token for nowhere": {with: asked, env: claudecli.Environment{"ANTHROPIC_AUTH_TOKEN": "k"},
			want: &check.AnalysisOptions{Skip: "`ANTHROPIC_AUTH_TOKEN` is set without the gateway's `ANTHROPIC_BASE_URL`"}},
	} {
		t.Run(name, func(t *testing.T) {
			in, err := inputsOf(t, c.with)
			if got := in.analysisOptions(c.env, c.fork); err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestAnInputChoosesOneProvider(t *testing.T) {
	t.Setenv("CLAUDE_CODE_USE_BEDROCK", "1")
	t.Setenv("CLAUDE_CODE_USE_VERTEX", "")
	t.Setenv("CLAUDE_CODE_USE_FOUNDRY", "")
	in, err := inputsOf(t, map[string]string{"use-vertex": "True", "use-foundry": "false"})
	if err != nil || in.exportProvider() != nil {
		t.Fatal(err)
	}
	if env := claudecli.Environ(); !env.IsOn("CLAUDE_CODE_USE_VERTEX") || env.IsOn("CLAUDE_CODE_USE_BEDROCK") || !in.analysisOptions(env, false).Install {
		t.Errorf("got %+v", in)
	}
	if _, err := inputsOf(t, map[string]string{"use-foundry": "true"}); err == nil || !strings.Contains(err.Error(), "only one of") {
		t.Errorf("two providers give %v", err)
	}
}
