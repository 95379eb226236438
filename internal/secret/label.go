package secret

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Credential is what Find returns, with the names by which a finding and its dismissal know it.
type Credential struct {
	Match
	// Value is the secret itself. It is only for comparing.
	Value string
	// Sort is the kind without its article, and Number counts the distinct values of that sort in the text, from 1.
	Sort   string
	Number int
	// Label tells the credential from others and may be shown. A token's holds the start of its hash. A password could be guessed
	// from any hash, so its label says only what it is for, with a number if there are several.
	Label string
}

// unguessable is the length from which a value that looks random is taken to come from a machine.
const unguessable = 32

// Credentials labels what Find returns. The passwords in an earlier version of the text keep their labels, so a changed one gets a new label.
func Credentials(text, earlier string) []Credential {
	sorts, uses := numbering{}, numbering{}
	for _, m := range Find(earlier) {
		if m.mayBeChosen() {
			uses.of(m.use, earlier[m.Start:m.End])
		}
	}
	var all []Credential
	for _, m := range Find(text) {
		c := Credential{Match: m, Value: text[m.Start:m.End]}
		_, c.Sort, _ = strings.Cut(m.Kind, " ")
		c.Number = sorts.of(c.Sort, c.Value)
		c.Label = c.label(uses)
		all = append(all, c)
	}
	return all
}

func (c *Credential) label(uses numbering) string {
	if !c.mayBeChosen() {
		sum := sha256.Sum256([]byte(c.Value))
		return fmt.Sprintf("%s with hash %x", c.Sort, sum[:6])
	}
	if n := uses.of(c.use, c.Value); n > 1 {
		return fmt.Sprintf("%s for %s (%d)", c.Sort, c.use, n)
	}
	return c.Sort + " for " + c.use
}

// mayBeChosen reports whether a person may have thought the value up.
func (m Match) mayBeChosen() bool { return m.use != "" && m.End-m.Start < unguessable }

// numbering counts the distinct values in each group, in the order in which they are first seen.
type numbering map[string]map[string]int

func (n numbering) of(group, value string) int {
	if n[group] == nil {
		n[group] = map[string]int{}
	}
	numbers := n[group]
	if numbers[value] == 0 {
		numbers[value] = len(numbers) + 1
	}
	return numbers[value]
}
