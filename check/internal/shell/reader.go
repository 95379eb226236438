// Package shell reads command lines, wherever they are written, as the calls that they make. It runs nothing.
package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// Call is one run of a program.
type Call struct {
	// Args start with the program, after any wrapper such as `sudo` or `npx`.
	Args []Word
	// Dir is where the last `cd` went: "" at the top, and Elsewhere if that cannot be known.
	Dir  string
	When When
	// AfterTest is set once the line has tested for something, which may be this very program.
	AfterTest bool
	// Altered is set where the call, or the script before it, sets a variable or gives a flag to a wrapper.
	Altered bool
}

// When says how surely a call is made and must succeed.
type When uint8

// The degrees, surest first.
const (
	Always When = iota
	// WithFallback stands before `||`.
	WithFallback
	// Perhaps stands after `||` or a test, or in an `if`.
	Perhaps
)

// Reader reads the lines of one script. Its zero value starts at the top folder.
type Reader struct {
	Dir string

	parser *syntax.Parser
	line   string
	offset int
	tested bool
	calls  []Call
	// exported outlasts its line, as Dir does.
	exported bool
}

// Reset starts another script.
func (r *Reader) Reset() { r.Dir, r.exported = "", false }

// Read returns the calls of one line that stands at an offset, and whether it is valid shell.
func (r *Reader) Read(line string, offset int) ([]Call, bool) {
	if r.parser == nil {
		r.parser = syntax.NewParser()
	}
	file, err := r.parser.Parse(strings.NewReader(withoutPlaceholders(line)), "")
	if err != nil {
		return nil, false
	}
	r.line, r.offset, r.tested, r.calls = line, offset, false, nil
	r.walk(file, Always)
	return r.calls, true
}

func (r *Reader) walk(top syntax.Node, when When) {
	syntax.Walk(top, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Subshell:
			outer := r.Dir
			for _, statement := range n.Stmts {
				r.walk(statement, when)
			}
			r.Dir = outer
			return false
		case *syntax.BinaryCmd:
			left, right := r.sidesOf(n)
			r.walk(n.X, max(when, left))
			r.walk(n.Y, max(when, right))
			return false
		case *syntax.IfClause:
			if r.tested = true; when != Perhaps {
				r.walk(n, Perhaps)
				return false
			}
		case *syntax.TestClause:
			r.tested = true
		case *syntax.DeclClause:
			r.exported = true
		case *syntax.CallExpr:
			r.add(n, when)
		}
		return true
	})
}

func (r *Reader) sidesOf(n *syntax.BinaryCmd) (left, right When) {
	first := r.line[n.X.Pos().Offset():]
	startsWithTest := strings.HasPrefix(first, "[") || strings.HasPrefix(first, "test ")
	switch {
	case n.Op == syntax.OrStmt:
		return WithFallback, Perhaps
	case n.Op == syntax.AndStmt && startsWithTest:
		return Perhaps, Perhaps
	}
	return Always, Always
}

const testPrograms vocab.Words = " [ test command which "

func (r *Reader) add(parsed *syntax.CallExpr, when When) {
	args := make([]Word, len(parsed.Args))
	for i, arg := range parsed.Args {
		args[i] = newWord(arg, r.line, r.offset)
	}
	r.tested = r.tested || len(args) > 0 && testPrograms.Has(args[0].Text)
	args, altered := Unwrap(args)
	call := Call{Args: args, Dir: r.Dir, When: when, AfterTest: r.tested, Altered: altered || r.exported || len(parsed.Assigns) > 0}
	if len(call.Args) == 0 {
		return
	}
	switch program := call.Args[0].Text; {
	case program == "cd" || program == "pushd":
		if when == Perhaps || !r.changeFolder(&call) {
			return
		}
	case program == "git" && len(call.Args) > 1 && call.Args[1].Text == "clone":
		r.Dir = Elsewhere
	}
	r.calls = append(r.calls, call)
}

// Wrappers run the rest of the line.
const Wrappers vocab.Words = " sudo time env exec command nohup npx bunx pnpx uvx xvfb-run "

// Unwrap drops the wrappers, their flags and the variables that stand before a program. It reports whether it dropped a flag or a variable.
func Unwrap(args []Word) (rest []Word, altered bool) {
	for len(args) > 0 && (Wrappers.Has(args[0].Text) || isSetting(args[0])) {
		args, altered = args[1:], altered || isSetting(args[0])
	}
	return args, altered
}

func isSetting(arg Word) bool { return arg.IsFlag() || strings.Contains(arg.Text, "=") }

var placeholder = lazy.Regexp(`<[^ <(>][^>]*>`)

// withoutPlaceholders overwrites each "<name>", which a shell takes for redirections, with a word of the same length.
func withoutPlaceholders(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(name string) string { return strings.Repeat("_", len(name)) })
}

// Elsewhere is the folder of a call after a `cd` that cannot be followed.
const Elsewhere = "\x00"

// ProjectDir is the variable in which Claude Code gives the project's folder.
const ProjectDir = "CLAUDE_PROJECT_DIR"

// Within returns the folder that a command reaches from dir.
func Within(dir, folder string) string {
	if dir == Elsewhere || !isLiteral(folder) || strings.ContainsAny(folder[:1], "/~") {
		return Elsewhere
	}
	if dir = path.Join(dir, folder); dir == "." {
		return ""
	}
	return dir
}

// changeFolder follows a `cd`, and reports whether its argument is a folder of the repository.
func (r *Reader) changeFolder(call *Call) bool {
	if len(call.Args) != 2 {
		r.Dir = Elsewhere
		return false
	}
	target := call.Args[1]
	below, fromProject := target.Below(ProjectDir)
	switch {
	case fromProject && below == "", target.Text == "-", strings.Contains(target.Text, "--show-toplevel"):
		r.Dir = ""
	case fromProject:
		r.Dir = Within("", below)
	case !target.IsLiteral() || strings.ContainsAny(target.Text[:1], "/~-"):
		r.Dir = Elsewhere
	case r.Dir != Elsewhere:
		// Blocks list alternatives that each start from the top, so only `..` builds on the last `cd`.
		if !strings.HasPrefix(target.Text, "..") {
			call.Dir = ""
		}
		r.Dir = Within(call.Dir, target.Text)
		return true
	}
	return false
}
