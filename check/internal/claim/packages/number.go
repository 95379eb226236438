package packages

import (
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// number is up to three parts of a version.
type number []int

// readNumber reads the version at the start of a text, and returns how much text it takes.
func readNumber(text string) (n number, length int) {
	const mostParts, mostDigits = 3, 4
	for at := 0; len(n) < mostParts; at = length + 1 {
		digits := len(text[at:]) - len(strings.TrimLeft(text[at:], "0123456789"))
		if digits == 0 || digits > mostDigits {
			break
		}
		part, _ := strconv.Atoi(text[at : at+digits])
		if n, length = append(n, part), at+digits; !strings.HasPrefix(text[length:], ".") {
			break
		}
	}
	return n, length
}

// floors returns the lowest version of each alternative of a range, such as `^18.2 || ^19` or `<3.13,>=3.10`.
func floors(wanted string) (all []number) {
	for clause := range strings.FieldsFuncSeq(wanted, func(r rune) bool { return r == '|' || r == ',' }) {
		if n, _ := readNumber(strings.TrimLeft(clause, "^~>=v[ ")); n != nil {
			all = append(all, n)
		}
	}
	return all
}

// firstDifference returns the index of the first of n's parts that another version does not share, or -1.
func (n number) firstDifference(other number) int {
	for i, part := range n {
		if i < len(other) && part != other[i] || i >= len(other) && part != 0 {
			return i
		}
	}
	return -1
}

// isFloorOf reports whether a range starts at this version, as far as it is stated: 18 is the floor of `^18.2.0`.
func (n number) isFloorOf(wanted string) bool {
	return slices.ContainsFunc(floors(wanted), func(floor number) bool { return n.firstDifference(floor) < 0 })
}

// isPlaceholder is true for the versions that new things start with, which two of them share by chance.
func (n number) isPlaceholder() bool {
	return slices.ContainsFunc([]number{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}, {2, 0, 0}, {1, 1, 0}}, func(first number) bool { return n.firstDifference(first) < 0 })
}

// goesOn reports whether what follows a number makes it a quantity, an address, or one of a list or range of versions.
func goesOn(after string) bool {
	if after = strings.TrimPrefix(after, ".x"); after == "" {
		return false
	}
	isJoined := len(after) > 1 && strings.ContainsAny(after[:1], "/-,.:") && vocab.IsDigit(after[1])
	return vocab.IsWordByte(after[0]) || after[0] == '%' || isJoined || strings.HasPrefix(after, "–")
}

// fits reports whether a declaration allows this version or, for a statement that is open-ended, a later one.
func (n number) fits(item Item, orLater bool) bool {
	floor := floors(item.Version)[0]
	switch order := slices.Compare(n, floor[:min(len(n), len(floor))]); {
	case n.isFloorOf(item.Version):
		return true
	case order < 0:
		// "React 18+" is true of React 19, but "Go 1.21+" will not build what needs 1.24.
		return orLater && !item.isLeast()
	case item.isLeast():
		return true
	}
	allowed, err := semver.NewConstraint(item.Version)
	first, _ := semver.NewVersion(n.cutTo(len(n)))
	return err == nil && first != nil && allowed.Check(first)
}

// cutTo writes a version with at most some parts.
func (n number) cutTo(parts int) string {
	texts := make([]string, min(parts, len(n)))
	for i := range texts {
		texts[i] = strconv.Itoa(n[i])
	}
	return strings.Join(texts, ".")
}
