package risk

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
