package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Uses is what a command line needs from the repository.
type Uses struct {
	Files []File
	Tasks []Task
	// Modules are Python's, as in `python -m`. Installs are commands that write a package manager's lockfile.
	Modules, Installs []Task
}

// File is an argument that may be a path.
type File struct {
	shell.Word
	// Dir is the folder that the command runs in.
	Dir  string
	Role Role
}

// Role is what a command does with a file.
type Role uint8

// The roles.
const (
	Given Role = iota
	Run
	Written
)

// Task is something that a tool is told to run: a script, target, recipe or package.
type Task struct {
	Tool *Tool
	// Start is where the program's name stands.
	Start int
	Name  shell.Word
	// Dir is the folder that the command runs in.
	Dir string
	// Workspace is the package that a filter picks. AnyWorkspace says that the command may run in others than the nearest.
	Workspace    string
	AnyWorkspace bool
	// MayBeProgram is set where the tool also runs an installed program of that name.
	MayBeProgram bool
	// AfterRun is set where a `run` stands before the name, which then cannot be taken for one of the tool's own commands.
	AfterRun bool
}

// Line is a tool's view of one call while it reads it.
type Line struct {
	// Task holds what the flags have said so far.
	Task
	Args []shell.Word
	// MayBeSentence is set in a block of no language, where "make sure that ..." is no command.
	MayBeSentence bool

	uses *Uses
}

// Read adds what one call uses.
func (u *Uses) Read(call shell.Call, mayBeSentence bool) {
	line := Line{Task: Task{Dir: call.Dir}, MayBeSentence: mayBeSentence, uses: u}
	line.run(call.Args)
}

// run reads a call that starts with its program.
func (l *Line) run(args []shell.Word) {
	if args = shell.Unwrap(args); len(args) == 0 {
		return
	}
	inner := &Line{Task: Task{Tool: tools[args[0].Text], Start: args[0].Start, Dir: l.Dir}, Args: args[1:], MayBeSentence: l.MayBeSentence, uses: l.uses}
	if inner.Tool != nil {
		inner.Tool.Read(inner)
	} else {
		inner.readProgram(args[0])
	}
}

// task records that the line runs a task.
func (l *Line) task(name shell.Word) {
	// Double underscores mark a placeholder in a template.
	if !strings.Contains(name.Text, "__") {
		l.record(&l.uses.Tasks, name)
	}
}

func (l *Line) record(list *[]Task, name shell.Word) {
	if l.Dir != shell.Elsewhere && name.IsLiteral() && !strings.Contains(name.Text, " ") {
		task := l.Task
		task.Name = name
		*list = append(*list, task)
	}
}

func (l *Line) file(arg shell.Word, role Role) {
	if name, _, isSetting := strings.Cut(arg.Text, "="); isSetting {
		arg = arg.From(len(name) + 1)
	}
	l.uses.Files = append(l.uses.Files, File{Word: arg, Dir: l.Dir, Role: role})
}

const outputFlags vocab.Words = " -o -O --out --output --out-dir --outdir --output-dir --outfile --out-file --output-file --dest --log --report "

// files records arguments in a role, apart from those that a flag marks as output.
func (l *Line) files(args []shell.Word, role Role) {
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg.Text, "=")
		if outputFlags.Has(flag) || i > 0 && outputFlags.Has(args[i-1].Text) {
			l.file(arg, Written)
		} else {
			l.file(arg, role)
		}
	}
}

// before returns the arguments up to a word, or all of them.
func before(args []shell.Word, text string) []shell.Word {
	if i := slices.IndexFunc(args, func(w shell.Word) bool { return w.Text == text }); i >= 0 {
		return args[:i]
	}
	return args
}
