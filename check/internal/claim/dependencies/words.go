package dependencies

import (
	"iter"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

func isNameByte(b byte) bool {
	return vocab.IsWordByte(b) || b == '-' || b == '.' || b == '/' || b == '@'
}

// tokens yields the offset and text of each word, path or package name, without a version after "@" or a full stop.
func tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isNameByte(text[end]) {
				end++
			}
			token := text[start:end]
			if at := strings.LastIndexByte(token, '@'); at > 0 {
				token = token[:at]
			}
			if token = strings.TrimRight(token, ".-"); token != "" && !yield(start, token) {
				return
			}
			start = end
		}
	}
}

// mostWords is the length of a long name: "Spring Boot Starter Web".
const mostWords = 4

// adjectiveEndings make an adjective of a name, as in "Redis-backed".
const adjectiveEndings vocab.Words = " based powered backed generated managed driven validated "

// spellings returns what may be a name at the start of a text whose first token is given, the longest first.
func spellings(text, token string, isImport bool) []string {
	if vocab.IsUpper(token[0]) && !strings.Contains(token, "/") {
		if stem, ending, _ := strings.Cut(token, "-"); adjectiveEndings.Has(ending) {
			return []string{stem}
		}
		return capitalisedRuns(text, token)
	}
	found := []string{token}
	// A package's own files are named below it.
	first, _, _ := strings.Cut(token, "/")
	if isImport || token[0] == '@' || strings.Contains(first, ".") {
		for cut := strings.LastIndexByte(token, '/'); cut > 0 && token[:cut] != "" && (cut > len(first) || isImport); cut = strings.LastIndexByte(token[:cut], '/') {
			found = append(found, token[:cut])
		}
	}
	if module, _, isDotted := strings.Cut(token, "."); isImport && isDotted {
		found = append(found, module)
	}
	return found
}

// capitalisedRuns returns "React Hook Form", "React Hook" and "React".
func capitalisedRuns(text, first string) []string {
	runs := []string{first}
	for end := len(first); len(runs) < mostWords && end+1 < len(text) && text[end] == ' ' && vocab.IsUpper(text[end+1]); {
		for end++; end < len(text) && vocab.IsWordByte(text[end]); {
			end++
		}
		runs = append([]string{text[:end]}, runs...)
	}
	return runs
}

// isListOfNames is true for "Jest/Vitest", and false for a path.
func isListOfNames(token string) bool {
	if !strings.Contains(token, "/") {
		return false
	}
	for part := range strings.SplitSeq(token, "/") {
		if part == "" || !vocab.IsUpper(part[0]) || vocab.LooksLikeFile(part) && !strings.HasSuffix(part, ".js") {
			return false
		}
	}
	return true
}

// isOrdinary reports whether a name is made of nothing but everyday words.
func isOrdinary(name string) bool {
	for _, word := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '-' || r == '_' }) {
		// Two or three letters are often an abbreviation of something else.
		if !vocab.IsOrdinary(word) && len(word) > 2 {
			return false
		}
	}
	return true
}

const importWords vocab.Words = " import from use using require extern include "

// isImportLine reports whether a line of code brings in a package.
func isImportLine(line string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(line, " \t@#"), " ")
	return importWords.Has(first) || strings.Contains(line, "require(") || strings.Contains(line, "import(") || strings.Contains(line, "} from ")
}

// importedPart returns the offsets of the package in an import line: what is quoted, or else the word after the keyword.
func importedPart(line string) (start, end int) {
	if start = strings.IndexAny(line, `"'`) + 1; start == 0 {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		start = indent + strings.IndexByte(line[indent:], ' ') + 1
	}
	for end = start; end < len(line) && isNameByte(line[end]); {
		end++
	}
	return start, end
}

// pointsOnward reports whether a text goes on with an arrow, as "Jest → Vitest" does.
func pointsOnward(after string) bool {
	after = strings.TrimLeft(after, "`* ")
	return strings.HasPrefix(after, "→") || strings.HasPrefix(after, "->")
}
