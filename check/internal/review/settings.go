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
	"reflect"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/claudecli"
	"github.com/claudevet/claudevet/internal/textfile"
)

// A reviewer's Claude Code reads no settings but the managed ones. So what the others say about requests is passed on,
// or else refused by name: the review never goes where Claude Code would not send it from this folder.

const localSettings = "settings.local.json"

// passedKeys choose or limit the model, the provider or the account, and run nothing.
var passedKeys = []string{
	"modelOverrides", "availableModels", "availableModelsMatch", "deniedModels", "allowedProviders",
	"forceLoginMethod", "forceLoginOrgUUID", "forceLoginGatewayUrl",
}

// helpers are the settings that name a command whose output goes into requests. It would run among the repository's files, so it is not run.
var helpers = []struct {
	key, remedy string
	isNeeded    func(claudecli.Environment) bool
}{
	{"apiKeyHelper", "export what it prints as ANTHROPIC_AUTH_TOKEN or ANTHROPIC_API_KEY", func(env claudecli.Environment) bool {
		return cmp.Or(env["ANTHROPIC_API_KEY"], env["ANTHROPIC_AUTH_TOKEN"]) == "" && !env.HasProvider()
	}},
	{"awsCredentialExport", "export the AWS credentials that it prints", func(env claudecli.Environment) bool {
		return env.UsesAWS() && !env.HasCloudCredential()
	}},
	{"customHeadersHelper", "export the headers that it prints as ANTHROPIC_CUSTOM_HEADERS", func(env claudecli.Environment) bool {
		return env["ANTHROPIC_CUSTOM_HEADERS"] == ""
	}},
	{"proxyAuthHelper", "export HTTPS_PROXY with the proxy's login in it", func(env claudecli.Environment) bool {
		return env.IsOn("CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER") && !strings.Contains(env["HTTPS_PROXY"], "@")
	}},
}

// settingsFile is a settings.json, and empty if there is none.
type settingsFile struct {
	name string
	keys map[string]any
}

// applySettings lays the settings over env as Claude Code does, and returns the keys to pass on.
func applySettings(env claudecli.Environment, t *tree.Tree, model string) (passed map[string]any, err error) {
	own, err := readOwnSettings(env)
	if err != nil {
		return nil, err
	}
	project, err := readProjectSettings(t)
	if err != nil {
		return nil, err
	}
	maps.Copy(env, own.variables())
	if err := applyProjectVariables(env, project); err != nil {
		return nil, err
	}
	maps.DeleteFunc(env, func(_, value string) bool { return value == "" })
	passed = maps.Clone(own.keys)
	maps.DeleteFunc(passed, func(key string, _ any) bool { return !slices.Contains(passedKeys, key) })
	for _, file := range append(project, own) {
		if err := file.refuseLoss(env, passed); err != nil {
			return nil, err
		}
	}
	if passed["modelOverrides"] != nil {
		return passed, nil
	}
	return passed, refuseOtherModel(model, env, append([]settingsFile{own}, project...))
}

// refuseOtherModel stops a review by an alias such as "sonnet" where Claude Code is given a name of the provider's own.
// Such a name may choose a region or an account, which the alias would bypass.
func refuseOtherModel(model string, env claudecli.Environment, files []settingsFile) error {
	inSettings, inVariable := "", env["ANTHROPIC_MODEL"]
	for _, file := range files {
		named, _ := file.keys["model"].(string)
		inSettings, inVariable = cmp.Or(named, inSettings), cmp.Or(file.variables()["ANTHROPIC_MODEL"], inVariable)
	}
	isAlias := func(name string) bool { return !strings.ContainsAny(name, "-.:/") }
	usual, pin := cmp.Or(inVariable, inSettings), "ANTHROPIC_DEFAULT_"+strings.ToUpper(model)+"_MODEL"
	if !isAlias(model) || env[pin] != "" || isAlias(usual) || strings.HasPrefix(usual, "claude-") {
		return nil
	}
	return fmt.Errorf("your sessions here use the model %q, and the review would use %s, so nothing was sent; name a model's id with --model, or export %s", usual, model, pin)
}

