package tree

import (
	"io"
	"slices"
	"strings"
)

// mainlineLog streams what each first parent changed: a header, then for each file a raw record and its path, all ended by NUL.
func (r *Repo) mainlineLog(input io.Reader, args ...string) (*stream, error) {
	return r.stream(input, slices.Concat([]string{
		"log", "--first-parent", "-m", "--raw", "-z", "--no-abbrev",
		// These undo what a user's settings may ask for.
		"--no-renames", "--no-color", "--no-show-signature", "--no-follow", "--no-decorate", "--no-use-mailmap", "--ignore-submodules=none",
		"--no-ext-diff", "--no-textconv",
	}, args)...)
}

// parseRawChange reads a record such as ":100644 100644 OLD NEW M". The side that has no file is Missing.
func parseRawChange(record string) (old, now entry, ok bool) {
	var fields [4]string
	rest, ok := strings.CutPrefix(record, ":")
	for i := range fields {
		fields[i], rest, _ = strings.Cut(rest, " ")
	}
	if rest != "A" {
		old = entry{id: fields[2], kind: kindOfGitMode(fields[0])}
	}
	if rest != "D" {
		now = entry{id: fields[3], kind: kindOfGitMode(fields[1])}
	}
	return old, now, ok
}
