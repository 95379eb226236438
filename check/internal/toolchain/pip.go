package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
)

var _ = register(&Tool{Name: "pip", Read: func(l *Line) {
	l.files(l.Args, Given)
	l.pipInstall(l.Args)
}}, "pip3")

// pipInstall reads the extras of the project itself, as in `pip install -e ".[dev]"`. No flag changes what that means.
func (l *Line) pipInstall(args []shell.Word) {
	if len(args) == 0 || args[0].Text != "install" {
		return
	}
	for _, arg := range args[1:] {
		if word := arg.From(strings.IndexByte(arg.Text, '[') + 1); strings.HasPrefix(arg.Value, ".[") {
			l.pythonNames(pythonExtras, word.Before("]").Split(", "))
		}
	}
}
