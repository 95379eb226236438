package load

import (
	"fmt"
	"testing"
)

func TestAPathListAnswersAlikeBeforeAndAfterItIsIndexed(t *testing.T) {
	list := &pathList{}
	for i := range 100 {
		list.text = fmt.Appendf(list.text, "src/m%d/a.test.ts\n", i)
	}
	want := map[string]bool{"src/m99/**/*.test.ts": true, "src/m7/*.go": false, "**/m42/*": true, "*/*/*": true, "*/*/*/*": false, "/m1/*.ts": false, "*.rs": false}
	for round := 0; round < 2*scansPerIndex; round++ {
		for pattern, matches := range want {
			if list.match(pattern) != matches {
				t.Fatalf("%s: want %t in round %d", pattern, matches, round)
			}
		}
	}
	if list.index == nil {
		t.Error("the list was never indexed")
	}
}
