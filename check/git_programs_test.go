package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// notingProgram returns a script that git can be told to run, and a function that fails the test if it has run.
func notingProgram(t *testing.T, repo *testrepo.Repo) (program string, wantNotRun func()) {
	note := filepath.Join(repo.Home, "ran")
	repo.Write("~/note (executable)", fmt.Sprintf("#!/bin/sh\necho \"$0 $*\" >>'%s'\n", note))
	return filepath.Join(repo.Home, "note"), func() {
		t.Helper()
		if calls, err := os.ReadFile(note); err == nil {
			t.Errorf("git ran:\n%s", calls)
		}
	}
}

func TestNoProgramThatGitsSettingsNameIsRun(t *testing.T) {
	repo := testrepo.New(t, needsEveryGitCall+"-- src/b.ts --\nb\n-- src/c.ts --\nc\n-- src/d.ts --\nd\n")
	repo.UseHome()
	program, wantNotRun := notingProgram(t, repo)
	repo.Write(".gitattributes", "* diff=note merge=note\nb.ts filter=note\n")
	repo.Write(".git/info/attributes", "c.ts filter=a=b\nd.ts filter=Long.Lived\n")
	for hook := range strings.FieldsSeq("post-index-change reference-transaction pre-auto-gc") {
		repo.Write(".git/hooks/"+hook+" -> "+program, "")
	}
	repo.Write(".git/included", fmt.Sprintf("[filter \"Long.Lived\"]\nprocess = %s\nrequired = true\n", program))
	for key := range strings.FieldsSeq("filter.note.clean filter.note.smudge filter.a=b.clean diff.note.textconv diff.note.command diff.external " +
		"merge.note.driver core.fsmonitor core.pager pager.log core.alternateRefsCommand gpg.program core.sshCommand") {
		repo.Git("config", key, program)
	}
	repo.Git("config", "log.showSignature", "true")
	repo.Git("config", "include.path", "included")
	// An edit that keeps the size makes git read the file.
	for _, name := range []string{"b", "c", "d"} {
		repo.Write("src/"+name+".ts", "x\n")
	}
	t.Setenv("GIT_CONFIG", os.DevNull)
	snapshot := t.TempDir()
	if err := check.Snapshot(t.Context(), repo.Dir, snapshot); err != nil {
		t.Fatal(err)
	}
	for _, options := range []check.Options{{}, {Base: "HEAD~"}, {Since: snapshot}} {
		options.Dir = repo.Dir
		if result, err := check.Run(t.Context(), options); err != nil || len(result.Findings) == 0 {
			t.Errorf("%+v: got %+v, %v", options, result, err)
		}
	}
	wantNotRun()
}

func TestAPartialCloneStartsNoProgramToFetchWhatItLacks(t *testing.T) {
	repo := testrepo.New(t, needsEveryGitCall)
	repo.UseHome()
	program, wantNotRun := notingProgram(t, repo)
	folder := repo.Git("rev-parse", "base:src")
	repo.Write(".git/objects/"+folder[:2]+"/"+folder[2:]+" (deleted)", "")
	for _, setting := range [][2]string{
		{"remote.origin.url", repo.Home}, {"remote.origin.promisor", "true"}, {"remote.origin.uploadpack", program}, {"protocol.file.allow", "always"},
	} {
		repo.Git("config", setting[0], setting[1])
	}
	if _, err := check.Run(t.Context(), check.Options{Dir: repo.Dir, Base: "base"}); err == nil {
		t.Error("a base with a missing folder was read")
	}
	wantNotRun()
}
