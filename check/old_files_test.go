package check_test

import (
	"fmt"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// withManyOldFiles is a history that replaced more files than are searched. The one that lost `settleFees` comes last by its path.
func withManyOldFiles(t *testing.T, instructions, home string) *testrepo.Repo {
	const others = 260
	archive := fmt.Sprintf("-- CLAUDE.md --\n%s\n-- %s --\nexport function settleFees() {}\n", instructions, home)
	for i := range others {
		archive += fmt.Sprintf("-- app/part%d.ts --\nexport const a%[1]d = 1\n", i)
	}
	repo := testrepo.New(t, archive)
	repo.UseHome()
	repo.Write(home, "export {}\n")
	for i := range others {
		repo.Write(fmt.Sprintf("app/part%d.ts", i), fmt.Sprintf("export const b%d = 1\n", i))
	}
	repo.Commit()
	return repo
}

func TestOldFilesAreSearchedWhereTheTextPoints(t *testing.T) {
	for clue, c := range map[string]struct {
		instructions, home string
		found              int
	}{
		"a word of the name": {"Call `settleFees` last.", "zone/fees.ts", 1},
		"a file beside it":   {"Call `settleFees` last. See `zone/last.ts`.", "zone/last.ts", 1},
		"its folder":         {"Billing is in `zone/`.\n\nCall `settleFees` last.", "zone/last.ts", 1},
		"none":               {"Call `settleFees` last.", "zone/last.ts", 0},
	} {
		t.Run(clue, func(t *testing.T) {
			repo := withManyOldFiles(t, c.instructions, c.home)
			if found := mustRun(t, check.Options{Dir: repo.Dir}).Findings; len(found) != c.found {
				t.Errorf("got %+v", found)
			}
		})
	}
}
