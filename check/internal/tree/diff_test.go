package tree

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func describeDiff(c *Change) string {
	var lines []string
	for _, f := range c.Diff() {
		lines = append(lines, fmt.Sprintf("%s>%s %v", f.OldPath, f.NewPath, f.Hunks))
	}
	return strings.Join(lines, "\n")
}

func TestDiffGivesEachFilesHunks(t *testing.T) {
	repo := testrepo.New(t, "-- base/.gitattributes --\n* -diff\n-- base/edited --\na\nb\nc\nd\n-- base/gone --\nx\n-- base/old/moved --\none\ntwo\nthree\n"+
		"-- base/same --\nunchanged text\n-- base/ends --\np\nq\n-- base/yarn.lock --\n1\n-- base/image --\n\x00\x00\x00a\n"+
		"-- edited --\na\nB\nc\nd\ne\n-- gone (deleted) --\n-- old (deleted) --\n-- new/moved --\none\ntwo\nthree\n4\n-- same (deleted) --\n-- twin --\nunchanged text\n"+
		"-- ends --\np\r\nq\r\n-- yarn.lock --\n2\n-- image --\n\x00\x00\x00b\n-- added --\n-- y\n-- link -> edited --\n")
	want := `>added [{1 1 [] [-- y]}]
edited>edited [{2 2 [b] [B]} {5 5 [] [e]}]
gone> [{1 1 [x] []}]
image>image []
>link []
old/moved>new/moved [{4 4 [] [4]}]
same>twin []
yarn.lock>yarn.lock []`
	if got := describeDiff(Compare(openTree(t, repo, "base"), openTree(t, repo, "HEAD"))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDiffSeesTheWorkTreeThroughTheOverlay(t *testing.T) {
	repo := testrepo.New(t, "-- a --\n1\n-- b --\n2\n-- c --\n3\n-- d --\n4\n")
	repo.UseHome()
	repo.Write("a", "on disk\n")
	repo.Write("d", "undone by the overlay\n")
	r, err := Open(t.Context(), repo.Dir, Options{Edits: true, Overlay: map[string][]byte{"b": []byte("overlaid"), "c": nil, "d": []byte("4\n")}})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	head, err := r.WorkTree()
	if err != nil {
		t.Fatal(err)
	}
	base, err := r.At("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := describeDiff(Compare(base, head)), "a>a [{1 1 [1] [on disk]}]\nb>b [{1 1 [2] [overlaid]}]\nc> [{1 1 [3] []}]"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHunksLeadFromOneTextToTheOther(t *testing.T) {
	lines := rapid.SliceOf(rapid.SampledFrom([]string{"", "a", "b", "c", "d", "e", "f", "g", "@@ -1,1 +1,1 @@", "--- x", "+", " "}))
	text := func(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }
	testrepo.Property(t, 100, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		got := slices.Clone(before)
		for _, h := range hunks(text(before), text(after)) {
			if !slices.Equal(before[h.OldLine-1:][:len(h.Removed)], h.Removed) {
				t.Fatalf("%v is not at its old line", h)
			}
			got = slices.Replace(got, h.NewLine-1, h.NewLine-1+len(h.Removed), h.Added...)
		}
		if !slices.Equal(got, after) {
			t.Fatalf("got %q", got)
		}
	})
}
