package tree

import "testing"

func TestAddressesOfOneRepositoryAgree(t *testing.T) {
	for want, origins := range map[string][]string{
		"example.com/harbour/tides": {
			"https://example.com/Harbour/tides", "https://user:secret@example.com/harbour/tides.git/",
			"git@example.com:harbour/tides.git", "ssh://git@example.com:22/harbour/tides",
		},
		"": {"", "/srv/tides", "../a:b", `C:\tides`, "file:///srv/tides"},
	} {
		for _, origin := range origins {
			if got := hostAndPath(origin); got != want {
				t.Errorf("%q is %q, want %q", origin, got, want)
			}
		}
	}
}
