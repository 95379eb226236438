package claim

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

const (
	shellLanguages vocab.Words = " sh bash shell zsh fish console terminal shell-session shellscript sh-session powershell pwsh ps1 cmd bat "
	plainLanguages vocab.Words = " text txt plain plaintext tree none ascii "

	// longestCommand is far beyond what people type, and keeps the parser's depth bounded.
	longestCommand = 4000
)

func (s *scanner) codeBlock() {
	language := s.block.Lang
	isShell, isPlain := shellLanguages.Has(language), language == "" || plainLanguages.Has(language)
	switch {
	case !isShell && !isPlain:
		s.add(Code, s.block.Start, s.block.End)
	case !s.drawing():
		s.commands(isShell)
	}
}

// startsCommand reports whether a text that starts with this word is a command line.
func startsCommand(first string) bool {
	name, _, hasValue := strings.Cut(first, "=")
	setsVariable := hasValue && name == strings.ToUpper(name)
	isScript := strings.HasPrefix(first, "./") || strings.HasPrefix(first, "bin/") || strings.Contains(first, "/") && strings.HasSuffix(first, ".sh")
	return toolchain.IsProgram(strings.TrimPrefix(first, "(")) || setsVariable || isScript
}

// commands reads a code block line by line, since few blocks are valid shell as a whole.
func (s *scanner) commands(isShell bool) {
	lines, onlyPaths := s.block.Spans, s.isListOfPaths()
	var heredocEnd, fallbackEnd string
	s.shell.Reset()
	for i := 0; i < len(lines); i++ {
		start := lines[i].Start
		for i+1 < len(lines) && continues(s.source[lines[i].Start:lines[i].End]) {
			i++
		}
		end := lines[i].End
		text := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(s.source[start:end], " \t"), "$ "), " ")
		first, _, _ := strings.Cut(text, " ")
		switch start = end - len(text); {
		case heredocEnd != "":
			if strings.TrimSpace(text) == heredocEnd {
				heredocEnd = ""
			}
			continue
		case text == "":
		case fallbackEnd != "":
			if s.add(Code, start, end); strings.HasPrefix(text, fallbackEnd) {
				fallbackEnd = ""
			}
		case text[0] != '#' && (isShell || startsCommand(first)):
			s.command(start, end)
			fallbackEnd = fallbackMark(text)
		case first == text && onlyPaths:
			s.add(ListedPath, start, end)
		default:
			s.add(Listing, start, end)
		}
		heredocEnd = heredocMark(text)
	}
}

// continues reports whether a command goes on in the next line.
func continues(line string) bool {
	line = strings.TrimRight(line, " \t\r")
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, " ||") || strings.HasSuffix(line, " &&")
}

// fallbackMark returns what closes the group that a line opens after `||`, or "".
func fallbackMark(line string) string {
	switch line = strings.TrimSpace(line); {
	case strings.HasSuffix(line, "|| {"):
		return "}"
	case strings.HasSuffix(line, "|| ("):
		return ")"
	}
	return ""
}

// heredocMark returns the word that ends the here-document which a line opens, or "".
func heredocMark(line string) string {
	_, rest, opens := strings.Cut(line, "<<")
	if !opens || strings.HasPrefix(rest, "<") {
		return ""
	}
	mark, _, _ := strings.Cut(strings.TrimLeft(rest, "- '\""), " ")
	return strings.TrimRight(mark, `'"`)
}

// isListOfPaths reports whether the block holds a few paths and nothing else.
func (s *scanner) isListOfPaths() bool {
	const most = 40
	return len(s.block.Spans) <= most && !slices.ContainsFunc(s.block.Spans, func(line markdown.Span) bool {
		text := strings.TrimSpace(s.source[line.Start:line.End])
		return strings.Contains(text, " ") || text != "" && !strings.Contains(text, "/")
	})
}

func (s *scanner) command(start, end int) {
	text, uses := s.source[start:end], &toolchain.Uses{}
	if len(text) <= longestCommand && mayUseSomething(text) {
		calls, isShell := s.shell.Read(text, start)
		if !isShell {
			s.add(Code, start, end)
			return
		}
		for _, call := range calls {
			// What has a fallback, or runs only after a test, is not said to exist.
			if call.When == shell.Always {
				uses.Read(call, s.block.IsCode() && !shellLanguages.Has(s.block.Lang))
			}
		}
	}
	s.pieces = append(s.pieces, Piece{Form: Command, Start: start, End: end, Block: s.block, Uses: uses})
}

// mayUseSomething spares the parser the lines that name neither a path nor a task.
func mayUseSomething(text string) bool {
	if strings.ContainsAny(text, "./") {
		return true
	}
	for field := range strings.FieldsSeq(text) {
		if field = strings.TrimPrefix(field, "("); toolchain.Named(field) != nil || field == "cd" || field == "export" || field == "-m" {
			return true
		}
	}
	return false
}
