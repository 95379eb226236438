package review

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/claudecli"
)

// usesOwnLogin is false where Claude Code gets an empty home, and so none of the user's logins or settings.
func (o *Options) usesOwnLogin() bool { return o.APIKey == "" && o.OAuthToken == "" && !o.EmptyHome }

// newClaude returns a Claude Code, as yet without its program, that reaches the provider which the user chose.
// It is an error if a setting would be lost, and the repository sent elsewhere or in another name.
func newClaude(options *Options, t *tree.Tree) (*claude, error) {
	c, env := &claude{model: options.Model}, claudecli.Environ()
	if options.usesOwnLogin() {
		settings, err := applySettings(env, t, options.Model)
		if err != nil {
			return nil, err
		}
		if len(settings) > 0 {
			c.flags = []string{"--settings", encode(settings)}
		}
	}
	// By default a bad key is tried for three minutes, and one request may take ten. Of two entries with one name the later counts.
	c.env = append(claudecli.Inherit(), "CLAUDE_CODE_MAX_RETRIES=3", "API_TIMEOUT_MS=300000")
	passed := passedVariables(options, env)
	for _, name := range slices.Sorted(maps.Keys(passed)) {
		c.env = append(c.env, name+"="+passed[name])
		if strings.HasSuffix(name, "_PROXY") {
			// Programs differ in which spelling they prefer.
			c.env = append(c.env, strings.ToLower(name)+"="+passed[name])
		}
		// A stand-in such as "x", which some gateways take, would mask ordinary words.
		if claudecli.IsSecret(name) && len(passed[name]) >= 8 {
			c.credentials = append(c.credentials, passed[name])
		}
	}
	return c, nil
}

// passedVariables is an allow-list: a CI job's other secrets never reach Claude Code.
func passedVariables(options *Options, env claudecli.Environment) claudecli.Environment {
	passed, inherited := claudecli.Environment{}, claudecli.Environ()
	for name, value := range env {
		// A gateway may want its token beside the key.
		forGateway := name == "ANTHROPIC_AUTH_TOKEN" && options.EmptyHome && env["ANTHROPIC_BASE_URL"] != ""
		logsIn := forGateway || claudecli.IsLogin(name) && options.usesOwnLogin()
		// The process's own proxies are inherited as they are spelled.
		connects := claudecli.IsNetwork(name) && (claudecli.IsPath(name) || value != inherited[name])
		if !logsIn && !connects && !env.Routes(name) {
			continue
		}
		// A relative path would be looked up in the copy of the repository.
		if abs, err := filepath.Abs(value); err == nil && claudecli.IsPath(name) && !strings.HasPrefix(value, "~") {
			value = abs
		}
		passed[name] = value
	}
	if options.APIKey != "" {
		passed["ANTHROPIC_API_KEY"] = options.APIKey
	} else if options.OAuthToken != "" {
		passed["CLAUDE_CODE_OAUTH_TOKEN"] = options.OAuthToken
	}
	return passed
}

// confinement returns the variables that keep Claude Code to its workspace and the API.
func confinement(options *Options, w workspace) []string {
	env := slices.Concat(claudecli.Offline, []string{
		// Otherwise an `@path` in a pasted file is read into the request.
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
		"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1",
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS=1",
		// Tracked files can make the copy look like a bare repository, whose configuration git would obey.
		"GIT_DIR=" + w.folder("no-git"),
	})
	if options.usesOwnLogin() {
		return env
	}
	return append(env, "HOME="+w.folder("home"), "USERPROFILE="+w.folder("home"), "CLAUDE_CONFIG_DIR="+w.folder("home"))
}
