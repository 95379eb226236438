package parallel

import (
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/lazy"
)

func TestTheSiteOfAPanicInSharedWorkIsOurs(t *testing.T) {
	var known lazy.Map[string, int]
	err := Catch(func() { known.Get("key", func() int { panic("broken") }) })
	if err == nil || !strings.HasPrefix(err.Error(), "crashed at crash_test.go:") {
		t.Errorf("got %v", err)
	}
}
