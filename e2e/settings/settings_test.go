//go:build e2e

// Package settings derives the table of settings from the pinned Claude Code, and holds the tables that are written by hand against it.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/claudecli"
)

const tableFile = "../../check/internal/load/setup/tables/settings.txt"

// TestSettings measures the table of settings, and holds claudevet to each value that it tried. With UPDATE=1 it rewrites the table.
func TestSettings(t *testing.T) {
	server := claudemock.NewServer(t, claudemock.Script(claudemock.Say("done")))
	root, m := printedSchema(t, server), newMeasurer(t, server)
	m.rows = []string{"# Measured on Claude Code " + claudecli.Version + " by e2e/settings. Do not edit.", "settings object"}
	hooks := root.Properties["hooks"]
	// What a fault around a hook costs depends on its event, which takes code.
	root.Properties["hooks"] = new(schema)
	m.measureMembers(place{name: "settings", holding: func(settings any) any { return settings }}, root, object{})
	m.measureHooks(hooks)
	table := strings.Join(m.rows, "\n") + "\n"
	if os.Getenv("UPDATE") != "" {
		must(t, os.WriteFile(tableFile, []byte(table), 0o644))
		return
	}
	stored, err := os.ReadFile(tableFile)
	must(t, err)
	if diff := udiff.Unified("stored", "measured", string(stored), table); diff != "" {
		t.Fatalf("the table is out of date; run this test with UPDATE=1:\n%s", diff)
	}

	dir, files, void := t.TempDir(), map[string]string{}, map[string]bool{}
	for text, kept := range m.inForce {
		name := fmt.Sprintf("s%d/.claude/settings.json", len(files))
		files[name], void[name] = text, kept == ""
	}
	write(t, dir, files)
	compare(t, dir, "invalid-settings", files, void)
}

func write(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// compare demands a high finding of a rule in each file that Claude Code lost, and nothing above low in the others.
func compare(t *testing.T, dir, rule string, files map[string]string, lost map[string]bool) {
	result, err := check.Run(t.Context(), check.Options{Dir: dir})
	must(t, err)
	reported := map[string]bool{}
	for _, f := range result.Findings {
		// The samples name paths that do not exist.
		if f.Kind == finding.Stale || f.Severity == finding.Low {
			continue
		}
		if reported[f.File] = reported[f.File] || f.Rule == rule && f.Severity == finding.High; !lost[f.File] {
			t.Errorf("Claude Code keeps %s, but %s says: %s", files[f.File], f.Rule, f.Message)
		}
	}
	losses := 0
	for name, text := range files {
		if lost[name] {
			losses++
		}
		if lost[name] && !reported[name] {
			t.Errorf("Claude Code loses %s, which is not reported", text)
		}
	}
	t.Logf("Claude Code lost %d of %d", losses, len(files))
}
