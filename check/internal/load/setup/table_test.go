package setup

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheTablesHoldOnlyWhatTheCheckerKnows(t *testing.T) {
	known := strings.Fields("required words pattern url filled whole min above max either keys like tolerates")
	for path, s := range shapes() {
		if s.kinds == 0 && path != "" {
			t.Errorf("%s has no type", path)
		}
		for fact, detail := range s.facts {
			if !slices.Contains(known, fact) {
				t.Errorf("%s has the unknown fact %s", path, fact)
			}
			if _, err := regexp.Compile(detail); err != nil && (fact == "pattern" || fact == "keys") {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
