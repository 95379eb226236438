package review

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Subject is what there is to review.
type Subject struct {
	Tree *tree.Tree
	// Documents are sorted by path.
	Documents []*load.Document
	// Reported are the rules' findings that need no second opinion, and Doubts the stale references that they could not prove or repair.
	Reported, Doubts []finding.Finding
	// Claims tell a reader what need not be looked up again.
	Claims []*claim.Outcome
	// Change is nil without a base.
	Change *Change
	Now    time.Time
	// Options have their Model, Budget, Timeout and Progress set.
	Options Options
	Store   Store

	shown lazy.Map[string, *shownFile]
	// holders has, for each name that was searched for, the files of code that hold it.
	holders map[string][]string
}

func (s *Subject) document(p string) *load.Document {
	return load.Find(s.Documents, p)
}

// shownFile is a file as readers see it, with credentials masked.
type shownFile struct {
	*textfile.Text
	quotable *quotable
}

// show masks the whole of a file before any line is taken from it, since a credential can span lines.
func (s *Subject) show(p string) *shownFile {
	return s.shown.Get(p, func() *shownFile {
		var source string
		if doc := s.document(p); doc != nil && reviewable(doc) {
			source = doc.Text.Source
		} else if content := shareable(s.Tree, p); content != standIn {
			source = textfile.Source([]byte(content))
		}
		return &shownFile{Text: textfile.New(printable(secret.MaskFile(p, source)))}
	})
}

// printable puts a question mark for each byte that is not UTF-8, so that a quote survives JSON and offsets stay.
func printable(source string) string {
	text := []byte(source)
	for at, r := range source {
		if r == utf8.RuneError && !strings.HasPrefix(source[at:], string(utf8.RuneError)) {
			text[at] = '?'
		}
	}
	return string(text)
}

// span is a run of lines, both ends included.
type span struct{ first, last int }

func (s span) holds(line int) bool { return s.first <= line && line <= s.last }

func (s span) overlaps(other span) bool { return s.first <= other.last && other.first <= s.last }

// lines returns the text of a span without its last line end.
func (f *shownFile) lines(s span) string {
	return f.Source[f.LineStart(s.first) : f.LineStart(s.last)+len(f.Line(s.last))]
}

// wholeLines returns each place at which some lines stand exactly so.
func (f *shownFile) wholeLines(lines string) (copies []span) {
	more := strings.Count(lines, "\n")
	for first := 1; first+more <= f.LineCount(); first++ {
		if at := (span{first, first + more}); f.lines(at) == lines {
			copies = append(copies, at)
		}
	}
	return copies
}

// location is where a quote stands in a file.
type location struct {
	span
	start, end, column int
}

// locate finds the occurrence of a quote that is nearest to a line.
func (f *shownFile) locate(quote string, near int) (found location, ok bool) {
	if f.quotable == nil {
		f.quotable = newQuotable(f.Source)
	}
	distance := func(at location) int { return max(at.first-near, near-at.last, 0) }
	for start, end := range f.quotable.find(quote) {
		at := location{start: start, end: end}
		at.first, at.column = f.Position(start)
		at.last, _ = f.Position(end - 1)
		if !ok || distance(at) < distance(found) {
			found, ok = at, true
		}
	}
	return found, ok
}
