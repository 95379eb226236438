package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Why a change cannot be part of a patch.
var (
	ErrCredential = errors.New("its patch would show a credential")
	ErrUTF16      = errors.New("a patch cannot hold UTF-16")
)

// Patch renders findings' edits as one patch for `git apply`; files holds each file as read, by path.
// It also returns the findings whose edits it leaves out: those that overlap earlier ones, are outdated, or cannot be printed.
// The patch holds the files' own bytes, which need not be UTF-8.
func Patch(files map[string][]byte, findings []finding.Finding) (patch string, left []finding.Finding) {
	// Most sets print whole, and then no finding needs a diff of its own.
	for _, vet := range []bool{false, true} {
		set := NewSet(files)
		left = nil
		for _, f := range findings {
			if vet && !printable(files, f.Edits) || set.Add(f.Edits) != nil {
				left = append(left, f)
			}
		}
		if patch, err := Render(set.Changes()); err == nil {
			return patch, left
		}
	}
	return "", slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return len(f.Edits) == 0 })
}

func printable(files map[string][]byte, edits []finding.Edit) bool {
	alone := NewSet(files)
	if alone.Add(edits) != nil {
		return false
	}
	_, err := Render(alone.Changes())
	return err == nil
}

// Render returns changes as a patch for `git apply`. It gives less context where more would show a credential.
func Render(changes []Change) (string, error) {
	var patch strings.Builder
	for _, c := range changes {
		hunks, err := c.hunks()
		if err != nil {
			return "", fmt.Errorf("%s: %w", cmp.Or(c.From, c.To), err)
		}
		patch.WriteString(c.header() + hunks)
	}
	return patch.String(), nil
}

// Preview returns changes as a diff for people: decoded, and with credentials masked.
func Preview(changes []Change) string {
	var diff strings.Builder
	for _, c := range changes {
		if c.Bit == SetBit {
			fmt.Fprintf(&diff, "chmod +x %s\n", quote(c.To))
		}
		if c.Moves() {
			fmt.Fprintf(&diff, "move %s\n  to %s\n", quote(c.From), quote(c.To))
		}
		before, after := secret.Mask(textfile.Source(c.Before)), secret.Mask(textfile.Source(c.After))
		diff.WriteString(udiff.Unified(quote(cmp.Or(c.From, noFile)), quote(cmp.Or(c.To, noFile)), before, after))
	}
	return diff.String()
}

const noFile = "/dev/null"

// Moves reports whether the file gets another name.
func (c Change) Moves() bool { return c.From != "" && c.To != "" && c.From != c.To }

func (c Change) header() string {
	header := fmt.Sprintf("diff --git %s %s\n", quote("a/"+cmp.Or(c.From, c.To)), quote("b/"+cmp.Or(c.To, c.From)))
	switch {
	case c.From == "":
		return header + "new file mode 100644\n"
	case c.To == "":
		return header + "deleted file mode 100644\n"
	case c.Bit == SetBit:
		return header + "old mode 100644\nnew mode 100755\n"
	case c.Moves():
		return header + fmt.Sprintf("rename from %s\nrename to %s\n", quote(c.From), quote(c.To))
	}
	return header
}

func (c Change) hunks() (string, error) {
	if bytes.Equal(c.Before, c.After) {
		return "", nil
	}
	before, after := textfile.Decode(c.Before), textfile.Decode(c.After)
	if textfile.IsUTF16(c.Before) {
		return "", ErrUTF16
	}
	hiddenBefore, hiddenAfter := hiddenLines(before), hiddenLines(after)
	edits := udiff.Lines(string(c.Before), string(c.After))
	// Git takes no patch without context.
	for context := udiff.DefaultContextLines; context > 0; context-- {
		diff, err := udiff.ToUnifiedDiff(label("a/", c.From), label("b/", c.To), string(c.Before), edits, context)
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(diff.Hunks, func(h *udiff.Hunk) bool {
			return shows(h, h.FromLine, udiff.Insert, hiddenBefore) || shows(h, h.ToLine, udiff.Delete, hiddenAfter)
		}) {
			return diff.String(), nil
		}
	}
	return "", ErrCredential
}

// hiddenLines masks the whole text, since a key that spans lines is not known by one of them.
func hiddenLines(text *textfile.Text) map[int]bool {
	hidden := map[int]bool{}
	masked := secret.Mask(text.Source)
	for line := 1; line <= text.LineCount(); line++ {
		if start, end := text.LineStart(line), text.LineStart(line+1); masked[start:end] != text.Source[start:end] {
			hidden[line] = true
		}
	}
	return hidden
}

// shows reports whether one side of a hunk, which starts at line and lacks the lines of one kind, holds a hidden line.
func shows(h *udiff.Hunk, line int, lacks udiff.OpKind, hidden map[int]bool) bool {
	for _, l := range h.Lines {
		if l.Kind == lacks {
			continue
		}
		if hidden[line] {
			return true
		}
		line++
	}
	return false
}

// label names a file above its hunks. As in git, a tab ends a name that holds a space.
func label(prefix, file string) string {
	switch {
	case file == "":
		return noFile
	case strings.Contains(file, " "):
		return quote(prefix+file) + "\t"
	}
	return quote(prefix + file)
}

// quote writes a name as git does with core.quotePath off.
func quote(name string) string {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			escaped.Write([]byte{'\\', b})
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&escaped, `\%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	if escaped.Len() == len(name) {
		return name
	}
	return `"` + escaped.String() + `"`
}
