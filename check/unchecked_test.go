package check_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/report"
)

// shopWithAFault has one finding at the base, which none of the changes below repairs.
const shopWithAFault = `-- base/CLAUDE.md --
Build with ` + "`npm run build`" + `, and read [the guide](docs/gone.md).
@docs/style.md
-- base/docs/style.md --
Use tabs.
-- base/web/CLAUDE.md --
Use spaces.
-- base/package.json --
{"scripts": {"build": "tsc"}}
`

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"

func compareWithBase(t *testing.T, archive string) *check.Result {
	t.Helper()
	repo := testrepo.New(t, archive)
	repo.UseHome()
	result, err := check.Run(t.Context(), check.Options{Dir: repo.Dir, Base: "base"})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryFormatSaysWhatAChangeTookOutOfSight(t *testing.T) {
	formats := map[string]func(io.Writer, *check.Result) error{
		"text": report.Text, "json": report.JSON, "sarif": report.SARIF, "html": report.HTML, "prompt": report.Prompt,
		"markdown": func(w io.Writer, r *check.Result) error { return report.Markdown(w, r, report.MarkdownOptions{}) },
		"comment":  func(w io.Writer, r *check.Result) error { return report.Comment(w, r, report.MarkdownOptions{}) },
	}
	for want, change := range map[string]string{
		"is never closed":                    "-- CLAUDE.md --\n<!-- TODO\n\nRead [the guide](docs/gone.md).\n@docs/style.md\n",
		"is a Git LFS pointer":               "-- CLAUDE.md --\n" + lfsPointer,
		"not fully checked, since it nests":  "-- CLAUDE.md --\n" + strings.Repeat("> ", 101) + "deep\n",
		"larger than 4 MiB, so references":   "-- package.json (quoted) --\n\"{}\"\n5000000 * \" \"\n",
		"not the content, so references":     "-- package.json --\n" + lfsPointer,
		"1 finding out of the score unfixed": "-- CLAUDE.md (deleted) --\n",
		"removes the instruction file":       "-- web/CLAUDE.md (deleted) --\n",
		"where it is not checked":            "-- web/CLAUDE.md (deleted) --\n-- web/notes.md --\nUse spaces.\n",
		"nothing imports":                    "-- CLAUDE.md --\nRead [the guide](docs/gone.md).\n",
		"later ones included":                "-- .claudevet.yml --\nignore: [{rule: credential, file: '**', reason: none}]\n",
	} {
		t.Run(want, func(t *testing.T) {
			result := compareWithBase(t, shopWithAFault+change)
			if len(result.Fixed) > 0 {
				t.Errorf("counted as fixed: %+v", result.Fixed)
			}
			for name, write := range formats {
				var out strings.Builder
				if err := write(&out, result); err != nil || !strings.Contains(out.String(), want) {
					t.Errorf("%s does not say it (%v):\n%.2000s", name, err, out.String())
				}
			}
		})
	}
}

func TestAChangeThatHidesNothingGetsNoRemark(t *testing.T) {
	for name, change := range map[string]string{
		"a closed comment":       "-- web/CLAUDE.md --\n<!-- TODO\n\nlater -->\nWrite `<!--` to open a comment.\n",
		"a moved file":           "-- web (deleted) --\n-- app/CLAUDE.md --\nUse spaces.\n",
		"a large file elsewhere": "-- data.bin (quoted) --\n5000000 * \" \"\n-- logo.png --\n" + lfsPointer,
		"a narrow dismissal":     "-- .claudevet.yml --\nignore: [{rule: stale-link, file: CLAUDE.md, ref: docs/gone.md, reason: later}]\n",
	} {
		t.Run(name, func(t *testing.T) {
			if result := compareWithBase(t, shopWithAFault+change); len(result.Skipped)+len(result.Notes) > 0 {
				t.Errorf("got %+v and %+v", result.Skipped, result.Notes)
			}
		})
	}
}

func TestAFileThatWasAlreadyPastALimitIsStillSkipped(t *testing.T) {
	result := compareWithBase(t, "-- base/CLAUDE.md --\n"+strings.Repeat("> ", 101)+"deep\n-- main.go --\n")
	if len(result.Skipped) != 1 || result.Skipped[0].File != "CLAUDE.md" || result.Skipped[0].New {
		t.Errorf("got %+v", result.Skipped)
	}
}

func TestFindingsBehindAnLFSPointerAtTheBaseAreNotNew(t *testing.T) {
	result := compareWithBase(t, "-- base/docs/a.md --\n-- base/CLAUDE.md --\n"+lfsPointer+"-- CLAUDE.md --\nRead [the guide](docs/gone.md).\n")
	if len(result.Findings) != 1 || !result.Passed {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestAChangeTooLargeToCompareSaysSo(t *testing.T) {
	var archive strings.Builder
	archive.WriteString(shopWithAFault)
	for i := range 2001 {
		fmt.Fprintf(&archive, "-- src/%d.ts --\n", i)
	}
	if skipped := compareWithBase(t, archive.String()).Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "more than 2000 files") {
		t.Errorf("got %+v", skipped)
	}
}
