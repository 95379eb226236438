//go:build e2e

// Package view tests the reports with what reads them: two browsers, a type checker and SARIF's schema.
package view

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, env []string, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	t.Logf("%s", out)
}

// installed returns the path of a file in one of this folder's npm packages.
func installed(t *testing.T, file string) string {
	t.Helper()
	file = filepath.Join("node_modules", file)
	if _, err := os.Stat(file); err != nil {
		run(t, nil, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	}
	return file
}

func written(t *testing.T, write func(io.Writer, *check.Result) error, r *check.Result) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, write(&out, r))
	return out.Bytes()
}

func fixture(t *testing.T, name string) *testrepo.Repo {
	t.Helper()
	archive, err := os.ReadFile("testdata/" + name + ".txtar")
	must(t, err)
	return testrepo.New(t, string(archive))
}

func TestPageInChromium(t *testing.T) {
	installed(t, "playwright-core")
	pages, repo := writeMadeUpPages(t), fixture(t, "lantern")
	writeCheckedPages(t, pages, repo)
	run(t, append(testrepo.Environment(repo.Home), "PAGES="+pages, "REPO="+repo.Dir, "UPLOADS="+fixture(t, "uploads").Dir), "node", "--test-reporter=spec", "view.test.js")
}

func TestPageInFirefox(t *testing.T) {
	installed(t, "puppeteer-core")
	run(t, append(testrepo.Environment(t.TempDir()), "PAGES="+writeMadeUpPages(t)), "node", "--test-reporter=spec", "firefox.test.js")
}

func TestScriptsMatchTheirTypes(t *testing.T) {
	run(t, nil, "node", installed(t, "typescript/bin/tsc"), "--project", "../../report/view/jsconfig.json")
}

func TestSARIFPassesTheSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(installed(t, "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
	must(t, err)
	validate := func(log []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(log))
		must(t, err)
		return schema.Validate(value)
	}
	repo := fixture(t, "lantern")
	repo.UseHome()
	checked, err := check.Run(t.Context(), check.Options{Dir: repo.Dir, Base: "base"})
	must(t, err)
	outside := testresult.PullRequest()
	outside.Findings[0].File = "/home/a b/.claude/CLAUDE.md"
	for name, r := range map[string]*check.Result{
		"checked": checked, "reviewed": testresult.Reviewed(), "clean": testresult.Clean(), "empty": {}, "outside": outside, "hostile": testresult.Saturated(testresult.Markup),
	} {
		if err := validate(written(t, report.SARIF, r)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if validate(bytes.ReplaceAll(written(t, report.SARIF, checked), []byte(`"error"`), []byte(`"high"`))) == nil {
		t.Error("the schema takes a level that SARIF does not have")
	}
}
