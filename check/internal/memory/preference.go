package memory

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// InForce returns a file's sentences, without those that are marked as out of date or only describe a link to a topic.
func (f *File) InForce() []prose.Statement {
	if f.Mark != "" {
		return nil
	}
	statements := slices.DeleteFunc(prose.Statements(f.Document), func(s prose.Statement) bool {
		return f.LeadsToTopic(s.Block) || f.isMarked(s.Block)
	})
	for i := range statements {
		dropLabel(&statements[i])
	}
	return statements
}

// dropLabel leaves out the "How to apply:" with which Claude Code leads the rule in a feedback memory.
func dropLabel(s *prose.Statement) {
	rest, labelled := strings.CutPrefix(s.Key, "how to apply ")
	if _, after, found := strings.Cut(s.Doc.Text.Source[s.Start:s.End], ":"); labelled && found {
		s.Key, s.Start = rest, s.End-len(strings.TrimLeft(after, "*_ \n"))
		// The reason that often stands just above it is no condition.
		if reason := strings.Index("/"+s.Setting, "/why "); reason >= 0 {
			s.Setting = s.Setting[:reason]
		}
	}
}

// LeadsToTopic reports whether a block is an entry that opens with a link.
func (f *File) LeadsToTopic(b *markdown.Block) bool {
	refs := f.RefsIn(b.Start, b.End)
	return len(refs) > 0 && refs[0].Leads() && (refs[0].To != nil || refs[0].Form == Link)
}

// isMarked reports whether a block, or a heading above it, calls itself out of date.
func (f *File) isMarked(b *markdown.Block) bool {
	for ; b != nil; b = b.Heading {
		if MarkIn(f.Markdown.Of(b)) != "" {
			return true
		}
	}
	return false
}

// Preference is a sentence that says how the user wants Claude to work.
type Preference struct {
	prose.Statement
	// Gist is equal for preferences that say the same.
	Gist string
}

// Preferences returns the first sentence of each gist in a folder.
func (f *Folder) Preferences() []Preference {
	var preferences []Preference
	seen := map[string]bool{}
	for _, file := range f.Files() {
		kind := file.sort()
		if kind == "project" || kind == "reference" {
			continue
		}
		for i, s := range file.InForce() {
			// Claude Code opens a memory of these types with the preference itself, and gives the reasons below it.
			opensTopic := i == 0 && (kind == "user" || kind == "feedback")
			if gist := Gist(&s); gist != "" && !seen[gist] && (opensTopic || isPreference(&s)) {
				seen[gist], preferences = true, append(preferences, Preference{s, gist})
			}
		}
	}
	return preferences
}

func isPreference(s *prose.Statement) bool {
	stance, _ := s.Stance()
	words := strings.Fields(s.Key)
	return s.Condition() == "" && (stance != prose.Neutral || slices.Contains(words, "prefer") || slices.Contains(words, "prefers"))
}

// fillers differ between two tellings of one preference.
var fillers = []string{"a", "an", "any", "the", "user", "user's", "always", "ever", "please"}

// Gist is a statement's words without its reason, its fillers and its plurals. It is "" where they say too little by themselves.
func Gist(s *prose.Statement) string {
	const fewestWords = 2
	stance, action := s.Action()
	if stance == prose.Neutral {
		action = s.Key
	}
	var words []string
	for word := range strings.FieldsSeq(action) {
		if !slices.Contains(fillers, word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	switch {
	case len(words) < fewestWords || s.IsLeadIn() || prose.PointsElsewhere(action):
		return ""
	case stance == prose.Forbids:
		return "never " + strings.Join(words, " ")
	}
	return strings.Join(words, " ")
}

// Survey is what only a look at the memory of all projects shows.
type Survey struct {
	// Gone holds the memory folders whose project folder is not on the disk.
	Gone map[string]bool
	// Keepers lists, by gist, the projects that keep a preference. Those that are gone come last.
	Keepers map[string][]Keeper
}

// Keeper is where one memory folder keeps a preference.
type Keeper struct {
	Dir, File string
	Line      int
}
