package review

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/claudecli"
)

// usesOwnLogin is false where Claude Code gets an empty home, and so none of the user's logins or settings.
func (o *Options) usesOwnLogin() bool { return o.APIKey == "" && o.OAuthToken == "" && !o.EmptyHome }

// provider is how Claude Code reaches the provider that the user chose.
type provider struct {
	variables claudecli.Environment
	// settings are the user's own that choose the model or the account.
	settings map[string]any
}

// flags are what each call of Claude Code needs besides the environment.
func (p *provider) flags() []string {
	if len(p.settings) == 0 {
		return nil
	}
	text, _ := json.Marshal(p.settings) // they came from JSON
	return []string{"--settings", string(text)}
}

// access finds the provider. It is an error if a setting would be lost, and the repository sent elsewhere or in another name.
func access(options *Options, t *tree.Tree) (_ *provider, err error) {
	env, inherited := claudecli.Environ(), claudecli.Environ()
	var settings map[string]any
	if options.usesOwnLogin() {
		if settings, err = applySettings(env, t, options.Model); err != nil {
			return nil, err
		}
	}
	passed := claudecli.Environment{}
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
	return &provider{passed, settings}, nil
}

// environment is an allow-list: a CI job's other secrets never reach Claude Code. Of two entries with one name the later counts.
func environment(options *Options, p *provider, w workspace) []string {
	// By default a bad key is tried for three minutes, and one request may take ten.
	env := append(claudecli.Inherit(func(string) bool { return false }), "CLAUDE_CODE_MAX_RETRIES=3", "API_TIMEOUT_MS=300000")
	for _, name := range slices.Sorted(maps.Keys(p.variables)) {
		env = append(env, name+"="+p.variables[name])
		if strings.HasSuffix(name, "_PROXY") {
			// Programs differ in which spelling they prefer.
			env = append(env, strings.ToLower(name)+"="+p.variables[name])
		}
	}
	env = slices.Concat(env, claudecli.Offline, []string{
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

// credentials are the values to mask in whatever Claude Code says.
func credentials(p *provider) (all []string) {
	for name, value := range p.variables {
		// A stand-in such as "x", which some gateways take, would mask ordinary words.
		if claudecli.IsSecret(name) && len(value) >= 8 {
			all = append(all, value)
		}
	}
	return all
}
