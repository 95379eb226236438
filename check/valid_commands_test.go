package check_test

import (
	"os"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/finding"
)

func TestAValidCommandNeverBlocks(t *testing.T) {
	cases, err := os.ReadFile("../testdata/valid-commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(cases), "\n== ")[1:] {
		command, archive, _ := strings.Cut(section, "\n")
		t.Run(command, func(t *testing.T) {
			page := "CLAUDE.md"
			if strings.Contains(archive, "-- base/") {
				page = "base/" + page
			}
			for _, f := range runArchive(t, "-- "+page+" --\n```sh\n"+command+"\n```\n"+archive+"\n") {
				if f.Severity != finding.Low {
					t.Error(describe(f))
				}
			}
		})
	}
}
