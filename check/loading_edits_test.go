package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// TestEditsOfLoadingRulesRepairTheirFindings applies all the edits of each loading case. Their findings must go, and bring no others.
func TestEditsOfLoadingRulesRepairTheirFindings(t *testing.T) {
	names, _ := filepath.Glob("../testdata/cases/loading/*.txtar")
	repaired := 0
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			repo := testrepo.New(t, string(archive))
			repo.UseHome()
			before := mustRun(t, check.Options{Dir: repo.Dir})
			set, mayStay := edit.NewSet(before.Sources()), map[string]bool{}
			for _, f := range before.Findings {
				if len(f.Edits) == 0 || !isAboutLoading(f) {
					mayStay[f.Fingerprint] = true
				} else if err := set.Add(f.Edits); err != nil {
					t.Errorf("%s: %v", describe(f), err)
				}
			}
			overlay := map[string][]byte{}
			var executable []string
			for _, change := range set.Changes() {
				if change.Bit == edit.SetBit {
					executable = append(executable, change.To)
				} else {
					overlay[change.From], overlay[change.To] = nil, change.After
				}
				repaired++
			}
			if delete(overlay, ""); len(overlay)+len(executable) == 0 {
				return
			}
			for _, f := range mustRun(t, check.Options{Dir: repo.Dir, Overlay: overlay, Executable: executable}).Findings {
				if isAboutLoading(f) && f.Rule != "missing-description" && !mayStay[f.Fingerprint] {
					t.Errorf("after the edits: %s", describe(f))
				}
			}
		})
	}
	if repaired == 0 {
		t.Error("no case has an edit")
	}
}

func isAboutLoading(f finding.Finding) bool {
	return f.Kind == finding.Loading || f.Rule == "stale-glob" || f.Rule == "stale-hook" || f.Rule == "stale-import" || f.Rule == "secret-import"
}
