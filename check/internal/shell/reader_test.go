package shell

import (
	"fmt"
	"strings"
	"testing"
)

func describe(calls []Call) string {
	var lines []string
	for _, call := range calls {
		var values []string
		for _, arg := range call.Args {
			values = append(values, arg.Value)
		}
		lines = append(lines, fmt.Sprintf("%s:%s%s", strings.ReplaceAll(call.Dir, Elsewhere, "?"), strings.Join(values, " "), []string{"", " (has fallback)", " (perhaps)"}[call.When]))
	}
	return strings.Join(lines, "; ")
}

func TestCalls(t *testing.T) {
	for line, want := range map[string]string{
		`sudo A=b npx tsx "a b.ts"`:                ":tsx a b.ts",
		`"$CLAUDE_PROJECT_DIR"/a.sh $(date)`:       ":${CLAUDE_PROJECT_DIR}/a.sh $; :date",
		`cd web && make; cd ../api; make`:          ":cd web; web:make; web:cd ../api; api:make",
		`(cd web && make); make`:                   ":cd web; web:make; :make",
		`cd "$CLAUDE_PROJECT_DIR/web" && make`:     "web:make",
		`cd $OTHER; make`:                          "?:make",
		`./a.sh || ./b.sh`:                         ":./a.sh (has fallback); :./b.sh (perhaps)",
		`[ -f a.sh ] && ./a.sh`:                    ":[ -f a.sh ] (perhaps); :./a.sh (perhaps)",
		`if true; then ./a.sh; fi`:                 ":true (perhaps); :./a.sh (perhaps)",
		`git clone <url> && cd <name> && ./run.sh`: ":git clone <url>; ?:./run.sh",
	} {
		calls, ok := new(Reader).Read(line, 0)
		if got := describe(calls); !ok || got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{`bash "$CLAUDE_PROJECT_DIR"/a/b.sh`, "cd; ./a.sh", "A=b", "a | $(b/c.sh) && [[ -f d ]]", `"$X/a.sh" <b>`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls, _ := new(Reader).Read(line, 0)
		for _, call := range calls {
			for _, arg := range call.Args {
				if line[arg.Start:arg.End()] != arg.Text {
					t.Errorf("%+v is not at its offset", arg)
				}
			}
		}
	})
}
