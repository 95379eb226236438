package configured

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Examples is a !`command` that only shows the syntax, and runs all the same.
var Examples = &claim.Kind[*claim.Spot]{
	Name: "skill-command", Extract: examplesOn,
	Sought: func(claim.Mention[*claim.Spot]) string { return "a command that a shell can run" },
	Resolve: func(m claim.Mention[*claim.Spot]) claim.Resolution {
		message := fmt.Sprintf("this skill is aborted when it is used: Claude Code runs `%s`, even in a code block, and a shell cannot", m.Claim.Subject)
		return claim.Missing(claim.Unlisted.Fault(message, "write a real command, or if this is an example, put a character other than a space before the `!`"))
	},
}

// standIns are what people write for any command. `command` itself is missing, since it is one and succeeds.
const standIns vocab.Words = " cmd ... … your-command your_command some-command shell-command bash-command my-command command-here "

func examplesOn(on *claim.Page) (found []*claim.Spot) {
	for _, command := range on.Doc.Commands() {
		if line := strings.TrimSpace(command.Value); command.Role == setup.SkillCommand && cannotRun(line) {
			first, _, _ := strings.Cut(line, "\n")
			found = append(found, &claim.Spot{Start: command.Start, End: command.End, Subject: first})
		}
	}
	return found
}

func cannotRun(line string) bool {
	// The reader overlooks a placeholder such as <file>. At the end of a line it is a redirection to nowhere.
	endsInPlaceholder := strings.HasSuffix(line, ">") && !strings.Contains(line, "#")
	_, isShell := new(shell.Reader).Read(line, 0)
	// Arguments are filled in before a shell sees the line.
	return standIns.Has(line) || endsInPlaceholder || !isShell && !strings.Contains(line, "${")
}
