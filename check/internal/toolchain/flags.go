package toolchain

import (
	"cmp"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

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
