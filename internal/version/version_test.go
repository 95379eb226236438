package version

import "testing"

func TestTheLinkersReleaseWins(t *testing.T) {
	if got := String(); got != Development {
		t.Errorf("without a release: %q", got)
	}
	release = "v1.2.3"
	t.Cleanup(func() { release = "" })
	if got := String(); got != "v1.2.3" {
		t.Errorf("with one: %q", got)
	}
}
