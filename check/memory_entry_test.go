package check_test

import (
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestAnOrphansEntryGoesAmongTheLinks(t *testing.T) {
	const a, b, added = "- [A](feedback_a.md)\n", "- [B](project_b.md)\n", "- [feedback_new](feedback_new.md)\n"
	const both, todo = "See feedback_a.md and project_b.md.\n\n", "## TODO\n\n- [ ] [Read](project_b.md) it again\n"
	repo := testrepo.New(t, "-- .claude/agents/reviewer.md --\n---\nname: reviewer\ndescription: Reviews.\nmemory: project\n---\n")
	for _, name := range []string{"feedback_a.md", "project_b.md", "feedback_new.md"} {
		repo.Write(agentMemory+name, "About "+name[len(name)-4:]+".\n")
	}
	for name, c := range map[string]struct{ before, added, after string }{
		"at the end":              {a + b, added, ""},
		"above a to-do list":      {"# Memory\n\n" + a + b, added, "\n" + todo},
		"above closing notes":     {a + b, added, "\n## Notes\n\n- The cache is cold.\n"},
		"below what is nested":    {a + b + "  - a detail\n", added, "\n" + todo},
		"above an item with code": {a, added, b + "  ```\n  code\n  ```\n\n" + todo},
		"in its type's section":   {"## Feedback\n\n" + a, added, "\n## Project\n\n" + b},
		"without other entries":   {both, added + "\n", todo},
		"below a title":           {"# Next steps app\n\n" + both, added, ""},
	} {
		repo.Write(agentMemory+"MEMORY.md", c.before+c.after)
		result := mustRun(t, check.Options{Dir: repo.Dir})
		set := edit.NewSet(result.Sources())
		for _, f := range result.Findings {
			if f.Rule == "memory-orphan" {
				if err := set.Add(f.Edits); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
		if changes, want := set.Changes(), c.before+c.added+c.after; len(changes) != 1 || string(changes[0].After) != want {
			t.Errorf("%s: got %q, want %q", name, changes, want)
		}
	}
}
