package memory

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/prose"
)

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
