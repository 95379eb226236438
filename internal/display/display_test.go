package display

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\n":       "plain\ttext\n",
		"\x1b[31mred\r":       "<U+001B>[31mred<U+000D>",
		"a\u202eb\u200bc":     "a<U+202E>b<U+200B>c",
		"tag\U000e0041":       "tag<U+E0041>",
		"c1\u009b del\x7f":    "c1<U+009B> del<U+007F>",
		"stray \xff":          "stray <U+FFFD>",
		"a\u200db":            "a<U+200D>b",
		"👩\u200d💻 ⚠\ufe0f":    "👩\u200d💻 ⚠\ufe0f",
		"1\ufe0f\u20e3":       "1\ufe0f\u20e3",
		"#\ufe0f\u20e3":       "#\ufe0f\u20e3",
		"می\u200cروم":         "می\u200cروم",
		"😀\ufe0f\ufe0f\ufe01": "😀\ufe0f<U+FE0F><U+FE01>",
	} {
		if got := Visible(text); got != want {
			t.Errorf("Visible(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWindow(t *testing.T) {
	long := strings.Repeat("a", 50) + "REF" + strings.Repeat("b", 50)
	for _, c := range []struct {
		line              string
		column, endColumn int
		want              string
	}{
		{"  see REF here ", 7, 10, "see |REF| here"},
		{"\tREF\tx", 2, 5, "|REF|    x"},
		{"  whole line", 0, 0, "||whole line"},
		{long, 51, 54, "…aaaaaaa|REF|bbbbbbbb…"},
		{long, 1, 104, "|aaaaaaaaaaaaaa…|"},
		{strings.Repeat("日", 20) + "REF", 61, 64, "…日日日日日日日日|REF|"},
		{"REF" + strings.Repeat("👩\u200d💻", 20), 1, 4, "|REF|" + strings.Repeat("👩\u200d💻", 8) + "…"},
		{"short", 40, 50, "short||"},
	} {
		before, span, after := Window(c.line, c.column, c.endColumn, 20)
		if got := before + "|" + span + "|" + after; got != c.want {
			t.Errorf("Window(%q, %d, %d) = %q, want %q", c.line, c.column, c.endColumn, got, c.want)
		}
	}
}

func FuzzWindow(f *testing.F) {
	f.Add("see `src/é.ts`\tnow\x1b", 6, 11)
	f.Add(strings.Repeat("日本", 40), 50, -3)
	f.Fuzz(func(t *testing.T, line string, column, endColumn int) {
		const cells = 40
		before, span, after := Window(line, column, endColumn, cells)
		if shown := before + span + after; Width(shown) > cells || !utf8.ValidString(shown) || strings.ContainsAny(shown, "\x1b\t\r\n") {
			t.Errorf("Window(%q, %d, %d) = %q", line, column, endColumn, shown)
		}
	})
}

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Number(999), "999"}, {Number(1234567), "1,234,567"}, {Number(-123), "-123"}, {Number(-1234), "-1,234"},
		{Count(0, "file"), "0 files"}, {Count(1, "file"), "1 file"}, {Count(1000, "file"), "1,000 files"},
		{Clip("héllo", 5), "héllo"}, {Clip("héllo", 2), "hé…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMessageColoursCodeOnlyOnATerminal(t *testing.T) {
	const message = "write `a\x1bb`, not ` ` or `c"
	if got, want := For(new(bytes.Buffer)).Message(message), "write `a<U+001B>b`, not ` ` or `c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := (Terminal{Color: true}).Message(message), "write \x1b[36m`a<U+001B>b`\x1b[0m, not ` ` or `c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
