package markdown

import (
	"fmt"
	"strings"
	"testing"
)

const sample = "# Top\n\nLead:\n\n- one `a`\n  - two [b](c.md)\n\n## Inner\n\n| H |\n|---|\n| r |\n\n```SH x\nls\n```\n"

func TestBlocksKnowTheirSurroundings(t *testing.T) {
	doc := Parse(sample, 0)
	var got []string
	for _, b := range doc.Blocks {
		got = append(got, fmt.Sprintf("%s<%s|%s|%s|%s|%s>", doc.Prose(b), doc.Of(b.Heading), doc.Of(b.Parent), doc.Of(b.Lead), doc.Of(b.Header), b.Lang))
	}
	want := "Top<||||> Lead:<Top||||> one a<Top||Lead:||> two b<Top|one `a`|one `a`||> Inner<Top||||> | H |<Inner||||> | r |<Inner|||| H ||> ls<Inner||||sh>"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s", strings.Join(got, " "))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("> ![a [b](<c d>)](e)\n\n[f]: g\n\n<!-- h -->\n\n\ti\n")
	f.Fuzz(func(t *testing.T, source string) {
		if len(source) > 4000 {
			return
		}
		doc := Parse(source, 0)
		for _, b := range doc.Blocks {
			if b.Start < 0 || b.Start > b.End || b.End > len(source) {
				t.Fatalf("block %+v lies outside the source", b)
			}
			for _, s := range b.Spans {
				if s.Start < 0 || s.Start > s.End || s.End > len(source) {
					t.Fatalf("span %+v lies outside the source", s)
				}
			}
			doc.Prose(b)
		}
	})
}
