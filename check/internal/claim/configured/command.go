package configured

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// The kinds of path in a command.
var (
	Hooks   = newKind("hook", inCommands(setup.HookCommand, setup.StatusLine))
	Servers = newKind("mcp-server", inCommands(setup.ServerCommand))
	Skills  = newKind("skill-command", inSkill)
)

var inSkill = claim.Once(inCommands(setup.SkillCommand))

// AbortsSkill reports whether a stretch of a page holds a path that Skills judges, so that no other kind need report it.
func AbortsSkill(on *claim.Page, start, end int) bool {
	return slices.ContainsFunc(inSkill(on), func(r *reference) bool { return r.need != possible && r.Start < end && start < r.End })
}

// argument is a path that a configured command names.
type argument struct {
	*reference
	call shell.Call
	file toolchain.File
}

// isProgram reports whether the system runs the file itself, rather than an interpreter.
func (a *argument) isProgram() bool {
	return a.file.Role == toolchain.Run && a.file.Start == a.call.Args[0].Start
}

func inCommands(roles ...setup.Role) func(*claim.Page) []*reference {
	return func(on *claim.Page) (found []*reference) {
		for _, command := range on.Doc.Commands() {
			if !slices.Contains(roles, command.Role) {
				continue
			}
			for _, a := range argumentsOf(on.Doc, command) {
				if a.call.When != shell.Perhaps && !a.call.AfterTest && a.weigh(command) {
					found = append(found, a.reference)
				}
			}
		}
		return found
	}
}

// readers fail if a file that they are given is missing.
const readers vocab.Words = " cat head tail ls wc "

// weigh says how much the command needs the path, and reports whether that makes a claim.
func (a *argument) weigh(command setup.Command) bool {
	a.lead, a.advice = "this command runs", "correct the path, or remove the hook"
	if a.file.Role != toolchain.Run {
		a.lead, a.need, a.Tentative = "this command is given", possible, true
	}
	switch command.Role {
	case setup.StatusLine:
		a.advice = "correct the path, or remove `statusLine`"
	case setup.ServerCommand:
		a.lead, a.advice = strings.Replace(a.lead, "command", "server", 1), "correct the path, or remove the server"
		if command.HasCwd {
			a.advice = "Claude Code ignores `cwd`, so write the path from the project's folder"
		}
	case setup.SkillCommand:
		if a.need == possible && readers.Has(a.call.Args[0].Text) {
			a.lead, a.need, a.Tentative = "this command reads", likely, false
		}
		a.lead = "this skill is aborted when it is used: " + strings.Replace(a.lead, "this", "its", 1)
		a.advice = "correct the path, or if this is an example, put a character other than a space before the `!`"
		if a.need == required {
			a.group = "aborted" // the first to fail ends the skill, so further ones cost nothing
		}
		return decidesStatus(command, a.call)
	}
	return true
}

// decidesStatus reports whether a command line fails if one of its calls does.
func decidesStatus(command setup.Command, call shell.Call) bool {
	before, after := command.Value[:call.Args[0].Start], command.Value[call.Args[0].Start:]
	return call.When == shell.Always && !strings.ContainsAny(after, "|;\n") && !strings.HasSuffix(after, "&") && !strings.Contains(before, "$(")
}

// callsOf returns the calls of a command. A word's Start is its offset in the line, or without a shell its number times MaxCommand.
func callsOf(command setup.Command) []shell.Call {
	if !command.Direct {
		calls, _ := new(shell.Reader).Read(command.Value, 0)
		return calls
	}
	var words []shell.Word
	for i, literal := range append([]setup.Literal{command.Literal}, command.Args...) {
		words = append(words, shell.Literal(strings.Replace(literal.Value, ":-.}", "}", 1), i*setup.MaxCommand))
	}
	if words, _ = shell.Unwrap(words); len(words) == 0 {
		return nil
	}
	return []shell.Call{{Args: words}}
}

// holderOf returns the string of the source that a word of a command stands in.
func holderOf(command setup.Command, word shell.Word) setup.Literal {
	if number := min(word.Start/setup.MaxCommand, len(command.Args)); command.Direct && number > 0 {
		return command.Args[number-1]
	}
	return command.Literal
}

// namedFiles returns every word of a command that may be a file.
func namedFiles(command setup.Command) (found []*argument) {
	for _, call := range callsOf(command) {
		var uses toolchain.Uses
		uses.Read(call, false)
		for _, file := range uses.Files {
			found = append(found, &argument{call: call, file: file})
		}
	}
	return found
}

