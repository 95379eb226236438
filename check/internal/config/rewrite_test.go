package config

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
)

var addedIgnore = Ignore{Rule: "stale-path", File: Globs{"CLAUDE.md"}, Ref: "gen/api.ts", Reason: "built"}

const addedItem = "  - rule: stale-path\n    file: CLAUDE.md\n    ref: gen/api.ts\n    reason: built\n"

func TestAddAndRemoveLeaveEveryOtherByte(t *testing.T) {
	const old = "  - {rule: stale-path,   file: a.md, reason: r}  # why\n"
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, c := range map[string]struct{ before, after string }{
		"no file":           {"", "ignore:\n" + addedItem},
		"only comments":     {"# ours\n", "# ours\nignore:\n" + addedItem},
		"a bare marker":     {"---\n# ours\n", "---\n# ours\nignore:\n" + addedItem},
		"other settings":    {"\nmin-score:   80 # agreed\n\n", "\nmin-score:   80 # agreed\n\nignore:\n" + addedItem},
		"a list":            {"ignore:\n  # first\n" + old + "\n# gate\nmin-score: 80\n", "ignore:\n  # first\n" + old + addedItem + "\n# gate\nmin-score: 80\n"},
		"a commented key":   {"ignore: # see the wiki\n", "ignore: # see the wiki\n" + addedItem},
		"BOM and CRLF":      {crlf("\ufeffignore:\n" + old), crlf("\ufeffignore:\n" + old + addedItem)},
		"no final line end": {"min-score: 80", "min-score: 80\nignore:\n" + strings.TrimSuffix(addedItem, "\n")},
		"no indent": {
			"ignore:\n-\n  rule: stale-path\n  ref: a\n  reason: >\n    two\n\n    parts\nmax-drop: 1\n",
			"ignore:\n-\n  rule: stale-path\n  ref: a\n  reason: >\n    two\n\n    parts\n" + strings.ReplaceAll("\n"+addedItem, "\n  ", "\n")[1:] + "max-drop: 1\n",
		},
		"tabs": {"ignore:\n\t" + old[2:], "ignore:\n\t" + old[2:] + strings.ReplaceAll("\n"+addedItem, "\n  ", "\n\t")[1:]},
	} {
		got, err := AddIgnore([]byte(c.before), addedIgnore)
		if err != nil || string(got) != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.after)
			continue
		}
		if got, err = RemoveIgnores(got, []int{strings.Count(c.before, "rule:")}); err != nil || string(got) != c.before {
			t.Errorf("%s: removing gives %q, %v", name, got, err)
		}
	}
}

func TestRemoveKeepsCommentsAboveAnEntry(t *testing.T) {
	got, err := RemoveIgnores([]byte("ignore:\n  # generated files\n"+addedItem+addedItem+addedItem), []int{0, 2})
	if want := "ignore:\n  # generated files\n" + addedItem; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRemoveRefusesAnEntryThatOthersReferTo(t *testing.T) {
	_, err := RemoveIgnores([]byte("ignore:\n  - {rule: stale-path, ref: a, reason: &why r}\n  - {rule: stale-path, ref: b, reason: *why}\n"), []int{0})
	if err == nil || !strings.Contains(err.Error(), "YAML anchor") {
		t.Errorf("got %v", err)
	}
}

func TestLiteralMatchesOnlyItsPath(t *testing.T) {
	for path, other := range map[string]string{"app/[id]/CLAUDE.md": "app/i/CLAUDE.md", "{a,b}.md": "a.md", "!a.md": "a.md", "*.md": "a.md", "a[.md": "a.md"} {
		raw, err := AddIgnore(nil, Ignore{Rule: "stale-path", File: Globs{Literal(path)}, Reason: "r"})
		if err != nil {
			t.Fatal(err)
		}
		if c, err := Parse(FileName, "", raw, []string{"stale-path"}); err != nil || !c.Ignore[0].File.Match(path) || c.Ignore[0].File.Match(other) {
			t.Errorf("%s: %v in\n%s", path, err, raw)
		}
	}
}

var commentAfterBracket = regexp.MustCompile(`[\[{] *#`)

// FuzzAddIgnore requires that a valid file of any layout gains the entry, and keeps its settings and comments.
func FuzzAddIgnore(f *testing.F) {
	const entry = "{rule: stale-path, ref: a, reason: r}"
	for _, seed := range []string{
		"~\n# top", "\x00#\x00\xff#", "# top\nignore: []\n", "ignore: ~\n# top\n", "ignore: ~ # top\n", "ignore: null # top\nmin-score: 80\n", "ignore: [] # top\n",
		"# top\nignore: [" + entry + "]\n", "ignore: [\n  # top\n  " + entry + ",\n]\n", "# top\nignore: " + entry,
		"# top\n{min-score: 80}\n", "  min-score: 80\n# top\n", "min-score: 80\n...\n", "min-score: 80\n---\n", "ignore:\n  rule: stale-path\n  ref: a\n  reason: r\n",
		"ignore:\n  - rule: stale-path\n    ref: a\n    reason: |\n      a\n      # b\n", "exclude: &x [a]\nignore:\n  - {rule: stale-path, file: *x, reason: r}\n",
	} {
		f.Add(seed, "null")
		f.Add(seed, `yes: "no" # é`)
	}
	f.Fuzz(func(t *testing.T, source, reason string) {
		ids := []string{"stale-path"}
		before, err := Parse(FileName, "", []byte(source), ids)
		entry := addedIgnore
		if entry.Reason = strings.Join(strings.Fields(strings.ToValidUTF8(reason, "")), " "); err != nil || entry.Reason == "" {
			return
		}
		raw, err := AddIgnore([]byte(source), entry)
		if err != nil {
			mustSucceed := strings.Contains(source, "# top") && !commentAfterBracket.MatchString(source)
			if !strings.HasSuffix(err.Error(), "by hand") || mustSucceed {
				t.Fatal(err)
			}
			return
		}
		after, err := Parse(FileName, "", raw, ids)
		if err != nil {
			t.Fatalf("%v in\n%s", err, raw)
		}
		want := append(before.Ignore, entry) //nolint:gocritic // before is not used again
		for i := range min(len(want), len(after.Ignore)) {
			want[i].In, want[i].Line = FileName, after.Ignore[i].Line
		}
		if !after.Equal(&before.Policy) || !reflect.DeepEqual(after.Ignore, want) || strings.Count(string(raw), "# top") < strings.Count(source, "# top") {
			t.Fatalf("got\n%s", raw)
		}
	})
}

func TestAnEntryIsAddedBelowALoneCommentThatIsNotUTF8(t *testing.T) {
	const comment = "# f\xfcr alle\n"
	got, err := AddIgnore([]byte(comment), Ignore{Rule: "long-file", File: []string{"CLAUDE.md"}, Reason: "known"})
	if want := comment + "ignore:\n  - rule: long-file\n    file: CLAUDE.md\n    reason: known\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnEditThatWouldLoseACommentAfterABracketIsRefused(t *testing.T) {
	_, err := AddIgnore([]byte("ignore: [# agreed\n  {rule: stale-path, ref: a, reason: r},\n]\n"), addedIgnore)
	if err == nil || !strings.Contains(err.Error(), "would lose the comment `# agreed`") {
		t.Errorf("got %v", err)
	}
}
