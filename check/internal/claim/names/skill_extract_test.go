package names

import (
	"slices"
	"testing"
)

func TestEveryWordForARoleMarksTheNameBeforeIt(t *testing.T) {
	for _, role := range []string{"agent", "subagent", "sub-agent", "skill", "subskill", "sub-skill"} {
		if got := namesInProse("Use db-seed " + role + " first"); !slices.Equal(got, [][2]int{{4, 11}}) {
			t.Errorf("%s: got %v", role, got)
		}
	}
}
