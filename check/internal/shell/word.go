package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is one argument.
type Word struct {
	// Text is the word as written, without the quotes around all of it, and Start is its offset.
	Text  string
	Start int
	// Value is the word without any quotes. A variable stands in it as "${NAME}", and any other expansion as "$".
	Value string
}

// Literal makes the word that a program gets without a shell.
func Literal(text string, start int) Word { return Word{Text: text, Start: start, Value: text} }

// End is the offset after Text.
func (w Word) End() int { return w.Start + len(w.Text) }

// From returns the rest of the word from an offset in its text.
func (w Word) From(offset int) Word { return Literal(w.Text[offset:], w.Start+offset) }

// IsFlag reports whether the word starts with a dash.
func (w Word) IsFlag() bool { return strings.HasPrefix(w.Text, "-") }

// IsLiteral reports whether the word is free of variables, patterns and placeholders.
func (w Word) IsLiteral() bool { return isLiteral(w.Text) }

func isLiteral(text string) bool {
	return text != "" && !strings.ContainsAny(text, "$<>{}[]*`…|") && !strings.Contains(text, "...")
}

// Below returns the path that follows a variable at the start of the word, and whether the word starts so.
func (w Word) Below(variable string) (string, bool) {
	rest, found := strings.CutPrefix(w.Value, "${"+variable+"}")
	if !found || rest != "" && rest[0] != '/' {
		return w.Value, false
	}
	return strings.TrimPrefix(rest, "/"), true
}

func newWord(parsed *syntax.Word, line string, offset int) Word {
	start, end := int(parsed.Pos().Offset()), min(int(parsed.End().Offset()), len(line))
	w := Literal(line[start:end], offset+start)
	if !strings.ContainsAny(w.Text, "\"'$`") {
		return w
	}
	if n := len(w.Text); n >= 2 && (w.Text[0] == '"' || w.Text[0] == '\'') && w.Text[n-1] == w.Text[0] {
		w.Text, w.Start = w.Text[1:n-1], w.Start+1
	}
	w.Value = valueOf(parsed.Parts)
	return w
}

func valueOf(parts []syntax.WordPart) string {
	var value strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(part.Value)
		case *syntax.SglQuoted:
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			value.WriteString(valueOf(part.Parts))
		case *syntax.ParamExp:
			if value.WriteByte('$'); part.Param != nil {
				value.WriteString("{" + part.Param.Value + "}")
			}
		default:
			value.WriteByte('$')
		}
	}
	return value.String()
}

// Before returns the word up to a separator, or all of it.
func (w Word) Before(separator string) Word {
	text, _, _ := strings.Cut(w.Text, separator)
	return Literal(text, w.Start)
}

// Trim returns the word without some characters at its ends.
func (w Word) Trim(characters string) Word {
	text := strings.TrimLeft(w.Text, characters)
	return Literal(strings.TrimRight(text, characters), w.End()-len(text))
}

// Unquoted returns a flag's value without the quotes around it.
func (w Word) Unquoted() Word { return w.Trim(`"'`) }

// Split returns the items of a list that any of some characters separate. A word with a variable or placeholder has none.
func (w Word) Split(separators string) []Word {
	if !w.IsLiteral() {
		return nil
	}
	var items []Word
	for w = w.Trim(separators); w.Text != ""; {
		length := strings.IndexAny(w.Text+separators, separators)
		items = append(items, Literal(w.Text[:length], w.Start))
		w = w.From(length).Trim(separators)
	}
	return items
}

// PlainSpaces turns no-break spaces into as many plain ones as they have bytes, so that offsets hold. Whoever reads a command sees a space.
func PlainSpaces(text string) string {
	for _, space := range []string{"\u00a0", "\u2007", "\u2009", "\u202f", "\u3000"} {
		text = strings.ReplaceAll(text, space, "   "[:len(space)])
	}
	return text
}