// argumentsOf returns the paths of a command that lead into the repository.
func argumentsOf(doc *load.Document, command setup.Command) (found []*argument) {
	for _, a := range namedFiles(command) {
		base, p, fromProject := a.start(doc, command)
		if a.file.Role != toolchain.Written && isPlainPath(p) && a.looksLikePath(command, p) {
			a.reference = newReference(doc.Text.Source, holderOf(command, a.file.Word), base, path.Clean(p))
			a.fromProject, found = fromProject, append(found, a)
		}
	}
	return found
}

// start splits an argument into a folder of the repository and a path from there, which is "" if it starts anywhere else.
func (a *argument) start(doc *load.Document, command setup.Command) (base, p string, fromProject bool) {
	if tree.IsAbs(doc.Path) || doc.User {
		return "", "", false
	}
	if below, ok := a.file.Below(PluginRoot); ok && doc.InPlugin {
		return tree.Join(doc.Home, command.Plugin), below, false
	}
	if below, ok := a.file.Below("CLAUDE_SKILL_DIR"); ok && doc.Bundle != "" && command.Role == setup.SkillCommand {
		return doc.Bundle, below, false
	}
	// What is shipped runs in other projects. The servers of a plugin at the root are this project's too.
	if doc.Shipped && doc.Path != ".mcp.json" {
		return "", "", false
	}
	if below, rooted := a.file.Below(shell.ProjectDir); rooted || a.file.Dir == "" {
		return doc.Home, below, true
	}
	return "", "", false
}

func isPlainPath(p string) bool {
	return p != "" && !strings.ContainsAny(p[:1], "/~-@") && !strings.ContainsAny(p, "$*?:\\%=<>{}[]\n")
}

// packageRunners take a package by a name that looks like a path.
var packageRunners = []string{"npx", "bunx", "pnpx", "uvx"}

func (a *argument) looksLikePath(command setup.Command, p string) bool {
	hasVariable := p != a.file.Value
	switch {
	case path.Clean(p) == ".":
		return false
	case a.isProgram():
		return hasVariable || strings.HasPrefix(p, ".") || !usesPackageRunner(command)
	case a.file.Role == toolchain.Run:
		return path.Ext(p) != "" // a script's name, or a module, has none
	}
	return hasVariable || strings.Contains(p, "/") || vocab.LooksLikeFile(p)
}

func usesPackageRunner(command setup.Command) bool {
	return slices.ContainsFunc(strings.Fields(command.Value), func(word string) bool { return slices.Contains(packageRunners, word) })
}

// Program is a file of the repository that a configured command runs without an interpreter.
type Program struct {
	// Path is the file's real path. Start and End bound its name in the source.
	Path       string
	Start, End int
	Role       setup.Role
}

// Programs returns the files that a document's commands need to be executable.
func Programs(t *tree.Tree, doc *load.Document) (programs []Program) {
	commands := doc.Commands()
	if slices.ContainsFunc(commands, func(c setup.Command) bool { return strings.Contains(c.Value, "chmod ") }) {
		return nil
	}
	for _, command := range commands {
		arguments := argumentsOf(doc, command)
		for _, a := range arguments {
			hasInterpreterToo := slices.ContainsFunc(arguments, func(b *argument) bool { return b.Ref == a.Ref && b.file.Role == toolchain.Run && !b.isProgram() })
			if resolved, kind := a.find(t); kind == tree.File && a.isProgram() && !hasInterpreterToo && !usesPackageRunner(command) {
				programs = append(programs, Program{resolved, a.Start, a.End, command.Role})
			}
		}
	}
	return programs
}

// Tasks returns the scripts and targets that a document's hooks are sure to run, placed in its source.
func Tasks(doc *load.Document) (tasks []toolchain.Task) {
	for _, command := range doc.Commands() {
		if command.Direct || command.Role == setup.SkillCommand {
			continue // the latter is a code span like any other
		}
		var uses toolchain.Uses
		for _, call := range callsOf(command) {
			if call.When == shell.Always && !call.AfterTest {
				uses.Read(call, false)
			}
		}
		for _, task := range uses.Tasks {
			// Escapes before it move a task in the source.
			if at := strings.Index(doc.Text.Source[command.Start:command.End], command.Value[task.Start:task.Name.End()]); at >= 0 {
				shift := command.Start + at - task.Start
				task.Start, task.Name.Start = task.Start+shift, task.Name.Start+shift
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}
