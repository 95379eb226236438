// Package code finds names in source and configuration files of any language, and tells what each line does with them.
// It goes by how lines look, since a parser for each language would cost more than it adds.
package code

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Finder looks for many names in one pass. A name starts with a letter, digit or underscore.
type Finder struct {
	// A text is probed at every few bytes. Any long name that is there covers one probe with a gram of its own, which grams leads back from.
	seen  [1 << hashBits]bool
	grams map[uint16][]gram // by hash
	// short are the names that might slip between two probes.
	short []string
}

// gram is four bytes of a name, at an offset in it.
type gram struct {
	name   string
	offset int
}

const (
	gramSize, stride = 4, 3
	// covered is the length from which a name covers a probe.
	covered  = gramSize + stride - 1
	hashBits = 16
)

var isWordByte = func() (table [256]bool) {
	for b := range table {
		table[b] = vocab.IsWordByte(byte(b))
	}
	return table
}()

func hash(four uint32) uint16 { return uint16(four * 2654435761 >> (32 - hashBits)) }

// NewFinder prepares to find names.
func NewFinder(names iter.Seq[string]) *Finder {
	f := &Finder{grams: map[uint16][]gram{}}
	for name := range names {
		if len(name) < covered {
			f.short = append(f.short, name)
		}
		for at, g := range gramsOf(name) {
			f.seen[at], f.grams[at] = true, append(f.grams[at], g)
		}
	}
	return f
}

// Forget stops looking for a name. Common words are found early and slow the search most. It must not be called during In.
func (f *Finder) Forget(name string) {
	if i := slices.Index(f.short, name); i >= 0 {
		f.short = slices.Delete(f.short, i, i+1)
	}
	for at, g := range gramsOf(name) {
		f.grams[at] = slices.DeleteFunc(f.grams[at], func(other gram) bool { return other == g })
		f.seen[at] = len(f.grams[at]) > 0
	}
}

// gramsOf yields the grams by which a long name is found, with their hashes.
func gramsOf(name string) iter.Seq2[uint16, gram] {
	return func(yield func(uint16, gram) bool) {
		if len(name) < covered {
			return
		}
		// Where two words meet is the rarest part of a name; "create" and "Service" are everywhere.
		first := min(max(0, joint(name)-covered/2), len(name)-covered)
		for offset := first; offset < first+stride; offset++ {
			if !yield(hash(binary.LittleEndian.Uint32([]byte(name[offset:offset+gramSize]))), gram{name, offset}) {
				return
			}
		}
	}
}

// joint returns the offset at which a name's last word starts.
func joint(name string) int {
	for i := len(name) - 1; i > 0; i-- {
		if vocab.IsLower(name[i-1]) != vocab.IsLower(name[i]) && !vocab.IsUpper(name[i-1]) || !vocab.IsLetter(name[i]) {
			return i
		}
	}
	return 0
}

// In yields each whole occurrence of a name, with its offset. Those of one name come in order.
func (f *Finder) In(content []byte) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := f.nextProbe(content, 0); at >= 0; at = f.nextProbe(content, at+stride) {
			for _, g := range f.grams[hash(binary.LittleEndian.Uint32(content[at:]))] {
				if start := at - g.offset; start >= 0 && isWholeAt(content, start, g.name) && !yield(g.name, start) {
					return
				}
			}
		}
		for _, name := range f.short {
			for from := 0; name != ""; from++ {
				i := bytes.Index(content[from:], []byte(name))
				if i < 0 {
					break
				}
				if from += i; isWholeAt(content, from, name) && !yield(name, from) {
					return
				}
			}
		}
	}
}

func (f *Finder) nextProbe(content []byte, at int) int {
	// Most of a search is spent here, and four probes to a turn halve it.
	for ; at+4*stride < len(content); at += 4 * stride {
		b := (*[4*stride + 1]byte)(content[at:])
		if f.sees(b[0:]) || f.sees(b[stride:]) || f.sees(b[2*stride:]) || f.sees(b[3*stride:]) {
			break
		}
	}
	for ; at+gramSize <= len(content); at += stride {
		if f.sees(content[at:]) {
			return at
		}
	}
	return -1
}

func (f *Finder) sees(text []byte) bool { return f.seen[hash(binary.LittleEndian.Uint32(text))] }

func isWholeAt(content []byte, start int, name string) bool {
	end := start + len(name)
	if end > len(content) || string(content[start:end]) != name {
		return false
	}
	return (start == 0 || !isWordByte[content[start-1]]) && (end == len(content) || !isWordByte[content[end]])
}

// Offsets yields where one name stands in a text as a whole word.
func Offsets(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; name != ""; {
			i := strings.Index(text[from:], name)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(name)
			isWhole := (start == 0 || !isWordByte[text[start-1]]) && (end == len(text) || !isWordByte[text[end]])
			if from = end; isWhole && !yield(start) {
				return
			}
		}
	}
}

// Holds reports whether a text has a name as a whole word.
func Holds(text, name string) bool {
	for range Offsets(text, name) {
		return true
	}
	return false
}

// Identifiers yields the offset and text of each run of letters, digits and underscores.
func Identifiers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && isWordByte[text[end]] {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

// IsCompound reports whether a name has several words, as "loadUser", "HTTPClient" and "MAX_SIZE" do, and so is no ordinary word.
func IsCompound(name string) bool {
	const shortest = 6
	if len(name) < shortest || vocab.IsDigit(name[0]) {
		return false
	}
	for i := 1; i < len(name)-1; i++ {
		afterAcronym := i > 1 && vocab.IsUpper(name[i-1]) && vocab.IsLower(name[i+1]) && i+2 < len(name)
		startsWord := vocab.IsUpper(name[i]) && (vocab.IsLower(name[i-1]) || vocab.IsDigit(name[i-1]) || afterAcronym)
		if startsWord || name[i] == '_' && name[i-1] != '_' && name[i+1] != '_' {
			return true
		}
	}
	return false
}

// IsShouted reports whether a name is in capitals, as constants and environment variables are.
func IsShouted(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
}
