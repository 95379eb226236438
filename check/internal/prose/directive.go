package prose

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Stance says whether a statement demands or forbids something.
type Stance uint8

// The stances.
const (
	Neutral Stance = iota
	Demands
	Forbids
)

// Longer openings come before their own prefixes.
var (
	forbiddingOpenings = []string{"never ever ", "never ", "do not ever ", "do not ", "don't ever ", "don't ", "must not ", "must never ", "should never ", "should not "}
	demandingOpenings  = []string{"always ", "must always ", "must ", "should always "}
)

// Stance returns what the statement's opening words do, and the action that follows them.
func (s *Statement) Stance() (Stance, string) {
	key := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(s.Key, "❌ "), "you "), "we ")
	for _, opening := range forbiddingOpenings {
		if action, ok := strings.CutPrefix(key, opening); ok {
			return Forbids, action
		}
	}
	for _, opening := range demandingOpenings {
		if action, ok := strings.CutPrefix(key, opening); ok {
			return Demands, action
		}
	}
	if strings.HasPrefix(key, "use ") {
		return Demands, key
	}
	return Neutral, ""
}

// Action is the Stance without the reason or the alternative that follows the action, and without articles.
func (s *Statement) Action() (Stance, string) {
	if stance, _ := s.Stance(); stance == Neutral {
		return Neutral, ""
	}
	text := s.Text()
	if lower := strings.ToLower(text); strings.HasSuffix(text, ":") || strings.Contains(lower, " unless ") || strings.Contains(lower, " except ") {
		return Neutral, ""
	}
	for _, mark := range []string{" because ", ", since ", ", so ", "; ", " — ", " -- ", " - ", ", not ", ", never ", " instead of "} {
		text, _, _ = strings.Cut(text, mark)
	}
	stance, action := (&Statement{Key: withoutAlarm(Key(text))}).Stance()
	return stance, strings.NewReplacer(" a ", " ", " an ", " ", " the ", " ").Replace(action)
}

var imperatives = vocab.Words(`add ask avoid check commit create document ensure follow handle include keep make prefer put run store test treat update validate verify write`).Indexed()

// IsDirective reports whether the statement tells its reader what to do.
func (s *Statement) IsDirective() bool {
	first, _, _ := strings.Cut(s.Key, " ")
	stance, _ := s.Stance()
	return stance != Neutral || imperatives(first) || s.Whole && first != "see" && s.IsAbsolute()
}

// IsAbsolute reports whether the statement says never, always or must.
func (s *Statement) IsAbsolute() bool {
	stance, _ := s.Stance()
	return stance == Forbids || vocab.HoldsAny(" "+s.Key+" ", " never ", " always ", " must ")
}

// Meaning is equal for statements that say the same: it is the Key, with one spelling for "never" and "do not", and for "always use" and "use".
func (s *Statement) Meaning() string {
	switch stance, action := s.Stance(); stance {
	case Forbids:
		return "never " + action
	case Demands:
		return action
	}
	return s.Key
}

// Shouted returns the first of NEVER, ALWAYS, MUST, CRITICAL and IMPORTANT that a text holds in capitals, or "".
func Shouted(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && r != '_' }) {
		switch word {
		case "NEVER", "ALWAYS", "MUST", "CRITICAL", "IMPORTANT":
			return word
		}
	}
	return ""
}

// ShoutedIn is Shouted for the words of a block, apart from its code.
func ShoutedIn(doc *markdown.Document, b *markdown.Block) string {
	for _, span := range b.Spans {
		if span.Kind == markdown.Text {
			if word := Shouted(doc.In(span)); word != "" {
				return word
			}
		}
	}
	return ""
}

// PointsElsewhere reports whether an action leans on its surroundings, as in "do this" or "use it".
func PointsElsewhere(action string) bool {
	const pointers vocab.Words = " it this that these those them so here there above below following "
	return slices.ContainsFunc(strings.Fields(action), pointers.Has)
}
