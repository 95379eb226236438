package textfile

import "testing"

func TestDecodeGoesByTheByteOrderMarkAlone(t *testing.T) {
	for raw, want := range map[string]string{
		"": "", "a": "a", "é\nb": "é\nb", "\ufeffé\r\nb": "é\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00": "é\nb", "\xfe\xff\x00\xe9": "é",
		"\xe9\r\nb": "\xe9\nb", "\ufeff\xe9": "\xe9", "a\x00b\x00": "a\x00b\x00",
	} {
		if got := Decode([]byte(raw)).Source; got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a\r\n\xe9\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text := Decode(raw)
		for offset := range len(text.Source) {
			if line, column := text.Position(offset); text.LineStart(line)+column-1 != offset {
				t.Fatalf("offset %d is not at %d:%d", offset, line, column)
			}
		}
	})
}
