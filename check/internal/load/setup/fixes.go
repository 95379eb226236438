package setup

import "strings"

// joined writes several strings as one JSON string.
func (r *reader) joined(literals []Literal, separator string) string {
	parts := make([]string, len(literals))
	for i, literal := range literals {
		parts[i] = r.source[literal.Start:literal.End]
	}
	return `"` + strings.Join(parts, separator) + `"`
}

// insertedBefore adds a member in front of another, on a line of its own if that one has.
func (r *reader) insertedBefore(member *value, written string) []Literal {
	start := max(member.key.Start-1, 0)
	gap := " "
	if before := r.source[strings.LastIndexByte(r.source[:start], '\n')+1 : start]; strings.TrimSpace(before) == "" {
		gap = "\n" + before
	}
	return []Literal{{written + "," + gap, start, start}}
}

// wrapped puts a file's object under a key of a new one. It leaves the lines between alone, which may hold secrets.
func (r *reader) wrapped(root *value, key string) []Literal {
	return []Literal{{`{"` + key + `": `, root.Start, root.Start}, {"}", root.End, root.End}}
}
