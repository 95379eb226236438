package review

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quotable is a text prepared for finding quotes in it. Models rewrap lines and straighten quotation marks, so neither counts.
type quotable struct {
	plain string
	// origin holds the offset in the source of each byte of plain, and the source's length.
	origin []int32
}

func newQuotable(source string) *quotable {
	plain, origin := make([]byte, 0, len(source)), make([]int32, 0, len(source)+1)
	for at, r := range source {
		switch {
		case unicode.IsSpace(r):
			if len(plain) > 0 && plain[len(plain)-1] == ' ' {
				continue
			}
			r = ' '
		case r == '‘' || r == '’':
			r = '\''
		case r == '“' || r == '”':
			r = '"'
		}
		for plain = utf8.AppendRune(plain, r); len(origin) < len(plain); {
			origin = append(origin, int32(at))
		}
	}
	return &quotable{string(plain), append(origin, int32(len(source)))}
}

// find yields the start and end in the source of each occurrence of a quote.
func (p *quotable) find(quote string) iter.Seq2[int, int] {
	wanted := strings.TrimSpace(newQuotable(quote).plain)
	// Punctuation alone is in every file, and proves nothing.
	telling := strings.ContainsFunc(wanted, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return func(yield func(start, end int) bool) {
		for from := 0; telling; from += len(wanted) {
			at := strings.Index(p.plain[from:], wanted)
			if from += at; at < 0 || !yield(int(p.origin[from]), int(p.origin[from+len(wanted)])) {
				return
			}
		}
	}
}

// Overlap reports whether two quotes share some of a text.
func Overlap(source, a, b string) bool {
	p := newQuotable(source)
	covered := make([]bool, len(source))
	for start, end := range p.find(a) {
		for i := start; i < end; i++ {
			covered[i] = true
		}
	}
	for start, end := range p.find(b) {
		if slices.Contains(covered[start:end], true) {
			return true
		}
	}
	return false
}

// squeeze puts text on one line.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
