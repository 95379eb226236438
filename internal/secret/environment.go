package secret

import "strings"

// environmentValues finds the values under `env` and `headers` in a JSON file or in frontmatter.
// Tokens are kept there, in any shape. It reads broken JSON too, since that is what findings quote.
func environmentValues(text string) []Match {
	if !containsAny(text, "env", "headers") {
		return nil
	}
	if front, ok := strings.CutPrefix(text, "---\n"); ok {
		front, _, _ = strings.Cut(front, "\n---")
		return environmentInYAML(front, len("---\n"))
	}
	if startsAsJSON(text) {
		return environmentInJSON(text)
	}
	return nil
}

// startsAsJSON looks past what gets pasted above an object: a comment, a fence, a conflict marker.
func startsAsJSON(text string) bool {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "{"), strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"), strings.HasPrefix(line, "[{"):
			return true
		case strings.HasPrefix(line, `"`):
			return strings.Contains(line, `":`)
		case line != "" && !strings.ContainsAny(line[:1], "#`<") && line != "[":
			return false
		}
	}
	return false
}

func isEnvironmentKey(key string) bool {
	key = strings.Trim(key, `"'“”`)
	return key == "env" || key == "headers"
}

func environmentInJSON(text string) (matches []Match) {
	// depth counts the brackets that are open inside such a value, and isNext is set between its key and itself.
	depth, isNext := 0, false
	for i := 0; i < len(text); {
		end := tokenEnd(text, i)
		switch c := text[i]; {
		case c == '{' || c == '[':
			if depth > 0 || isNext {
				depth, isNext = depth+1, false
			}
		case c == '}' || c == ']':
			depth, isNext = max(depth-1, 0), false
		case strings.IndexByte(jsonPunctuation, c) >= 0:
		case strings.HasPrefix(strings.TrimLeft(text[end:], " \t"), ":") && (depth == 0 || c == '"'):
			isNext = depth == 0 && isEnvironmentKey(text[i:end])
		case depth > 0 || isNext:
			inside := strings.TrimLeft(text[i:end], `"`)
			matches, isNext = append(matches, Match{Start: end - len(inside), End: end - len(inside) + len(strings.TrimSuffix(inside, `"`))}), false
		}
		i = end
	}
	return matches
}

const jsonPunctuation = "{}[],: \t\r\n"

// tokenEnd returns the end of the string, word or mark at start. A string that is not closed ends with its line.
func tokenEnd(text string, start int) int {
	if text[start] != '"' {
		if length := strings.IndexAny(text[start:], jsonPunctuation); length >= 0 {
			return start + max(length, 1)
		}
		return len(text)
	}
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}

// environmentInYAML reads frontmatter that starts at an offset of its file.
func environmentInYAML(front string, offset int) (matches []Match) {
	const outside = -1
	keyIndent := outside
	for line := range strings.Lines(front) {
		content := strings.TrimLeft(line, " \t-")
		indent, end := len(line)-len(content), offset+len(strings.TrimRight(line, "\r\n"))
		key, value, isPair := strings.Cut(content, ":")
		switch {
		case strings.TrimSpace(line) == "":
		case keyIndent != outside && indent > keyIndent && !isPair:
			matches = append(matches, Match{Start: offset + indent, End: end})
		case keyIndent != outside && indent > keyIndent:
			matches = append(matches, Match{Start: offset + len(line) - len(strings.TrimLeft(value, " ")), End: end})
		case isPair && isEnvironmentKey(key):
			keyIndent = indent
			matches = append(matches, Match{Start: offset + len(line) - len(strings.TrimLeft(value, " ")), End: end})
		default:
			keyIndent = outside
		}
		offset += len(line)
	}
	return matches
}
