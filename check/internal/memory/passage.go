package memory

import (
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Passage is a heading, paragraph, list item or table row of a memory file.
type Passage struct {
	*markdown.Block
	// Words is the block's source with its code, link targets and HTML blanked out, so that offsets in it count from the block's start.
	Words string
	Dates []prose.Date
}

func (f *File) readPassages() {
	for _, b := range f.Markdown.Blocks {
		if b.Kind != markdown.Paragraph && b.Kind != markdown.Heading && b.Kind != markdown.Row {
			continue
		}
		words := []byte(strings.ReplaceAll(f.Markdown.Of(b), "\n", " "))
		for _, span := range b.Spans {
			for i := max(span.Start, b.Start); i < min(span.End, b.End) && span.Kind != markdown.Text; i++ {
				words[i-b.Start] = ' '
			}
		}
		f.Passages = append(f.Passages, &Passage{Block: b, Words: string(words), Dates: prose.FindDates(string(words), f.Changed)})
	}
}

// around returns the words of a date's clause before and after it, in lower case.
func (p *Passage) around(date prose.Date) (before, after []string) {
	head, tail := prose.SentenceAround(p.Words, date.Start, date.End)
	head = head[strings.LastIndex(head, "; ")+1:]
	tail, _, _ = strings.Cut(tail, "; ")
	return strings.Fields(prose.Key(head)), strings.Fields(prose.Key(tail))
}

func anyOf(words []string, list vocab.Words) bool { return slices.ContainsFunc(words, list.Has) }

func lastOf(words []string, n int) []string { return words[max(len(words)-n, 0):] }

const (
	// deadlineWords make a plan of a date that follows within a few words, and futureWords of one that a preposition ties to them.
	deadlineWords = " deadline due eta planned scheduled postponed upcoming todo "
	futureWords   = " will won't plan plans planning aim aiming expected going must should need needs begins starts ends ships launches expires freeze frozen targeting "
	prepositions  = " on by before until till for in after from starting begins starts ends ships launches expires targeting "
	pastWords     = " was were had did done completed finished shipped released merged landed fixed resolved met missed happened began started ended expired ✅ [x] "
)

// IsPlan reports whether a date is when something is still to happen.
func (p *Passage) IsPlan(date prose.Date) bool {
	before, after := p.around(date)
	if len(before) > 0 && strings.HasSuffix(before[len(before)-1], "day") {
		before = before[:len(before)-1]
	}
	switch {
	case anyOf(before, pastWords) || anyOf(after, pastWords) || p.isStamp(date) && p.Kind != markdown.Heading:
		return false
	case strings.Contains(strings.Join(lastOf(before, 4), " "), "due to"):
		return false
	case anyOf(lastOf(before, 3), deadlineWords), anyOf(lastOf(before, 1), " target until till "), slices.Equal(lastOf(before, 2), []string{"target", "date"}):
		return true
	}
	return anyOf(lastOf(before, 1), prepositions) && anyOf(lastOf(before, 10), futureWords) ||
		strings.Contains(strings.Join(lastOf(before, 4), " "), "by end of") || anyOf(lastOf(before, 1), " by ") && p.Item
}

// isStamp reports whether a date says when the passage was written or last checked.
func (p *Passage) isStamp(date prose.Date) bool {
	before, _ := p.around(date)
	if anyOf(lastOf(before, 1), " on at ") {
		before = before[:len(before)-1]
	}
	return p.Kind == markdown.Heading || len(before) == 0 || slices.Equal(lastOf(before, 2), []string{"as", "of"}) ||
		anyOf(lastOf(before, 1), " updated verified reviewed checked modified recorded noted written ") || slices.Equal(before, []string{"date"})
}

// Stamp returns the passage's latest date, if one of its dates is a stamp.
func (p *Passage) Stamp() (latest prose.Date, ok bool) {
	if !slices.ContainsFunc(p.Dates, p.isStamp) {
		return latest, false
	}
	return slices.MaxFunc(p.Dates, func(a, b prose.Date) int { return a.Last.Compare(b.Last) }), true
}

// OpeningPassages is how many passages at the top of a topic can date all of it.
const OpeningPassages = 3

// Dated returns the latest date in a topic that says, in its frontmatter or opening lines, when it was written. It is zero for any other.
func (f *File) Dated() time.Time {
	var all []prose.Date
	for _, key := range []string{"date", "updated", "modified", "last_updated", "last-updated", "last_verified", "verified"} {
		all = append(all, prose.FindDates(f.Front.Get(key).Value, time.Time{})...)
	}
	stamped := len(all) > 0
	for i, p := range f.Passages {
		_, ok := p.Stamp()
		stamped, all = stamped || ok && i < OpeningPassages, append(all, p.Dates...)
	}
	if !stamped {
		return time.Time{}
	}
	return slices.MaxFunc(all, func(a, b prose.Date) int { return a.Last.Compare(b.Last) }).Last
}
