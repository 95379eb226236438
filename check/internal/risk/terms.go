package risk

import (
	_ "embed" // for common.txt
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// shape is how a term is written.
type shape uint8

const (
	plainWord shape = iota
	// wordPair is two words in a row, whether in prose or within a name.
	wordPair
	// exactName is an identifier of several words, a flag, a file name, a dotted key, a version or a long number.
	exactName
)

// term is something that a line of text and a line of code can share.
type term struct {
	// key is in lower case, without separators and endings, so that "world books", worldBook and WORLD_BOOK are one term.
	key   string
	shape shape
	// start and end are offsets in the line.
	start, end int
	// group is the same for the terms that come from one written name.
	group int
}

// maxLine leaves out the rest of a minified or generated line.
const maxLine = 2000

// scanner finds the terms of lines. It reuses its buffers, so its result holds until the next call.
type scanner struct {
	folded []byte
	words  []word
	terms  []term
	// keys is folded as a string, and group the first word of the name that is being read.
	keys  string
	group int
}

func (s *scanner) scan(line string) []term {
	s.split(line[:min(len(line), maxLine)])
	s.keys, s.terms = string(s.folded), s.terms[:0]
	// A segment is a name between dots.
	segment, afterFiller := 0, false
	for i, w := range s.words {
		if w.link < dotted {
			s.group = i
		}
		if w.link < joined {
			segment = i
		}
		key := s.keys[w.keyStart:w.keyEnd]
		filler := !w.numeric && (len(key) == 1 || fillerWords[key])
		if !filler {
			s.addWord(w, key)
		}
		if w.link != apart && !filler && !afterFiller {
			s.add(wordPair, s.words[i-1], w)
		}
		s.addNamesEndingAt(i, segment)
		afterFiller = filler
	}
	return s.terms
}

func (s *scanner) add(shape shape, first, last word) {
	s.terms = append(s.terms, term{s.keys[first.keyStart:last.keyEnd], shape, first.start, last.end, s.group})
}

func (s *scanner) addWord(w word, key string) {
	switch {
	case w.numeric && len(key) >= 3:
		s.add(exactName, w, w)
		if patch := patchLength(key); patch > 0 {
			// "Ruby 3.2" should meet "3.2.8".
			w.end, w.keyEnd = w.end-patch, w.keyEnd-patch
			s.add(exactName, w, w)
		}
	case w.numeric && len(key) == 2, len(key) >= 3:
		s.add(plainWord, w, w)
	}
}

// patchLength is the length of what follows the second number of a version.
func patchLength(version string) int {
	dots := 0
	for i := range len(version) {
		if version[i] == '.' {
			if dots++; dots == 2 {
				return len(version) - i
			}
		}
	}
	return 0
}

func (s *scanner) addNamesEndingAt(i, segment int) {
	next := apart
	if i+1 < len(s.words) {
		next = s.words[i+1].link
	}
	if next == joined {
		return
	}
	first, last := s.words[segment], s.words[i]
	if segment < i {
		s.add(exactName, first, last)
	}
	if first.flag {
		first.start, first.keyStart = first.start-len("--"), first.keyStart-len("--")
		s.add(exactName, first, last)
	}
	if next != dotted && s.group < segment {
		s.add(exactName, s.words[s.group], last)
	}
}

// word is a run of letters or of digits.
type word struct {
	// start and end are offsets in the line, keyStart and keyEnd in its folded form.
	start, end, keyStart, keyEnd int
	numeric, flag                bool
	link                         link
}

// link is what joins a word to the one before it.
type link uint8

const (
	apart link = iota
	// spaced is a space, or a mark that binds as loosely.
	spaced
	dotted
	// joined is an underscore, a hyphen or a change of case.
	joined
)

// split divides a line into words, and folds them into one run of bytes of which every key is a part.
func (s *scanner) split(line string) {
	s.folded, s.words = s.folded[:0], s.words[:0]
	for at, previous := 0, 0; at < len(line); {
		class, size := classAt(line, at)
		if class == other {
			at += size
			continue
		}
		w := word{start: at, end: wordEnd(line, at), numeric: class == digit}
		gap := line[previous:at]
		if len(s.words) > 0 {
			w.link = linkOf(gap)
		}
		if w.flag = len(gap) >= 2 && gap[len(gap)-2:] == "--" && w.link < dotted; w.flag {
			s.folded = append(s.folded, "--"...)
		}
		w.keyStart = len(s.folded)
		s.folded = appendFolded(s.folded, line[w.start:w.end])
		w.keyEnd = len(s.folded)
		s.words, at, previous = append(s.words, w), w.end, w.end
	}
}

func linkOf(gap string) link {
	switch gap {
	case "", "_", "-", "__":
		return joined
	case ".":
		return dotted
	case " ", "/", ":", "::", "@", " --", " -", ": ", "=", " = ":
		return spaced
	}
	return apart
}

type class uint8

const (
	other class = iota
	lower
	upper
	digit
)

// classAt counts scripts without case as other: they have no spaces to find words by, and stand directly beside identifiers.
func classAt(line string, at int) (class, int) {
	if at >= len(line) {
		return other, 0
	}
	if line[at] < utf8.RuneSelf {
		return asciiClasses[line[at]], 1
	}
	r, size := utf8.DecodeRuneInString(line[at:])
	return classOf(r), size
}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case '0' <= r && r <= '9':
		return digit
	}
	return other
}

// wordEnd divides "parseHTTPHeader2" into parse, HTTP, Header and 2, and keeps "1.2.3" whole.
func wordEnd(line string, start int) int {
	before, size := classAt(line, start)
	for at := start + size; ; at += size {
		for before == lower && at < len(line) && 'a' <= line[at] && line[at] <= 'z' {
			at++
		}
		var current class
		current, size = classAt(line, at)
		switch {
		case current == other && before == digit && size == 1 && line[at] == '.':
			if next, _ := classAt(line, at+1); next != digit {
				return at
			}
			continue
		case current == upper && before == upper:
			if next, _ := classAt(line, at+size); next == lower {
				return at
			}
		case current != before && (before != upper || current != lower):
			return at
		}
		before = current
	}
}

// appendFolded adds a word in lower case and without its ending, so that "retried" meets RETRIES.
func appendFolded(folded []byte, word string) []byte {
	word = strings.ToLower(word)
	drop, add := ending(word)
	return append(append(folded, word[:len(word)-drop]...), add...)
}

// ending says how many bytes to take off an English word, and what to put in their place.
func ending(word string) (drop int, add string) {
	const shortestStem = 3
	has := func(suffix string) bool {
		return strings.HasSuffix(word, suffix) && len(word)-len(suffix) >= shortestStem
	}
	switch {
	case has("ies"), has("ied"):
		return 3, "y"
	case has("ss"):
		return 0, ""
	case has("ings"):
		return 4, ""
	case has("ing"):
		return 3, ""
	case has("es"), has("ed"):
		return 2, ""
	case has("s"), has("e"):
		return 1, ""
	}
	return 0, ""
}

// commonText holds the words that stood in the instruction files of at least 20 out of 29 public repositories.
//
//go:embed common.txt
var commonText string

var (
	commonWords = sync.OnceValue(func() map[string]bool { return foldedSet(commonText) })
	fillerWords = foldedSet(`an the and or but if then else of to in on at by for from with as is are was be been it its this that these
		those not no do does can will should must may when which what how you your we our has have into than so all
		any each only also use`)
)

func foldedSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[string(appendFolded(nil, word))] = true
	}
	return set
}
