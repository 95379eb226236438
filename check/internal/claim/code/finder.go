// Package code finds names in source and configuration files. It knows no language, and goes by how a line looks.
package code

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Finder looks for the spellings of many things in one pass over each file.
//
// A text is probed at every few bytes. Any long spelling that is there covers one probe with four bytes of its own.
type Finder[T comparable] struct {
	seen  [1 << hashBits]bool
	grams map[uint16][]gram[T] // by hash
	// short are the spellings that might slip between two probes.
	short []gram[T]
	open  map[T]bool
}

// gram is the part of one spelling of a thing that is looked for first: four bytes at an offset, or the rest of a short one.
type gram[T comparable] struct {
	thing    T
	spelling string
	offset   int
}

const (
	gramSize, stride = 4, 3
	// covered is the length from which a spelling covers a probe.
	covered  = gramSize + stride - 1
	hashBits = 16
)

func hash(text []byte) uint16 {
	return uint16(binary.LittleEndian.Uint32(text) * 2654435761 >> (32 - hashBits))
}

// NewFinder returns a finder that looks for nothing yet.
func NewFinder[T comparable]() *Finder[T] {
	return &Finder[T]{grams: map[uint16][]gram[T]{}, open: map[T]bool{}}
}

// Add looks for a thing under some spellings, none of them empty.
func (f *Finder[T]) Add(thing T, spellings ...string) {
	f.open[thing] = true
	for _, spelling := range spellings {
		if len(spelling) < covered {
			f.short = append(f.short, gram[T]{thing, spelling, rarestByte(spelling)})
			continue
		}
		// Where two words meet is the rarest part of a name; "create" and "Service" are everywhere.
		first := min(max(0, lastJoint(spelling)-covered/2), len(spelling)-covered)
		for offset := first; offset < first+stride; offset++ {
			at := hash([]byte(spelling[offset : offset+gramSize]))
			f.seen[at], f.grams[at] = true, append(f.grams[at], gram[T]{thing, spelling, offset})
		}
	}
}

// rarestByte returns the offset from which a search for a short name is fastest.
func rarestByte(name string) (at int) {
	const commonestLast = "zqjkxwvybghfmpudclrsnoiate "
	for i := range len(name) {
		if strings.IndexByte(commonestLast, name[i]) < strings.IndexByte(commonestLast, name[at]) {
			at = i
		}
	}
	return at
}

func lastJoint(name string) int {
	for i := len(name) - 1; i > 0; i-- {
		if vocab.IsLower(name[i-1]) != vocab.IsLower(name[i]) && !vocab.IsUpper(name[i-1]) || !vocab.IsLetter(name[i]) {
			return i
		}
	}
	return 0
}

// IsDone reports whether nothing is left to look for.
func (f *Finder[T]) IsDone() bool { return len(f.open) == 0 }

// Search visits each occurrence, as a part of a longer word too. A thing is forgotten once its visitor is done with it.
func (f *Finder[T]) Search(file string, content []byte, visit func(T, Occurrence) (done bool)) {
	if f.IsDone() || !isWorthSearching(file, content) {
		return
	}
	isReport := sync.OnceValue(func() bool { return isOurReport(file, content) })
	// found visits a spelling if its gram stands at an offset, and reports whether the thing is then forgotten.
	found := func(g gram[T], at int) bool {
		start, end := at-g.offset, at-g.offset+len(g.spelling)
		if start < 0 || end > len(content) || string(content[start:end]) != g.spelling || isReport() {
			return false
		}
		if f.open[g.thing] && visit(g.thing, Occurrence{file, g.spelling, content, start}) {
			delete(f.open, g.thing)
		}
		return !f.open[g.thing]
	}
	isForgotten := func(g gram[T]) bool { return !f.open[g.thing] }
	for at := f.nextProbe(content, 0); at >= 0; at = f.nextProbe(content, at+stride) {
		probe, hasForgotten := hash(content[at:]), false
		for _, g := range f.grams[probe] {
			hasForgotten = found(g, at) || hasForgotten
		}
		// Common words are found early, and would slow the rest of the search most.
		if hasForgotten {
			f.grams[probe] = slices.DeleteFunc(f.grams[probe], isForgotten)
			f.seen[probe] = len(f.grams[probe]) > 0
		}
	}
	for _, g := range f.short {
		for from := 0; ; from++ {
			i := bytes.Index(content[from:], []byte(g.spelling[g.offset:]))
			if from += i; i < 0 || found(g, from) {
				break
			}
		}
	}
	f.short = slices.DeleteFunc(f.short, isForgotten)
}

func (f *Finder[T]) nextProbe(content []byte, at int) int {
	// Most of a search is spent here, and four probes to a turn halve it.
	for ; at+4*stride < len(content); at += 4 * stride {
		b := (*[4*stride + 1]byte)(content[at:])
		if f.seen[hash(b[0:])] || f.seen[hash(b[stride:])] || f.seen[hash(b[2*stride:])] || f.seen[hash(b[3*stride:])] {
			break
		}
	}
	for ; at+gramSize <= len(content); at += stride {
		if f.seen[hash(content[at:])] {
			return at
		}
	}
	return -1
}

// reportMarks stand in every report of ours that repeats a name: as a finding, or in the text of an instruction file.
var reportMarks = [][]byte{[]byte("stale-symbol"), []byte(`"launch_tokens"`), []byte(`"launchTokens"`)}

// isOurReport is true for a file that repeats names without keeping them.
func isOurReport(file string, content []byte) bool {
	return !vocab.IsSource(file) && slices.ContainsFunc(reportMarks, func(mark []byte) bool { return bytes.Contains(content, mark) })
}

// isWorthSearching is false for a binary file and a dump of data.
func isWorthSearching(file string, content []byte) bool {
	// Configuration that people write is far smaller than this.
	const probe, largestConfiguration = 1024, 256 << 10
	isBinary := bytes.IndexByte(content[:min(len(content), probe)], 0) >= 0
	return !isBinary && (len(content) <= largestConfiguration || vocab.IsSource(file))
}