func readOwnSettings(env claudecli.Environment) (settingsFile, error) {
	dir := env["CLAUDE_CONFIG_DIR"]
	if home, _ := os.UserHomeDir(); dir == "" && home != "" {
		dir = filepath.Join(home, ".claude")
	}
	if dir == "" {
		return settingsFile{}, nil
	}
	return readSettings(filepath.Join(dir, "settings.json"), os.ReadFile)
}

// readProjectSettings returns the files that apply in the checked folder, the strongest last. They are those on disk, whichever commit is checked.
func readProjectSettings(t *tree.Tree) (files []settingsFile, err error) {
	if t.Commit() != "" && !t.Repo().Bare {
		if t, err = t.Repo().WorkTree(); err != nil {
			return nil, err
		}
	}
	for _, base := range []string{"settings.json", localSettings} {
		for _, folder := range slices.Compact([]string{"", t.Repo().Prefix}) {
			file, err := readSettings(tree.Join(folder, ".claude", base), t.WithIgnored().Read)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	// In a linked work tree Claude Code also obeys the main checkout's local settings.
	if main := t.Repo().MainWorkTree(); main != "" {
		file, err := readSettings(filepath.Join(main, ".claude", localSettings), os.ReadFile)
		return append(files, file), err
	}
	return files, nil
}

func readSettings(name string, read func(string) ([]byte, error)) (settingsFile, error) {
	file := settingsFile{name: name}
	raw, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return file, fmt.Errorf("cannot tell which provider %s chooses, so nothing was sent: %w", name, err)
	}
	text := textfile.Source(raw)
	if err := json.Unmarshal([]byte(text), &file.keys); err != nil && speaksOfProvider(text) {
		return file, fmt.Errorf("cannot tell which provider %s chooses, so nothing was sent; mend its JSON: %w", name, err)
	}
	return file, nil
}

func speaksOfProvider(text string) bool {
	words := append([]string{"ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CODE_EXTRA_", "AWS_", "_PROXY"}, passedKeys...)
	for _, helper := range helpers {
		words = append(words, helper.key)
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func (f settingsFile) variables() claudecli.Environment {
	env := claudecli.Environment{}
	values, _ := f.keys["env"].(map[string]any)
	for name, value := range values {
		if name = strings.ToUpper(name); value != nil && name != claudecli.GoogleHosts {
			env[name] = asVariable(value)
		}
	}
	return env
}

// asVariable writes a number as JSON does: fmt would make 1e+06 of a timeout.
func asVariable(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return encode(value)
}

// applyProjectVariables takes a project's value only where the user has exported the same, since it could send their key anywhere.
func applyProjectVariables(env claudecli.Environment, files []settingsFile) error {
	wanted, setIn := maps.Clone(env), map[string]string{}
	for _, file := range files {
		for name, value := range file.variables() {
			wanted[name], setIn[name] = value, file.name
		}
	}
	var unmatched []string
	for _, name := range slices.Sorted(maps.Keys(setIn)) {
		switch exported, isExported := os.LookupEnv(name); {
		case !wanted.Decides(name) || wanted.Agrees(env, name):
		case isExported && wanted.Agrees(claudecli.Environment{name: exported}, name):
			env[name] = exported
		default:
			unmatched = append(unmatched, setIn[name]+" sets "+name)
		}
	}
	if len(unmatched) > 0 {
		return fmt.Errorf("%s, and a review obeys no project's settings, so nothing was sent; to use a value, export it as it stands there, or else take it out of the file",
			strings.Join(unmatched, ", "))
	}
	return nil
}

// refuseLoss names a setting of the file that neither env nor the passed keys stand in for.
func (f settingsFile) refuseLoss(env claudecli.Environment, passed map[string]any) error {
	for _, key := range passedKeys {
		if value := f.keys[key]; value != nil && !reflect.DeepEqual(value, passed[key]) {
			return fmt.Errorf("%s sets %s, and a review obeys no project's settings, so nothing was sent; to use it, copy it to your own settings.json", f.name, key)
		}
	}
	for _, helper := range helpers {
		if command, _ := f.keys[helper.key].(string); command != "" && helper.isNeeded(env) {
			return fmt.Errorf("%s sets %s, which a review does not run, so nothing was sent; %s", f.name, helper.key, helper.remedy)
		}
	}
	return nil
}
