package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/annotate"
	"github.com/claudevet/claudevet/internal/githubmock"
)

func actionManual(t *testing.T) string {
	raw, err := os.ReadFile("../../docs/action.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

// tableUnder returns the second column of a section's table by the first, without backticks.
func tableUnder(manual, heading string) map[string]string {
	_, section, _ := strings.Cut(manual, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows := map[string]string{}
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			rows[strings.Trim(cells[1], " `")] = strings.Trim(cells[2], " `")
		}
	}
	return rows
}

func TestActionMetadataCodeAndManualAgree(t *testing.T) {
	metadata, manual := githubmock.ReadMetadata(t), actionManual(t)
	defaults, declared, read := map[string]string{}, map[string]bool{}, map[string]bool{}
	for name, input := range metadata.Inputs {
		defaults[name], declared[annotate.InputVariable(name)] = input.Default, true
	}
	if _, err := readInputs(annotate.NewRunner(func(variable string) string { read[variable] = true; return "" }, nil)); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(read, declared) {
		t.Errorf("the code reads\n%v\nand action.yml has\n%v", read, declared)
	}
	if documented := tableUnder(manual, "Inputs"); !maps.Equal(documented, defaults) {
		t.Errorf("docs/action.md has the inputs\n%v\nand action.yml\n%v", documented, defaults)
	}
	if documented := slices.Sorted(maps.Keys(tableUnder(manual, "Outputs"))); !slices.Equal(documented, slices.Sorted(maps.Keys(metadata.Outputs))) {
		t.Errorf("docs/action.md has the outputs %v", documented)
	}
}

func TestTheManualsWorkflowsHaveValidInputs(t *testing.T) {
	steps := 0
	var visit func(node any)
	visit = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				visit(item)
			}
		case map[string]any:
			if uses, _ := node["uses"].(string); strings.Contains(uses, "/claudevet@") {
				with, _ := node["with"].(map[string]any)
				wantValidInputs(t, with)
				steps++
			}
			visit(slices.Collect(maps.Values(node)))
		}
	}
	for _, block := range yamlBlocks(actionManual(t) + readPage(t, "docs/recipes.md")) {
		var example any
		if err := yaml.Unmarshal([]byte(block), &example); err != nil {
			t.Errorf("%v in\n%s", err, block)
		}
		visit(example)
	}
	if steps == 0 {
		t.Error("the manual shows no step")
	}
}

func TestInitWritesTheWorkflowOfTheManual(t *testing.T) {
	if shown := yamlBlocks(actionManual(t))[0]; shown != starterWorkflow {
		t.Errorf("docs/action.md shows\n%s\nand init writes\n%s", shown, starterWorkflow)
	}
}

func yamlBlocks(page string) []string {
	blocks := strings.Split(page, "```yaml\n")[1:]
	for i := range blocks {
		blocks[i], _, _ = strings.Cut(blocks[i], "```")
	}
	return blocks
}

func wantValidInputs(t *testing.T, with map[string]any) {
	for name, typed := range with {
		value := fmt.Sprint(typed)
		_, declared := githubmock.ReadMetadata(t).Inputs[name]
		if _, err := inputsOf(t, map[string]string{name: value}); !declared || err != nil && !strings.HasPrefix(value, "${{") {
			t.Errorf("the manual has the input %s: %s (%v)", name, value, err)
		}
	}
}
