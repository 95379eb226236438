package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Flags are a tool's flags, by what they mean for the task that follows.
type Flags struct {
	// Valued flags take a value that does not matter here.
	Valued vocab.Words
	// Folder flags take the folder to run in, and Workspace flags the package.
	Folder, Workspace vocab.Words
	// AnyWorkspace flags run the task in other packages than the nearest.
	AnyWorkspace vocab.Words
	// With an Opaque flag the tool reads a manifest that we do not look for, runs no task, or does not mind a missing one.
	Opaque vocab.Words
}

// flags applies the leading flags, and returns the rest. It fails on a flag that leaves the command unknowable.
func (l *Line) flags(args []shell.Word) ([]shell.Word, bool) {
	known := &l.Tool.Flags
	for len(args) > 0 && args[0].IsFlag() {
		flag, value, joined := strings.Cut(args[0].Text, "=")
		takesValue := known.Workspace.Has(flag) || known.Folder.Has(flag) || known.Valued.Has(flag)
		if args = args[1:]; takesValue && !joined && len(args) > 0 {
			value, args = args[0].Text, args[1:]
		}
		switch {
		case known.Opaque.Has(flag):
			return nil, false
		case known.Folder.Has(flag):
			l.Dir = shell.Within(l.Dir, value)
		case known.Workspace.Has(flag):
			l.AnyWorkspace, l.Workspace = l.Workspace != "", value
		case known.AnyWorkspace.Has(flag):
			l.AnyWorkspace = true
		}
	}
	return args, true
}

// operands returns the words that are neither flags nor settings, or just the first of them.
func (l *Line) operands(args []shell.Word, onlyFirst bool) []shell.Word {
	var operands []shell.Word
	for len(args) > 0 && (!onlyFirst || len(operands) == 0) {
		var ok bool
		if args, ok = l.flags(args); !ok {
			return nil
		}
		if len(args) == 0 {
			break
		}
		if !strings.Contains(args[0].Text, "=") {
			operands = append(operands, args[0])
		}
		args = args[1:]
	}
	return operands
}

// firstOperandIsTask reads the line of a tool whose later words may be the task's arguments.
func firstOperandIsTask(l *Line) {
	for _, name := range l.operands(l.Args, true) {
		l.task(name)
	}
}
