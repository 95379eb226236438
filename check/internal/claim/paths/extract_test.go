package paths

import (
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/internal/textfile"
)

func sourceOf(source string) *claim.Source {
	text := textfile.Decode([]byte(source))
	parsed := markdown.Parse(text.Source, 0)
	return &claim.Source{Content: &load.Content{Text: text, Markdown: parsed}}
}

func TestPathsInText(t *testing.T) {
	for source, want := range map[string]string{
		"See src/a.go, then (docs/b.md).":                                  "src/a.go docs/b.md",
		"`src/a.go:12-30` `t/a.py::test_b` `b.md#top`":                     "src/a.go t/a.py b.md",
		"`app/(auth)/[id]/page.tsx`":                                       "app/(auth)/[id]/page.tsx",
		"`src/{a,b}.ts` `lib/x.{ts,tsx}`":                                  "src/a.ts src/b.ts lib",
		"`docs/<name>/plan.md` `src/**/*.ts` `*.go`":                       "docs src",
		"`docs/My Notes.md`":                                               "docs/My Notes.md",
		"配置在config/app.yml里，文档是docs/设计.md。":                                "config/app.yml docs/设计.md",
		"设置在.claude/settings.json中":                                        ".claude/settings.json",
		"`$CLAUDE_PROJECT_DIR/bin/x.sh` `$HOME/y.sh`":                      "bin/x.sh",
		"read/write, `.ts`, res.json() and /api/v1":                        "",
		"https://example.com/a.md, `~/a.md`, `@a/b`":                       "",
		"[`label/a.md`](https://example.com)":                              "",
		"<!-- old/a.md -->":                                                "",
		"```sh\ncd web\nnode a.js\n(cd api && sh b.sh)\ncat c.md\n```":     "web web/a.js api api/b.sh web/c.md",
		"`sed s/a.b/c.d/g x/y.md` `s/old/new/`":                            "x/y.md",
		"```sh\ncat > x <<EOF\nsh a.sh\nEOF\n[ -f b.md ] && cat b.md\n```": "",
	} {
		var got []string
		for _, r := range referencesIn(sourceOf(source)) {
			if r.place != inLink {
				got = append(got, r.path())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
