package check_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// The values are in two parts so that scanners pass over this file.
const (
	sampleToken    = "ghp" + "_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3"
	realToken      = "ghp" + "_Zq9wE8rT7yU6iO5pA4sD3fG2hJ1kL0zXcVbN"
	samplePassword = "postgres://app:" + "Summer2024aB@db.lantern.dev/app"
	realPassword   = "postgres://app:" + "Winter2025aB@db.lantern.dev/app"
)

// wantCredentials fails unless just these lines have a credential that counts, and returns their findings.
func wantCredentials(t *testing.T, options check.Options, want ...int) []finding.Finding {
	t.Helper()
	result, err := check.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	found := slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Rule != "credential" })
	for _, f := range found {
		if lines = append(lines, f.Line); options.Base != "" && f.Status != finding.New {
			t.Errorf("line %d is not new", f.Line)
		}
	}
	if !slices.Equal(lines, want) {
		t.Fatalf("credentials count on the lines %v, want %v", lines, want)
	}
	return found
}

func TestDismissingASampleLetsNoOtherValueIn(t *testing.T) {
	for sample, other := range map[string]string{sampleToken: realToken, samplePassword: realPassword} {
		repo := testrepo.New(t, "-- CLAUDE.md --\nLike "+sample+"\n")
		repo.UseHome()
		audit, change := check.Options{Dir: repo.Dir}, check.Options{Dir: repo.Dir, Base: "HEAD"}
		if _, err := check.Dismiss(t.Context(), audit, wantCredentials(t, audit, 1)[0].Fingerprint, "a sample"); err != nil {
			t.Fatal(err)
		}
		written, err := os.ReadFile(filepath.Join(repo.Dir, ".claudevet.yml"))
		if err != nil || strings.Contains(string(written), sample[15:23]) {
			t.Errorf("wrote %s, %v", written, err)
		}
		repo.Commit()
		wantCredentials(t, audit)
		repo.Write("CLAUDE.md", "Like "+sample+"\n\nUse "+other+"\n")
		wantCredentials(t, audit, 3)
		repo.Write("CLAUDE.md", "Use "+other+"\n\nLike "+sample+"\n")
		wantCredentials(t, change, 1)
		repo.Write("CLAUDE.md", "Like "+other+"\n")
		wantCredentials(t, change, 1)
	}
}

func TestADismissalThatNamesNoValueCoversWhatItDidAtTheBase(t *testing.T) {
	const comment = "<!-- claudevet-ignore credential: a sample -->"
	for name, c := range map[string]struct{ ref, comment string }{
		"kind": {ref: "GitHub token"}, "number": {ref: "GitHub token 1"}, "comment": {comment: comment},
	} {
		t.Run(name, func(t *testing.T) {
			config := "locked: [credential]\n"
			if c.ref != "" {
				config += "ignore:\n  - {rule: credential, file: CLAUDE.md, ref: " + c.ref + ", reason: a sample}\n"
			}
			repo := testrepo.New(t, "-- .claudevet.yml --\n"+config+"-- CLAUDE.md --\n"+c.comment+"\nLike "+sampleToken+"\n")
			repo.UseHome()
			wantCredentials(t, check.Options{Dir: repo.Dir})
			change := check.Options{Dir: repo.Dir, Base: "HEAD"}
			repo.Write("CLAUDE.md", c.comment+"\nUse "+realToken+"\nLike "+sampleToken+"\n")
			wantCredentials(t, change, 2)
			repo.Write("CLAUDE.md", c.comment+"\nLike "+sampleToken+"\nUse "+realToken+"\n")
			added := wantCredentials(t, change, 3)[0]

			// The old dismissal neither stands in the way of a new one, nor opens the lock for it.
			if _, err := check.Dismiss(t.Context(), change, added.Fingerprint, "another sample"); err != nil {
				t.Fatal(err)
			}
			wantCredentials(t, change, 3)
			repo.Commit()
			wantCredentials(t, change)
		})
	}
}
