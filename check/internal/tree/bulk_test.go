package tree

import (
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestAReadThatIsStoppedNamesWhatItMissedAndLeavesGitInStep(t *testing.T) {
	files := openTree(t, testrepo.New(t, "-- a --\nfirst\n-- b --\nsecond\n"), "HEAD")
	a, b, lacking := files.find("a").id, files.find("b").id, strings.Repeat("1", 40)
	const stop = 60 // in the second batch
	ids := slices.Repeat([]string{a}, 120)
	ids[1], ids[stop-1], ids[stop+1] = lacking, lacking, lacking
	last := 0
	absent, err := files.repo.eachObject(ids, func(i int, content []byte) bool {
		if last = i; string(content) != "first\n" {
			t.Errorf("%d is %q", i, content)
		}
		return i < stop
	})
	if err != nil || last != stop || !slices.Equal(absent, []int{1, stop - 1}) {
		t.Errorf("stopped at %d, missing %v: %v", last, absent, err)
	}
	if content, err := files.repo.object(b, nil); string(content) != "second\n" {
		t.Errorf("the next read gave %q, %v", content, err)
	}
}
