package toolchain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Uses is what a command line needs from the repository.
type Uses struct {
	Files []File
	Tasks []Task
	// Scripts are those of the files that are run with flags.
	Scripts []Script
	// Modules are Python's, as in `python -m`. Installs are commands that write a package manager's lockfile.
	Modules, Installs []Task
}

// File is an argument that may be a path.
type File struct {
	shell.Word
	// Dir is the folder that the command runs in.
	Dir  string
	Role FileRole
}

// FileRole is what a command does with a file.
type FileRole uint8

// The roles.
const (
	Given FileRole = iota
	Run
	Written
)

// Script is a file that is run, and what it is given.
type Script struct {
	File
	Args []shell.Word
}

// Task is a name that a tool is given, and that a manifest must define: a script, target, package or feature.
type Task struct {
	Tool *Tool
	List *List
	// Start is where the program's name stands.
	Start int
	// tail is the length of what follows the name in its argument.
	tail int
	// Name is as written, and Key as manifests list it.
	Name shell.Word
	Key  string

	// Dir is the folder that the command runs in. DirByFlag says that a flag of this very command names it.
	Dir       string
	DirByFlag bool
	// Workspace is the package that a filter picks. AnyWorkspace says that the command may run in others than the nearest.
	Workspace    string
	AnyWorkspace bool
	// OrNearest is set where the filter may be an argument for the nearest manifest's task.
	OrNearest bool
	// RootMark is set where the task is that of a workspace's root. It names the file that marks such a folder.
	RootMark string

	// UnknownFlag is a flag that may change what the command runs.
	UnknownFlag string
	// Altered is set where a variable or a wrapper's flag was given, which may do the same.
	Altered bool
	// MayBeProgram is set where the tool also runs an installed program, or a command of its own, of that name.
	MayBeProgram bool
	// MayBeArgument is set where the word is a name only if a manifest has listed it.
	MayBeArgument bool
	// AfterRun is set where a `run` stands before the name, which then cannot be taken for one of the tool's own commands.
	AfterRun bool
}

// End is the offset after the argument that holds the name.
func (t *Task) End() int { return t.Name.End() + t.tail }

// Line is a tool's view of one call while it reads it.
type Line struct {
	// Task holds what the flags have said so far.
	Task
	Args []shell.Word
	// MayBeSentence is set in a block of no language, where "make sure that ..." is no command.
	MayBeSentence bool

	// known are the tool's flags, or those of the subcommand that is being read.
	known    *Flags
	settings []setting
	uses     *Uses
}

// Read adds what one call uses.
func (u *Uses) Read(call shell.Call, mayBeSentence bool) {
	line := Line{Task: Task{Dir: call.Dir, Altered: call.Altered}, MayBeSentence: mayBeSentence, uses: u}
	line.run(call.Args)
}

// run reads a call that starts with its program.
func (l *Line) run(args []shell.Word) {
	args, altered := shell.Unwrap(args)
	if len(args) == 0 {
		return
	}
	program, tool := args[0], tools[args[0].Text]
	task := Task{Tool: tool, Start: program.Start, Dir: l.Dir, UnknownFlag: l.UnknownFlag, Altered: l.Altered || altered}
	inner := &Line{Task: task, Args: args[1:], MayBeSentence: l.MayBeSentence, uses: l.uses}
	if tool == nil {
		inner.readProgram(program)
		return
	}
	if strings.Contains(program.Text, "/") {
		inner.file(program, Run)
	}
	inner.known = &tool.Flags
	tool.Read(inner)
}

// task records that the line runs one of the tool's tasks.
func (l *Line) task(name shell.Word) { l.names(l.Tool.Tasks, name) }

// names records that the line needs some names of a list.
func (l *Line) names(list *List, names ...shell.Word) {
	for _, name := range names {
		l.nameAs(list, name, name.Text)
	}
}

// nameAs records a name that manifests spell in another way.
func (l *Line) nameAs(list *List, name shell.Word, key string) {
	// Double underscores mark a placeholder in a template.
	if task, ok := l.taskFor(name); ok && !strings.Contains(key, "__") {
		task.List, task.Key = list, key
		l.uses.Tasks = append(l.uses.Tasks, task)
	}
}

func (l *Line) record(list *[]Task, name shell.Word) {
	if task, ok := l.taskFor(name); ok {
		*list = append(*list, task)
	}
}

func (l *Line) taskFor(name shell.Word) (Task, bool) {
	task := l.Task
	task.Name = name
	if i, _ := slices.BinarySearchFunc(l.Args, name.End(), func(arg shell.Word, end int) int { return arg.End() - end }); i < len(l.Args) {
		task.tail = l.Args[i].End() - name.End()
	}
	return task, l.Dir != shell.Elsewhere && name.IsLiteral() && !strings.ContainsAny(name.Text, " \"'\\?")
}

// unfiltered returns the line without its filters, to record the packages that they name.
func (l *Line) unfiltered() *Line {
	plain := *l
	plain.Task = Task{Tool: l.Tool, Start: l.Start, Dir: l.Dir, UnknownFlag: l.UnknownFlag, Altered: l.Altered, MayBeArgument: l.OrNearest}
	return &plain
}

// script records a file that is run, and its arguments.
func (l *Line) script(file shell.Word, args []shell.Word) {
	l.file(file, Run)
	l.files(args, Given)
	if l.Dir != shell.Elsewhere && slices.ContainsFunc(args, shell.Word.IsFlag) {
		l.uses.Scripts = append(l.uses.Scripts, Script{File{Word: file, Dir: l.Dir, Role: Run}, args})
	}
}

