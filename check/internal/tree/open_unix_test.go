//go:build unix

package tree

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestATrackedFileThatBecameALinkOrAFIFOIsNotRead(t *testing.T) {
	repo := testrepo.New(t, "-- fifo.go --\n-- link.go --\n-- plain.go --\nplain\n-- ~/private --\nprivate\n")
	repo.Write("link.go -> "+filepath.Join(repo.Home, "private"), "")
	repo.Write("fifo.go (deleted)", "")
	if err := syscall.Mkfifo(filepath.Join(repo.Dir, "fifo.go"), 0o600); err != nil {
		t.Fatal(err)
	}
	files, err := openTree(t, repo, "HEAD").repo.WorkTree()
	if err != nil {
		t.Fatal(err)
	}
	read := ""
	err = files.ReadEach([]string{"fifo.go", "link.go", "plain.go"}, func(_ int, content []byte) bool {
		read += string(content)
		return true
	})
	if err != nil || read != "plain\n" {
		t.Errorf("read %q, %v", read, err)
	}
}
