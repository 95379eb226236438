package prose

import (
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/markdown"
)

func TestEachGroupOfCuesHoldsItsExample(t *testing.T) {
	for _, cues := range allCues {
		if !cues.In(PlainWords(cues.example)) {
			t.Errorf("no phrase of %.40q is in %q", cues.phrases, cues.example)
		}
		if plain := "Sessions live beside the router"; cues.In(PlainWords(plain)) {
			t.Errorf("a phrase of %.40q is in %q", cues.phrases, plain)
		}
	}
}

func TestHedges(t *testing.T) {
	for source, want := range map[string]Reading{
		"Sessions are checked in `X`.":               {},
		"We removed the cache. Sessions are in `X`.": {},
		"Never edit `X` by hand.":                    {},
		"Add routes in `X`.":                         {},
		"Generate the client from `X`.":              {},
		"To find missing imports, run `X`.":          {},
		"Never push without `X`.":                    {},
		"Never merge before you run `X`.":            {},
		"If a module is missing:\n\n- `X`":           {Around: Gone | Maybe},
		"When types are missing, run:\n\n- `X`":      {},
		"We used to run `X`.":                        {Own: Gone},
		"Build without `X`.":                         {Own: Banned},
		"`X` was 3,000 lines long.":                  {Own: Gone | Dropped},
		"Read `X`. If the file exists, obey it.":     {Own: Maybe},
		"Read `X`. If `b.md` exists, read that too.": {},
		"- `X`\n\nIf the spec is there, run it.":     {Own: Maybe},
		"Intro.\n\n## Naming\n\n- `X`":               {Around: Naming},
		"```md\n```sh\nls\n```\nSee X\n```":          {Own: Quoted},
		"````md\n```sh\nls\n```\n````\nSee X":        {},
		"```md\n```sh\nls\n```\nSee X":               {},
		"We removed `X`.":                            {Own: Gone},
		"`X` was removed in March.":                  {Own: Gone | Dropped},
		"~~`X`~~":                                    {Own: Gone | Dropped},
		"Never import from `X`.":                     {Own: Banned},
		"Pick a handler, e.g. `X`.":                  {Own: Example},
		"Save the plan to `X`.":                      {Own: ToBeMade},
		"Read `X` when present.":                     {Own: Maybe},
		"Upstream keeps it in `X`.":                  {Own: Outside},
		`The user asks "where is X" a lot.`:          {Own: Quoted},
		"计划保存到 `X`。":                                 {Own: ToBeMade},
		"Intro.\n\n## Removed\n\n- `X`":              {Around: Gone},
		"For example:\n\n- `X`":                      {Around: Example},
		"| Old | Now |\n|---|---|\n| `X` | `b.go` |": {Own: Gone},
	} {
		doc := markdown.Parse(source, 0)
		at := strings.Index(source, "X")
		if got := Read(doc, doc.BlockAt(at), at, at+1); got != want {
			t.Errorf("%q: got %+v, want %+v", source, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	const text = "Use tabs, e.g. in a.go vs. b.go. **Why?** It is shorter。次"
	var got []string
	for start, end := range Sentences(text, 0, len(text)) {
		got = append(got, text[start:end])
	}
	if want := []string{"Use tabs, e.g. in a.go vs. b.go.", "**Why?", "** It is shorter。", "次"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
