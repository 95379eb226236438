package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/secret"
)

func labels(text, earlier string) (all []string) {
	for _, c := range secret.Credentials(text, earlier) {
		all = append(all, c.Label)
	}
	return all
}

func TestATokensLabelFollowsItsValue(t *testing.T) {
	one, other := "ghp_"+made(base62, 36), "ghp_"+made(base62, 37)
	got := labels(other+" "+one+" "+other, "")
	if len(got) != 3 || got[0] != got[2] || got[0] == got[1] || got[1] != labels(one, other)[0] || !strings.HasPrefix(got[0], "GitHub token with hash ") {
		t.Errorf("got %q", got)
	}
}

func TestAPasswordsLabelOwesNothingToItsValue(t *testing.T) {
	url := func(password string) string { return "postgres://app:" + password + "@db.lantern.dev/app\n" }
	one, other := url("Summer2024aB"), url("Winter2025aB")
	for _, c := range []struct {
		text, earlier string
		want          []string
	}{
		{one, "", []string{"password in a URL for db.lantern.dev"}},
		{other, "", []string{"password in a URL for db.lantern.dev"}},
		{other + one, one, []string{"password in a URL for db.lantern.dev (2)", "password in a URL for db.lantern.dev"}},
		{"DB_PASSWORD=Summer2024Winter2025", "", []string{"key or password for DB_PASSWORD"}},
	} {
		if got := labels(c.text, c.earlier); !slices.Equal(got, c.want) {
			t.Errorf("%q after %q: got %q", c.text, c.earlier, got)
		}
	}
}
