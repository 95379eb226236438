package check

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/internal/config"
)

const configSchemaFile = "../docs/claudevet.schema.json"

func compileConfigSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(configSchemaFile)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestConfigSchemaListsTheRules(t *testing.T) {
	stored, err := os.ReadFile(configSchemaFile)
	if err != nil {
		t.Fatal(err)
	}
	ids, err := json.MarshalIndent(slices.Sorted(slices.Values(ruleIDs())), "      ", "  ")
	if err != nil {
		t.Fatal(err)
	}
	list := regexp.MustCompile(`("rule": \{\s+"enum": )\[[^\]]*\]`)
	switch want := list.ReplaceAll(stored, append([]byte("${1}"), ids...)); {
	case !list.Match(stored):
		t.Error("the schema has no list of rules")
	case os.Getenv("UPDATE") != "":
		if err := os.WriteFile(configSchemaFile, want, 0o644); err != nil {
			t.Error(err)
		}
	case string(want) != string(stored):
		t.Error("the schema's rules are out of date; run `UPDATE=1 go test ./check -run ConfigSchemaListsTheRules`")
	}
}

func TestConfigSchemaHasTheKeys(t *testing.T) {
	properties := compileConfigSchema(t).Properties
	if got := slices.Sorted(maps.Keys(properties)); !slices.Equal(got, config.Keys()) {
		t.Errorf("the schema has %v, and the configuration %v", got, config.Keys())
	}
	if newest, _ := properties["version"].Maximum.Float64(); newest != config.FormatVersion {
		t.Errorf("the schema ends at version %v, and the configuration at %d", newest, config.FormatVersion)
	}
}

func TestConfigSchemaAgreesWithTheParser(t *testing.T) {
	valid := []string{
		"", "version: 1", "min-score: 100", "max-drop: 0", "fail-on: med", "stale-days: 30", "token-budget: 9000", "include: docs/**", "exclude: [a, b/**]",
		"rules:", "rules: {vague-rule: off, credential: low, long-file: false}", "overrides: [{files: [a], rules: {vague-rule: high}}]", "ignore:",
		"ignore: [{rule: vague-rule, file: a, reason: r}, {rule: vague-rule, ref: 20, reason: r}, {rule: claude-stale, file: [a], quote: q, reason: r}]",
		"model: opus", "budget: 0.5", "timeout: 1h30m", "gate-analysis: true", "ratchet: true", "locked: credential", "locked: [credential, stale-path]",
	}
	invalid := []string{
		"- a", "minscore: 1", "version: 2", "min-score: 101", "min-score: 1.5", "max-drop: -1", "fail-on: off", "stale-days: soon", "token-budget: [1]",
		"include: {a: b}", `exclude: ["!a"]`, `exclude: [""]`, "rules: {vague: off}", "rules: {vague-rule: true}", "rules: [vague-rule]",
		"overrides: [{files: [a]}]", "overrides: [{files: [a], rules: {}}]", "overrides: [{files: [a], rules: {vague-rule: low}, why: x}]",
		"ignore: [{rule: vague-rule, file: a}]", "ignore: [{rule: vague-rule, reason: r}]", "ignore: [{file: a, reason: r}]", "ignore: [{rule: vague, file: a, reason: r}]",
		"ignore: [{rule: vague-rule, file: a, reason: r, line: 3}]", "model: [a]", "budget: 0", "timeout: 10", "gate-analysis: maybe",
		"ratchet: 80", "locked: [secret]", "locked: {credential: true}",
	}
	for _, key := range config.Keys() {
		for _, samples := range [][]string{valid, invalid} {
			if !slices.ContainsFunc(samples, func(sample string) bool { return strings.HasPrefix(sample, key+":") }) {
				t.Errorf("%s lacks a valid or an invalid sample", key)
			}
		}
	}
	schema := compileConfigSchema(t)
	for i, sample := range slices.Concat(valid, invalid) {
		var value any
		if err := yaml.Unmarshal([]byte(sample), &value); err != nil {
			t.Fatal(err)
		}
		_, byParser := config.Parse(config.FileName, "", []byte(sample), ruleIDs())
		if bySchema, want := schema.Validate(value), i < len(valid); (byParser == nil) != want || (bySchema == nil) != want {
			t.Errorf("%s: the parser says %v, and the schema %v", sample, byParser, bySchema)
		}
	}
}