func (l *Line) file(arg shell.Word, role FileRole) {
	if name, _, isSetting := strings.Cut(arg.Text, "="); isSetting {
		arg = arg.From(len(name) + 1)
	}
	l.uses.Files = append(l.uses.Files, File{Word: arg, Dir: l.Dir, Role: role})
}

const outputFlags vocab.Words = " -o -O --out --output --out-dir --outdir --output-dir --outfile --out-file --output-file --dest --log --report "

// files records arguments in a role, apart from those that a flag marks as output.
func (l *Line) files(args []shell.Word, role FileRole) {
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

// Flags are a tool's flags, by what they mean for the task. Any other flag leaves the command unchecked, unless its list is Partial.
// So those are left out on purpose with which the tool reads another manifest, runs no task, or does not mind a missing one.
type Flags struct {
	// Plain flags take no value, unless it is joined with "=".
	Plain vocab.Words
	// Valued flags take one. Counted flags take one if it is a number, as in `make -j 4`.
	Valued, Counted vocab.Words
	// Folder flags take the folder to run in, and Workspace flags the package.
	Folder, Workspace vocab.Words
	// AnyWorkspace flags run the task in other packages than the nearest.
	AnyWorkspace vocab.Words
}

func (f *Flags) takesValue(flag string) bool {
	return f.Valued.Has(flag) || f.Folder.Has(flag) || f.Workspace.Has(flag)
}

func (f *Flags) has(flag string) bool {
	return f.Plain.Has(flag) || f.takesValue(flag) || f.Counted.Has(flag) || f.AnyWorkspace.Has(flag)
}

// setting is a flag as a line gives it. Its value is empty if it has none.
type setting struct {
	flag  string
	value shell.Word
}

// flags applies the leading flags, and returns the rest.
func (l *Line) flags(args []shell.Word) []shell.Word {
	for len(args) > 0 && args[0].IsFlag() && args[0].Text != "--" {
		given, rest := l.splitFlag(args[0]), args[1:]
		if last := &given[len(given)-1]; last.value.Text == "" && len(rest) > 0 && l.isValueOf(last.flag, rest[0]) {
			last.value, rest = rest[0], rest[1:]
		}
		for _, s := range given {
			l.apply(s)
		}
		args = rest
	}
	return args
}

// splitFlag reads "--name=value", "-Cfolder", or several short flags in one word.
func (l *Line) splitFlag(word shell.Word) []setting {
	name, _, joined := strings.Cut(word.Text, "=")
	whole := []setting{{flag: name}}
	if joined {
		whole[0].value = word.From(len(name) + 1).Unquoted()
	}
	if l.known.has(name) || strings.HasPrefix(name, "--") || len(name) < 2 {
		return whole
	}
	var short []setting
	for i := 1; i < len(word.Text); i++ {
		switch flag := "-" + word.Text[i:i+1]; {
		case l.known.takesValue(flag) || l.known.Counted.Has(flag):
			return append(short, setting{flag, word.From(i + 1).Unquoted()})
		case l.known.has(flag):
			short = append(short, setting{flag: flag})
		default:
			return whole
		}
	}
	return short
}

func (l *Line) isValueOf(flag string, next shell.Word) bool {
	if l.known.Counted.Has(flag) {
		// A variable or a capital stands for a number too.
		return next.Text != "" && !next.IsFlag() && !vocab.IsLower(next.Text[0])
	}
	return l.known.takesValue(flag)
}

func (l *Line) apply(s setting) {
	l.settings = append(l.settings, s)
	switch {
	case !l.known.has(s.flag):
		l.UnknownFlag = cmp.Or(l.UnknownFlag, s.flag)
	case l.known.Folder.Has(s.flag):
		l.Dir, l.DirByFlag = shell.Within(l.Dir, s.value.Text), true
	case l.known.Workspace.Has(s.flag):
		l.AnyWorkspace, l.Workspace = l.AnyWorkspace || l.Workspace != "", s.value.Text
	case l.known.AnyWorkspace.Has(s.flag):
		l.AnyWorkspace = true
	}
}

// valuesOf returns what the line has given to some flags so far, with an empty word for a flag without a value.
func (l *Line) valuesOf(flags vocab.Words) []shell.Word {
	var values []shell.Word
	for _, s := range l.settings {
		if flags.Has(s.flag) {
			values = append(values, s.value)
		}
	}
	return values
}

// itemsOf is valuesOf for flags that take lists, such as `--features a,b`.
func (l *Line) itemsOf(flags vocab.Words) []shell.Word {
	var items []shell.Word
	for _, value := range l.valuesOf(flags) {
		items = append(items, value.Split(", ")...)
	}
	return items
}

// operands applies the flags wherever they stand before a "--", and returns the words that are neither flags nor variables.
func (l *Line) operands(args []shell.Word) []shell.Word {
	var operands []shell.Word
	for args = l.flags(before(args, "--")); len(args) > 0; args = l.flags(args[1:]) {
		if strings.Contains(args[0].Text, "=") {
			l.Altered = true
		} else {
			operands = append(operands, args[0])
		}
	}
	return operands
}

// command applies the leading flags, and returns the word after them and the rest. The word is empty if there is none.
func (l *Line) command(args []shell.Word) (shell.Word, []shell.Word) {
	if args = l.flags(args); len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return shell.Word{}, nil
	}
	return args[0], args[1:]
}
