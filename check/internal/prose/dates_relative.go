package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var relativePattern = sync.OnceValue(func() *regexp.Regexp {
	const weekday, count = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`, `(?:\d+|a|one|two|three|four|five|six|a few|a couple of)`
	return regexp.MustCompile(`(?i)\b(?:yesterday|tomorrow|tonight|(?:earlier|later) today|(?:next|last|this) (?:week|weekend|month|quarter|sprint|` + weekday + `)|` +
		`(?:by|until|due) ` + weekday + `|(?:next|last) year|` + count + ` (?:day|week|month)s? (?:ago|from now))\b`)
})

// RelativeDate returns the bounds of the first phrase that names a time by when it was written, such as "next week".
// A phrase in quotes, a possessive and "the next week" name no particular time.
func RelativeDate(text string) (start, end int, ok bool) {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc([]string{"day", "tomorrow", "tonight", "week", "month", "quarter", "sprint", "year"}, func(word string) bool { return strings.Contains(lower, word) }) {
		return 0, 0, false
	}
	for _, match := range relativePattern().FindAllStringIndex(text, -1) {
		before, after := text[:match[0]], text[match[1]:]
		marked := func(mark string) bool { return strings.HasSuffix(before, mark) || strings.HasPrefix(after, mark) }
		if !slices.ContainsFunc([]string{`"`, "'", "’", "“", "”", "/", "_"}, marked) && !strings.HasSuffix(strings.ToLower(before[max(len(before)-4, 0):]), "the ") {
			return match[0], match[1], true
		}
	}
	return 0, 0, false
}
