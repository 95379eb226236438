package claim

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// deepestDrawing is how many levels of a directory tree are read.
const deepestDrawing = 32

const outlineMarks vocab.Words = " → -> => ← <- — – - # // "

// drawnLine is one line of a directory tree.
type drawnLine struct {
	// indent counts the characters before the name.
	indent, start, end int
	name               string
	branched           bool
	// isEntry is false if more than a remark follows the name.
	isEntry bool
	// isOutlined marks a path that an arrow or a dash explains, as in "apps/web → the site".
	isOutlined bool
}

// drawing reads the block as a directory tree, drawn with branches or by indentation, and reports whether it is one.
func (s *scanner) drawing() bool {
	var lines, above []drawnLine
	for _, span := range s.block.Spans {
		if line := s.drawnLine(span); line.name != "" {
			lines = append(lines, line)
		}
	}
	if !isDrawing(lines) {
		return false
	}
	for i, line := range lines {
		for len(above) > 0 && above[len(above)-1].indent >= line.indent {
			above = above[:len(above)-1]
		}
		if len(above) == deepestDrawing {
			continue
		}
		hasChildren := i+1 < len(lines) && lines[i+1].indent > line.indent
		isPath := hasChildren || strings.Contains(line.name, "/") || vocab.LooksLikeFile(line.name)
		if under, known := folderOf(above); known && isPath {
			s.pieces = append(s.pieces, Piece{Form: Entry, Start: line.start, End: line.start + len(line.name), Block: s.block, Under: under})
		}
		s.add(Remark, line.start+len(line.name), line.end)
		above = append(above, line)
	}
	return true
}

// isDrawing asks that a third of the lines name a file or folder if there are branches, and three quarters if there are none.
func isDrawing(lines []drawnLine) bool {
	named, hasBranches, hasFolders := 0, false, false
	for _, line := range lines {
		isFolder := strings.HasSuffix(line.name, "/") || line.isOutlined
		if line.isEntry && (isFolder || vocab.LooksLikeFile(line.name)) {
			named++
		}
		hasBranches, hasFolders = hasBranches || line.branched, hasFolders || isFolder
	}
	if hasBranches {
		return named > 0 && named*3 >= len(lines)
	}
	return hasFolders && named*4 >= len(lines)*3
}

// folderOf joins the entries above a line. What is drawn under a file, a placeholder or a place outside the repository is not known.
func folderOf(above []drawnLine) (folder string, known bool) {
	for _, parent := range above {
		folder = path.Join(folder, parent.name)
	}
	hasPlaceholder := strings.ContainsAny(folder, "<>{}[]*$~:") || strings.Contains(folder, "...")
	// The top line may be a repository with a name like "next.js".
	isFile := len(above) > 1 && vocab.LooksLikeFile(folder)
	return strings.Trim(path.Clean("/"+folder), "/"), !hasPlaceholder && !isFile
}

func isBranchRune(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsSymbol(r) && !strings.ContainsRune("<~$", r) || r == '-' || r == '\\' || r == '\ufe0f'
}

// drawnLine finds the name on a line, which is "" for a blank line or a comment.
func (s *scanner) drawnLine(span markdown.Span) drawnLine {
	text := s.source[span.Start:span.End]
	rest := strings.TrimLeftFunc(text, isBranchRune)
	if rest == "" || rest[0] == '#' || strings.HasPrefix(rest, "//") {
		return drawnLine{}
	}
	lead := text[:len(text)-len(rest)]
	name, remark := rest, ""
	if i := strings.IndexFunc(rest, unicode.IsSpace); i >= 0 {
		// A long name may have pushed its remark right up against it.
		i = len(strings.TrimSuffix(rest[:i], "#"))
		name, remark = rest[:i], rest[i:]
	}
	line := drawnLine{
		indent: utf8.RuneCountInString(lead), start: span.End - len(rest), end: span.End, name: strings.TrimRight(name, ",:"),
		branched: strings.ContainsAny(lead, "├└┣┗") || strings.Contains(lead, "--"),
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(remark))
	isSetApart := remark == "" || strings.HasPrefix(remark, "  ") || !unicode.IsLetter(first) && !strings.HasPrefix(remark, " --")
	line.isEntry = line.branched || isSetApart
	mark, _, _ := strings.Cut(strings.TrimSpace(remark), " ")
	isPath := strings.Contains(strings.TrimLeft(name, "/"), "/") && name[0] != '/' && !strings.Contains(name, ":")
	line.isOutlined = isPath && outlineMarks.Has(mark) && !startsCommand(name)
	return line
}
