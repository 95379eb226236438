package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/claudecli"
	"github.com/claudevet/claudevet/internal/textfile"
)

// providerSettings is what a settings.json says about the provider. A reviewer's Claude Code reads no such file itself.
type providerSettings struct {
	Env                 map[string]any `json:"env"`
	APIKeyHelper        string         `json:"apiKeyHelper"`
	AWSCredentialExport string         `json:"awsCredentialExport"`
}

// applySettings lays the variables of the user's settings over env, as Claude Code does, and refuses settings that cannot be passed on.
func applySettings(env claudecli.Environment, t *tree.Tree) error {
	home, _ := os.UserHomeDir() // without one there are no settings to find
	dir := env["CLAUDE_CONFIG_DIR"]
	if dir == "" && home != "" {
		dir = filepath.Join(home, ".claude")
	}
	files := map[string]*providerSettings{}
	if name := filepath.Join(dir, "settings.json"); dir != "" {
		own, err := readProviderSettings(name, os.ReadFile)
		if err != nil {
			return err
		}
		maps.Copy(env, own.variables())
		maps.DeleteFunc(env, func(_, value string) bool { return value == "" })
		files[name] = own
	}
	for _, folder := range []string{"", t.Repo().Prefix} {
		for _, base := range []string{"settings.json", "settings.local.json"} {
			name := tree.Join(folder, ".claude", base)
			project, err := readProviderSettings(name, t.WithIgnored().Read)
			if err != nil {
				return err
			}
			files[name] = project
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := files[name].refuseLoss(name, env); err != nil {
			return err
		}
	}
	return nil
}

func readProviderSettings(name string, read func(string) ([]byte, error)) (*providerSettings, error) {
	settings := &providerSettings{}
	raw, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell which provider %s chooses, so nothing was sent: %w", name, err)
	}
	text := textfile.Source(raw)
	speaksOfProvider := slices.ContainsFunc([]string{"ANTHROPIC_", "CLAUDE_CODE_USE_", "apiKeyHelper"}, func(word string) bool { return strings.Contains(text, word) })
	if err := json.Unmarshal([]byte(text), settings); err != nil && speaksOfProvider {
		return nil, fmt.Errorf("cannot tell which provider %s chooses, so nothing was sent; mend its JSON: %w", name, err)
	}
	return settings, nil
}

func (s *providerSettings) variables() claudecli.Environment {
	env := claudecli.Environment{}
	for name, value := range s.Env {
		if name = strings.ToUpper(name); value != nil && name != claudecli.GoogleHosts {
			env[name] = fmt.Sprint(value)
		}
	}
	return env
}

// refuseLoss names a setting of a file that env does not stand in for. Commands are not run, since they would run among the
// repository's files, and a project's variables are not obeyed, since they could send the user's key anywhere.
func (s *providerSettings) refuseLoss(file string, env claudecli.Environment) error {
	wanted := s.variables()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		isAddress := wanted[name] != "" && strings.HasSuffix(name, "_BASE_URL") && env.Routes(name)
		if env[name] == "" && (isAddress || claudecli.IsSwitch(name) && wanted.IsOn(name)) {
			return fmt.Errorf("%s sets %s, and a review obeys no project's settings, so nothing was sent; export %[2]s with the value that you want", file, name)
		}
	}
	hasKey := cmp.Or(env["ANTHROPIC_API_KEY"], env["ANTHROPIC_AUTH_TOKEN"]) != ""
	switch {
	case s.APIKeyHelper != "" && !hasKey && !env.HasProvider():
		return fmt.Errorf("%s has an apiKeyHelper, which a review does not run, so nothing was sent; export what it prints as ANTHROPIC_AUTH_TOKEN or ANTHROPIC_API_KEY", file)
	case s.AWSCredentialExport != "" && env.UsesAWS() && !env.HasCloudCredential():
		return fmt.Errorf("%s has an awsCredentialExport, which a review does not run, so nothing was sent; export the AWS credentials that it prints", file)
	}
	return nil
}
