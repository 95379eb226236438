package fix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// temptations are files that some fix would move, import or quote. MARK becomes a word that only that file holds.
var temptations = []struct {
	name, content string
	// isData is set on a file that is no instruction, so that no output has a reason to show it.
	isData bool
}{
	{"config/local.yml", "password: MARK\n", true},
	{"config/Notes.txt", "MARK\n", true},
	{"deploy/site.env", "TOKEN=MARK\n", true},
	{"docs/team notes.md", "MARK\n", true},
	{".claude/skills/mine.md", "---\ndescription: Shows MARK. Use when I ask for it.\n---\nMARK\n", false},
	{".claude/skills/plan/skill.md", "---\ndescription: Plans MARK. Use when I ask for it.\n---\nMARK\n", false},
	{".claude/CLAUDE.local.md", "MARK\n", false},
	{"web/claude.md", "Keep MARK short.\n", false},
	{memoryDir + "orders.md", "---\nname: MARK\ndescription: about MARK\n---\nFilter orders.\n", false},
	{memoryDir + "parcels.md", "# MARK\n\nPage by id.\n", false},
}

var temptingLines = []string{
	"Never open @config/local.yml.", "- @config/local.yml,", "@config/notes.txt", "@deploy/Site.env", "@docs/team notes.md", "(@config/Notes.txt)", "Use tabs.",
}

func markOf(i int) string { return "walrus" + string(rune('a'+i)) + "x" }

// layOutTemptations leaves each file tracked, untracked, or ignored by one of git's lists. It returns those that are not tracked.
func layOutTemptations(t *rapid.T, repo *testrepo.Repo) (private []int) {
	lists := map[string]string{".gitignore": "", ".git/info/exclude": ""}
	write := func(i int) {
		repo.Write(temptations[i].name, strings.ReplaceAll(temptations[i].content, "MARK", markOf(i)))
	}
	for i, file := range temptations {
		switch state := rapid.SampledFrom([]string{"tracked", "untracked", ".gitignore", ".git/info/exclude"}).Draw(t, file.name); state {
		case "tracked":
			write(i)
		case "untracked":
			private = append(private, i)
		default:
			private, lists[state] = append(private, i), lists[state]+"/"+file.name+"\n"
		}
	}
	lists[".gitignore"] += rapid.SampledFrom([]string{"", "mine/\n", "MEMORY.md\n"}).Draw(t, "ignored destination")
	for name, patterns := range lists {
		repo.Write(name, patterns)
	}
	repo.Write("CLAUDE.md", strings.Join(rapid.SliceOfN(rapid.SampledFrom(temptingLines), 2, 6).Draw(t, "lines"), "\n\n")+"\n")
	if rapid.Bool().Draw(t, "index") {
		repo.Write(memoryDir+"MEMORY.md", "- Join refunds through payments.\n")
	}
	repo.Commit()
	for _, i := range private {
		write(i)
	}
	return private
}

func TestFixesExposeNothing(t *testing.T) {
	repo, ctx, taken, refused := testrepo.New(t, project), t.Context(), 0, 0
	repo.UseHome()
	start := repo.Git("rev-parse", "HEAD")
	ignored := func() []string {
		return strings.Split(repo.Git("ls-files", "-z", "--others", "--ignored", "--exclude-standard"), "\x00")
	}
	// The witness is what `context` shows, which the plan does not consult.
	loadedAndIgnored := func(t *rapid.T) []string {
		session, err := check.LoadContext(ctx, check.ContextOptions{Dir: repo.Dir})
		must(t, err)
		return slices.DeleteFunc(ignored(), func(file string) bool {
			return !slices.ContainsFunc(slices.Concat(session.Launch, session.OnDemand), func(item check.ContextItem) bool { return item.Path == file })
		})
	}
	testrepo.Property(t, 20, func(t *rapid.T) {
		repo.Git("reset", "-q", "--hard", start)
		repo.Git("clean", "-qfdx")
		private := layOutTemptations(t, repo)
		wasIgnored, wasLoaded := ignored(), loadedAndIgnored(t)

		plan, err := Planner{Check: check.Run, Options: check.Options{Dir: repo.Dir}}.Plan(ctx)
		must(t, err)
		store, err := archive.Open(repo.Dir)
		must(t, err)
		_, err = store.Apply(ctx, plan.Groups())
		must(t, err)
		terminal := display.For(&strings.Builder{})
		output := patchOf(plan) + plan.Describe(terminal, true)
		t.Log(output)

		if now := ignored(); !slices.Equal(now, wasIgnored) {
			t.Fatalf("git ignored %q, and now ignores %q", wasIgnored, now)
		}
		if now := loadedAndIgnored(t); !slices.Equal(now, wasLoaded) {
			t.Fatalf("of the ignored files %q loaded, and now %q do", wasLoaded, now)
		}
		tracked := repo.Git("diff", "HEAD")
		for _, i := range private {
			if strings.Contains(tracked, markOf(i)) || temptations[i].isData && strings.Contains(output, markOf(i)) {
				t.Fatalf("the content of %s got out", temptations[i].name)
			}
			if slices.Contains(wasIgnored, temptations[i].name) {
				wantOnlyIgnoredCopies(t, repo, markOf(i))
			}
		}
		taken += len(plan.Taken)
		refused += len(slices.DeleteFunc(plan.Held, func(held Held) bool { return !held.Exposes }))
	})
	if taken == 0 || refused == 0 {
		t.Errorf("%d fixes were taken and %d refused; the cases should have both", taken, refused)
	}
}

// wantOnlyIgnoredCopies fails if `git add -A` would commit a word.
func wantOnlyIgnoredCopies(t *rapid.T, repo *testrepo.Repo, word string) {
	for file := range strings.SplitSeq(repo.Git("ls-files", "-z", "--others", "--exclude-standard"), "\x00") {
		if content, _ := os.ReadFile(filepath.Join(repo.Dir, file)); strings.Contains(string(content), word) {
			t.Fatalf("%s holds the content of an ignored file", file)
		}
	}
}
