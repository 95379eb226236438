package shell

import (
	"path"
	"strings"
)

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
