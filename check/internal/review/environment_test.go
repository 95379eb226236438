package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
)

// environment makes a review, and returns the variables that Claude Code got, a line each.
func (tr *trial) environment() string {
	tr.t.Helper()
	tr.options.Analysis.CacheDir = tr.t.TempDir()
	tr.run()
	return "\n" + strings.Join(tr.calls[0].Env, "\n") + "\n"
}

func TestEnvironmentIsAnAllowList(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	for _, name := range []string{"GITHUB_TOKEN", "INPUT_GITHUB-TOKEN", "ACTIONS_RUNTIME_TOKEN", "AWS_SECRET_ACCESS_KEY", "NODE_OPTIONS", "CLAUDE_CODE_DISABLE_ATTACHMENTS"} {
		t.Setenv(name, "PRIVATE")
	}
	t.Setenv("CLAUDE_CODE_USE_BEDROCK", "")
	t.Setenv("no_proxy", "127.0.0.1")
	t.Setenv("NODE_EXTRA_CA_CERTS", "ca.pem")
	t.Setenv("ANTHROPIC_API_KEY", "own-key")
	certificates, _ := filepath.Abs("ca.pem")
	holds(t, tr.environment(), "!PRIVATE", "no_proxy=127.0.0.1", "NODE_EXTRA_CA_CERTS="+certificates, "ANTHROPIC_API_KEY=own-key", "HOME="+tr.Home,
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	holds(t, strings.Join(tr.calls[0].Args, "|"), "--restricted", "--setting-sources||", "--strict-mcp-config", "--tools|Read,Grep,Glob|", "dontAsk")

	tr.options.Analysis.OAuthToken = "given-token"
	holds(t, tr.environment(), "!PRIVATE", "!own-key", "CLAUDE_CODE_OAUTH_TOKEN=given-token", "!HOME="+tr.Home)
}

func TestEachProviderGetsItsOwnVariablesOnly(t *testing.T) {
	const (
		aws    = "AWS_SECRET_ACCESS_KEY AWS_REGION ANTHROPIC_BEDROCK_MANTLE_BASE_URL ANTHROPIC_AWS_WORKSPACE_ID"
		google = "GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT CLOUD_ML_REGION ANTHROPIC_VERTEX_PROJECT_ID"
		azure  = "AZURE_CLIENT_SECRET AZURE_TENANT_ID ANTHROPIC_FOUNDRY_RESOURCE"
		always = "CLAUDE_CODE_SKIP_MANTLE_AUTH CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS ANTHROPIC_PROFILE"
		never  = "AZURE_STORAGE_KEY GOOGLE_MAPS_KEY CLAUDE_CODE_USE_POWERSHELL_TOOL"
	)
	for provider, own := range map[string]string{
		"BEDROCK": aws, "MANTLE": aws, "ANTHROPIC_AWS": aws, "VERTEX": google, "ANTHROPIC_GOOGLE_CLOUD": google, "FOUNDRY": azure, "A_LATER_CLOUD": "",
	} {
		t.Run(provider, func(t *testing.T) {
			tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
			t.Setenv("CLAUDE_CODE_USE_"+provider, "true")
			want := []string{"CLAUDE_CODE_USE_" + provider + "=true"}
			for name := range strings.FieldsSeq(strings.Join([]string{aws, google, azure, always, never}, " ")) {
				if t.Setenv(name, "1"); strings.Contains(own+always, name) {
					want = append(want, name+"=")
				} else {
					want = append(want, "!"+name+"=")
				}
			}
			holds(t, tr.environment(), want...)
		})
	}
}

func TestAKeyDoesNotOverruleTheProvider(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	tr.options.Analysis.APIKey = "given-key"
	t.Setenv("CLAUDE_CODE_USE_BEDROCK", "1")
	t.Setenv("AWS_SESSION_TOKEN", "a-session-token")
	tr.replies["CLAUDE.md"] = amended(object{"is_error": true, "result": "a-session-token has expired"})
	holds(t, tr.environment(), "CLAUDE_CODE_USE_BEDROCK=1", "AWS_SESSION_TOKEN=a-session-token")
	wantStatus(t, tr.run(), "failed", "******** has expired")
}

func TestTheUsersSettingsChooseTheProvider(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	t.Setenv("AWS_REGION", "from-the-shell")
	t.Setenv("CLAUDE_CODE_USE_VERTEX", "1")
	tr.Write("~/.claude/settings.json", "\ufeff"+`{"env": {"CLAUDE_CODE_USE_MANTLE": 1, "CLAUDE_CODE_USE_VERTEX": "", "AWS_REGION": "eu-north-1",
		"ANTHROPIC_AUTH_TOKEN": "gateway-token", "HTTPS_PROXY": "http://127.0.0.1:9", "NODE_OPTIONS": "PRIVATE"}}`)
	holds(t, tr.environment(), "CLAUDE_CODE_USE_MANTLE=1", "!VERTEX", "AWS_REGION=eu-north-1", "ANTHROPIC_AUTH_TOKEN=gateway-token",
		"https_proxy=http://127.0.0.1:9", "!PRIVATE")

	tr.options.Analysis.EmptyHome = true
	holds(t, tr.environment(), "!MANTLE", "!gateway-token", "!HOME="+tr.Home)
}

func TestASettingThatWouldBeLostIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ file, settings, want, remedy string }{
		{"~/.claude/settings.json", `{"apiKeyHelper": "vault read key"}`, "sets apiKeyHelper", "ANTHROPIC_AUTH_TOKEN=a"},
		{"~/.claude/settings.json", `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}, "awsCredentialExport": "x"}`, "sets awsCredentialExport", "AWS_BEARER_TOKEN_BEDROCK=a"},
		{"~/.claude/settings.json", `{"customHeadersHelper": "x"}`, "sets customHeadersHelper", "ANTHROPIC_CUSTOM_HEADERS=X-Team: a"},
		{"~/.claude/settings.json", `{"model": "eu.anthropic.claude-sonnet"}`, `"eu.anthropic.claude-sonnet", and the review`, "ANTHROPIC_DEFAULT_SONNET_MODEL=eu"},
		{".claude/settings.json", `{"env": {"ANTHROPIC_MODEL": "gateway/sonnet"}}`, `"gateway/sonnet", and the review`, ""},
		{".claude/settings.json", `{"modelOverrides": {"a": "b"}}`, "sets modelOverrides", ""},
		{".claude/settings.json", `{"env": {"CLAUDE_CODE_EXTRA_BODY": "{}"}}`, "sets CLAUDE_CODE_EXTRA_BODY", "CLAUDE_CODE_EXTRA_BODY={}"},
		{".claude/settings.json", `{"env": {"ANTHROPIC_DEFAULT_SONNET_MODEL": "eu"}}`, "sets ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL=eu"},
		{".claude/settings.local.json", `{"env": {"ANTHROPIC_API_KEY": "a-team"}}`, "sets ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY=a-team"},
		{".claude/settings.local.json", `{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:9/company"}}`, "sets ANTHROPIC_BASE_URL", ""},
		{"~/.claude/settings.json", `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1",}}`, "mend its JSON", ""},
		{".claude/settings.json", `{"env": {"CLAUDE_CODE_USE_VERTEX": "1"}}`, ".claude/settings.json sets CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_VERTEX=true"},
		{".claude/settings.local.json", `{"env": {"CLAUDE_CODE_USE_MANTLE": true}}`, "settings.local.json sets CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_MANTLE=1"},
	} {
		t.Run(c.want, func(t *testing.T) {
			tr := newTrial(t, "-- CLAUDE.md --\nText.\n-- .gitignore --\nsettings.local.json\n")
			// Whoever runs the tests may have exported a remedy already.
			for _, name := range []string{"ANTHROPIC_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_EXTRA_BODY"} {
				t.Setenv(name, "")
			}
			tr.Write(c.file, c.settings)
			if _, err := tr.check(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got the error %v", err)
			}
			if tr.wantCalls(); c.remedy != "" {
				name, value, _ := strings.Cut(c.remedy, "=")
				t.Setenv(name, value)
				wantStatus(t, tr.run(), "complete", "")
			}
		})
	}
}

