// Package secret decides which files and which text are secret, so that credentials are reported and never shown or copied.
package secret

import (
	"slices"
	"strings"
)

// Match is the secret part of a credential, without the prefix or name that tells its kind.
type Match struct {
	Start, End int
	// Kind names the credential with its article, such as "a GitHub token".
	Kind string
	// live is unset on what is worth hiding but may be an example or public by design.
	live bool
	// use is the host or the name that a value without a format of its own is given to.
	use string
}

// Find returns, in order, what looks like a working credential. Placeholders and documented examples are left out.
func Find(text string) []Match {
	return slices.DeleteFunc(scan(text), func(m Match) bool { return !m.live })
}

// Mask hides what Find returns, whatever else has a credential's shape, and the values under `env` and `headers` in JSON and frontmatter.
// Length in bytes and line ends stay, so positions still hold.
func Mask(text string) string {
	// Hiding one match can change how its neighbours read, so repeat until nothing is left.
	for {
		masked := hide(text, append(scan(text), environmentValues(text)...))
		if masked == text {
			return text
		}
		text = masked
	}
}

func hide(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	masked := []byte(text)
	for _, m := range matches {
		for i := m.Start; i < m.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}

// scan passes over text once. Every match holds a letter or digit, so masking always makes progress.
func scan(text string) []Match {
	var matches []Match
	for i := 0; i < len(text); {
		// next lies past what a finder has read, which keeps the scan linear.
		m, next := Match{}, i+1
		switch c := text[i]; {
		case c == ':' && strings.HasPrefix(text[i:], "://"):
			m = passwordInURL(text, i)
		case c == ':' || c == '=':
			m = assignedValue(text, i)
		case c == 'B' && strings.HasPrefix(text[i:], "Bearer "):
			m = randomValue(text, i+len("Bearer "), "a bearer token")
		case c == 'P' && strings.HasPrefix(text[i:], keyMarker):
			m, next = privateKey(text, i)
		case isAlnum(c):
			m, next = prefixedToken(text, i)
		}
		if m.Kind != "" {
			matches, next = append(matches, m), m.End
		}
		i = next
	}
	return matches
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool { return alnums[c] }

// alnums is a table because every byte of every file is looked up.
var alnums = func() (table [256]bool) {
	for c := range byte(128) {
		table[c] = isLower(c) || isUpper(c) || isDigit(c)
	}
	return table
}()

// runEnd returns the end of the run of letters, digits and extra characters that starts at i.
func runEnd(text string, i int, extra string) int {
	for i < len(text) && (isAlnum(text[i]) || extra != "" && strings.IndexByte(extra, text[i]) >= 0) {
		i++
	}
	return i
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
