package risk

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/testrepo"
)

const harbour = `-- base/CLAUDE.md --
# Harbour

## Stack

The dev server listens on port 4310.
Dates are formatted with moment.

## Behaviour

Failed uploads are retried three times.
A berth lease expires after 30 minutes.
Every tide table is cached on disk.

## Style

Keep functions short, and write a test for each change.
`

func rank(t *testing.T, archive string) Ranking {
	t.Helper()
	repo := testrepo.New(t, archive)
	repo.UseHome()
	r, err := tree.Open(t.Context(), repo.Dir, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	base, err := r.At("base")
	if err != nil {
		t.Fatal(err)
	}
	head, err := r.At("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	project, err := load.Discover(head, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Rank(tree.Compare(base, head).Diff(), project.Documents)
}

func nothingReported(string, int) bool { return false }

func edit(file, before, after string) string {
	return fmt.Sprintf("-- base/%[1]s --\n%[2]s\n-- %[1]s --\n%[3]s\n", file, before, after)
}

func TestTheLineThatAChangeDescribesComesFirst(t *testing.T) {
	for name, c := range map[string]struct{ change, want string }{
		"a port":             {edit("serve.js", "app.listen(4310)", "app.listen(4870)"), "CLAUDE.md:5 [serve.js] [4310 listens]"},
		"a library":          {edit("package.json", `{"dependencies": {"moment": "2"}}`, `{"dependencies": {"dayjs": "1"}}`), "CLAUDE.md:6 [package.json] [moment]"},
		"a count in words":   {edit("net.go", "const maxUploadRetries = 3", "const maxUploadRetries = 5"), "CLAUDE.md:10 [net.go] [uploads retried]"},
		"a duration":         {edit("lease.py", "LEASE_MINUTES = 30", "LEASE_MINUTES = 15"), "CLAUDE.md:11 [lease.py] [30 lease minutes]"},
		"a deleted function": {edit("a.rs", "fn main() {}\nfn cache_tide_table() {}", "fn main() {}"), "CLAUDE.md:12 [a.rs] [tide table cached]"},
		"a deleted file":     {"-- base/tide_table.c --\nint x;\n-- tide_table.c (deleted) --\n", "CLAUDE.md:12 [tide_table.c] [tide table]"},

		"an unrelated edit":              {edit("math.go", "return a + b", "return b + a"), ""},
		"common words":                   {edit("a.go", "// keep this function\nfunc a() {}", "// keep that function\nfunc a() {}"), ""},
		"a lock file":                    {edit("yarn.lock", "moment@2", "dayjs@1"), ""},
		"generated code":                 {edit("dist/app.js", "app.listen(4310)", "app.listen(4870)"), ""},
		"a changelog":                    {edit("CHANGELOG.md", "Port 4310", "Port 4870"), ""},
		"other instructions":             {edit(".claude/rules/a.md", "Use port 4310.", "Use any port."), ""},
		"a line that the change rewrote": {edit("serve.js", "listen(4310)", "listen(4870)") + strings.NewReplacer("base/", "", "4310.", "4870, no longer 4310.").Replace(harbour), ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			if lines := rank(t, harbour+c.change).Lines(nothingReported); len(lines) > 0 {
				got = fmt.Sprintf("%s:%d %v %v", lines[0].File, lines[0].Line, lines[0].ChangedFiles, lines[0].Terms)
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestEvidenceFromTheCodeOutranksThatFromATestOrAnotherFolder(t *testing.T) {
	lines := rank(t, "-- base/web/CLAUDE.md --\n# A\n`quayCrane`\n# B\n`pilotBoat`\n# C\n`tugRope`\n"+
		edit("web/a_test.go", "quayCrane()", "")+edit("api/b.go", "pilotBoat()", "")+edit("web/c.go", "tugRope()", "")).Lines(nothingReported)
	var got []string
	for _, line := range lines {
		got = append(got, line.Text)
	}
	if want := []string{"`tugRope`", "`pilotBoat`", "`quayCrane`"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyTellingEvidenceIsStrong(t *testing.T) {
	filler := strings.Repeat("Other words.\n", fewLines)
	lines := rank(t, "-- base/CLAUDE.md --\n# A\n`quayCrane` takes a `--dry-dock` flag.\n# B\nA pilot steers.\n# C\n"+filler+
		edit("a.go", "quayCrane(\"--dry-dock\", pilot)", "")).Lines(nothingReported)
	if len(lines) != 2 || !lines[0].Strong || lines[1].Strong {
		t.Errorf("got %+v", lines)
	}
}

func TestReportedLinesLeaveTheirPlacesToOthers(t *testing.T) {
	var instructions, code string
	for i := range maxLines + 5 {
		instructions, code = instructions+fmt.Sprintf("- Dock %d\n", 7000+i), code+fmt.Sprintf("open(%d)\n", 7000+i)
	}
	lines := rank(t, "-- base/CLAUDE.md --\n"+instructions+edit("a.go", code, "")).Lines(func(_ string, line int) bool { return line <= 2 })
	if len(lines) != maxLines || lines[0].Line != 3 {
		t.Errorf("got %+v", lines)
	}
}

func TestACauseIsTheHunkWithTheTerm(t *testing.T) {
	lines := rank(t, harbour+edit("serve.js", "one\ntwo\nthree\nlisten(4310)", "1\ntwo\nthree\nlisten(4870)")).Lines(nothingReported)
	if causes := lines[0].Causes; len(causes) != 1 || causes[0].File.Hunks[causes[0].Hunk].Removed[0] != "listen(4310)" {
		t.Errorf("got %+v", causes)
	}
}

func TestCredentialsStayOut(t *testing.T) {
	token := "ghp_" + "Zq8Lm2Xv9Rt4Wk7Bn3Hs6Jd1Fy5Pc0GaEuTo"
	lines := rank(t, "-- base/CLAUDE.md --\nCall `berthApi` with "+token+"\n"+edit("a.go", "berthApi(\""+token+"\")", "")).Lines(nothingReported)
	if len(lines) != 1 || strings.Contains(lines[0].Text, token[10:]) || !slices.Equal(lines[0].Terms, []string{"berthApi"}) {
		t.Errorf("got %+v", lines)
	}
}

func keysOf(line string) (keys []string) {
	for _, found := range new(scanner).scan(line) {
		keys = append(keys, found.key)
	}
	return keys
}

func TestSpellingsOfOneThingShareATerm(t *testing.T) {
	for key, spellings := range map[string][]string{
		"worldbook":     {"two world books", "worldBook", "WORLD_BOOKS", "world-book", "使用WorldBook时"},
		"3.2":           {"Ruby 3.2", "v3.2.8", "3.2.x"},
		"--dryrun":      {"pass `--dry-run`", `flag("--dry-run")`},
		"httpheader":    {"parseHTTPHeader", "the HTTP headers"},
		"größenfenster": {"Größen-Fenster"},
	} {
		for _, spelling := range spellings {
			if keys := keysOf(spelling); !slices.Contains(keys, key) {
				t.Errorf("%q has %q, without %q", spelling, keys, key)
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("run `--dry-run` on v1.2.3 of parseHTTP.İx \xff")
	f.Fuzz(func(t *testing.T, line string) {
		for _, found := range new(scanner).scan(line) {
			if found.key == "" || found.start < 0 || found.start >= found.end || found.end > len(line) {
				t.Fatalf("%+v", found)
			}
		}
	})
}