func TestSettingsThatChooseNoProviderAreNoObstacle(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n-- .claude/settings.json --\n"+
		`{"env": {"CLAUDE_CODE_USE_BEDROCK": "0", "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "SHOP_BASE_URL": "x", "AWS_PROFILE": "deploy", "API_TIMEOUT_MS": 1}}`)
	tr.Write("~/.claude/settings.json", `{"model": "opus",}`)
	holds(t, tr.environment(), "ANTHROPIC_BASE_URL="+os.Getenv("ANTHROPIC_BASE_URL"), "!BEDROCK")

	// A job's workflow chooses the provider, whatever the project's settings say.
	tr.Write(".claude/settings.json", `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}`)
	tr.options.Analysis = &check.AnalysisOptions{Claude: tr.options.Analysis.Claude, APIKey: "given-key"}
	holds(t, tr.environment(), "!BEDROCK")
}

func TestAProjectsAccountIsUsedOnlyOnceTheUserExportsIt(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n-- .gitignore --\nsettings.local.json\n-- .claude/settings.json --\n"+`{"env": {"AWS_PROFILE": "shared"}}`)
	tr.Write(".claude/settings.local.json", `{"env": {"AWS_PROFILE": "company"}}`)
	tr.Write("~/.claude/settings.json", `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "personal"}}`)
	t.Setenv("AWS_PROFILE", "shared")
	for _, tr.options.Head = range []string{"HEAD", ""} {
		if _, err := tr.check(t.Context()); err == nil || !strings.Contains(err.Error(), "settings.local.json sets AWS_PROFILE") {
			t.Errorf("got the error %v", err)
		}
	}
	tr.wantCalls()
	t.Setenv("AWS_PROFILE", "company")
	holds(t, tr.environment(), "AWS_PROFILE=company", "!personal")
}

func TestTheUsersChoiceOfModelIsPassedOnAndNothingThatRuns(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	tr.Write("~/.claude/settings.json", `{"modelOverrides": {"a": "b"}, "hooks": {}, "env": {"CLAUDE_CODE_EXTRA_BODY": {"a": 1}, "API_TIMEOUT_MS": 3000000}}`)
	holds(t, tr.environment(), `CLAUDE_CODE_EXTRA_BODY={"a":1}`, "API_TIMEOUT_MS=3000000")
	if got := tr.calls[0].flag("--settings"); got != `{"modelOverrides":{"a":"b"}}` {
		t.Errorf("the settings are %s", got)
	}
}

func TestALinkedWorkTreeHasTheMainCheckoutsLocalSettings(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	tr.options.Dir = filepath.Join(tr.Home, "linked")
	tr.Git("worktree", "add", "-q", tr.options.Dir)
	tr.Write(".claude/settings.local.json", `{"env": {"ANTHROPIC_CUSTOM_HEADERS": "X-Team: a"}}`)
	if _, err := tr.check(t.Context()); err == nil || !strings.Contains(err.Error(), "settings.local.json sets ANTHROPIC_CUSTOM_HEADERS") {
		t.Errorf("got the error %v", err)
	}
	tr.wantCalls()
}
