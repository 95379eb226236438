package edit

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/internal/textfile"
)

func replace(line, column int, old, text string) finding.Edit {
	return finding.Edit{Op: finding.Replace, File: "f.md", Line: line, Column: column, Old: old, New: text}
}

func appendLines(text string) finding.Edit {
	return finding.Edit{Op: finding.Append, File: "f.md", New: text}
}

func TestApplyKeepsTheFormOfAFile(t *testing.T) {
	for name, c := range map[string]struct {
		raw, want string
		edits     []finding.Edit
	}{
		"plain":                      {"a b\nc\n", "a x\nc\n", []finding.Edit{replace(1, 3, "b", "x")}},
		"CRLF":                       {"a\r\nb\r\n", "a\r\nx\r\ny\r\n", []finding.Edit{replace(2, 1, "b", "x\ny")}},
		"mixed line ends":            {"a\r\nb\nc\r\n", "x\r\ny\nc\r\n", []finding.Edit{replace(1, 1, "a\nb", "x\ny")}},
		"BOM":                        {"\ufeffa\n", "\ufeffx\na\n", []finding.Edit{replace(1, 1, "", "x\n")}},
		"append without a line end":  {"a\r\nb", "a\r\nb\r\nc", []finding.Edit{appendLines("c\n")}},
		"append to an empty file":    {"", "a\n", []finding.Edit{appendLines("a")}},
		"appends keep their order":   {"a\n", "a\nc\nb\n", []finding.Edit{appendLines("c"), appendLines("b"), appendLines("c")}},
		"remove an unended line":     {"a\nb", "a", []finding.Edit{replace(2, 1, "b\n", "")}},
		"remove below a blank line":  {"a\n\nb", "a\n", []finding.Edit{replace(3, 1, "b\n", "")}},
		"Latin-1":                    {"caf\xe9 a\n", "caf\xe9 b\n", []finding.Edit{replace(1, 6, "a", "b")}},
		"before a byte of Latin-1":   {"a\xa0b\n", "x\xa0b\n", []finding.Edit{replace(1, 1, "a", "x")}},
		"a stray byte among UTF-8":   {"é \xe9 a\n", "é \xe9 ü\n", []finding.Edit{replace(1, 6, "a", "ü")}},
		"UTF-16, little-endian":      {"\xff\xfea\x00\r\x00\n\x00", "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00", []finding.Edit{appendLines("b")}},
		"UTF-16, big-endian":         {"\xfe\xff\x00a\x00\n", "\xfe\xff\xd8\x3d\xde\x00\x00\n", []finding.Edit{replace(1, 1, "a", "😀")}},
		"edits in any order":         {"a b c\n", "x b zz\n", []finding.Edit{replace(1, 5, "c", "zz"), replace(1, 1, "a", "x")}},
		"one edit from two findings": {"a\n", "x\n", []finding.Edit{replace(1, 1, "a", "x"), replace(1, 1, "a", "x")}},
	} {
		if got, err := Apply([]byte(c.raw), c.edits); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		want  error
		edits []finding.Edit
	}{
		"other text":            {ErrOutdated, []finding.Edit{replace(1, 1, "b", "x")}},
		"a line past the end":   {ErrOutdated, []finding.Edit{replace(9, 1, "", "x")}},
		"a column past the end": {ErrOutdated, []finding.Edit{replace(1, 9, "", "x")}},
		"half a character":      {ErrOutdated, []finding.Edit{replace(2, 2, "", "x")}},
		"overlap":               {ErrOverlap, []finding.Edit{replace(1, 1, "ab", "x"), replace(1, 2, "bc", "y")}},
		"two new texts":         {ErrOverlap, []finding.Edit{replace(1, 1, "a", "x"), replace(1, 1, "a", "y")}},
		"insertion in old text": {ErrOverlap, []finding.Edit{replace(1, 1, "abc", ""), replace(1, 2, "", "y")}},
	} {
		if _, err := Apply([]byte("abc\né\n"), c.edits); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestApplyLeavesDamagedUTF16Alone(t *testing.T) {
	if _, err := Apply([]byte("\xfe\xff\xd8\x3d\x00\n"), []finding.Edit{appendLines("b")}); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestApplyEditsTheDecodedText(t *testing.T) {
	texts := rapid.StringOf(rapid.RuneFrom([]rune("ab é\n")))
	testrepo.Property(t, 100, func(t *rapid.T) {
		parts := []string{"##" + texts.Draw(t, "head"), texts.Draw(t, "old"), texts.Draw(t, "tail") + "\n"}
		text, end := texts.Draw(t, "new"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		mark := []byte(rapid.SampledFrom([]string{"", textfile.BOM, "\xff\xfe", "\xfe\xff"}).Draw(t, "mark"))
		save := func(source string) []byte {
			saved, _ := encodingOf(mark).NewEncoder().String(strings.ReplaceAll(source, "\n", end))
			return []byte(string(mark) + saved)
		}
		source := strings.Join(parts, "")
		line, column := textfile.New(source).Position(len(parts[0]))
		got, err := Apply(save(source), []finding.Edit{replace(line, column, parts[1], text)})
		if want := save(parts[0] + text + parts[2]); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// FuzzApply replaces a line of any bytes with itself, which must change none of them.
func FuzzApply(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00\n\x00b", "\ufeffa\xe9\r", "a\r\r\n\n", "\xfe\xff\xd8\x3d\x00\n"} {
		f.Add([]byte(seed), 1)
	}
	f.Fuzz(func(t *testing.T, raw []byte, line int) {
		text := textfile.Decode(raw)
		if line < 1 || line > text.LineCount() {
			return
		}
		if got, err := Apply(raw, []finding.Edit{replace(line, 1, text.Line(line), text.Line(line))}); !errors.Is(err, ErrDamaged) && (err != nil || !bytes.Equal(got, raw)) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
