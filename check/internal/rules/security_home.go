package rules

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
)

var homePath = &Rule{
	ID: "home-path", Kind: finding.Security, Severity: finding.Med,
	Summary: "A shared file names a path in one person's home folder.",
	Explanation: "`/Users/NAME/…`, `/home/NAME/…` and `C:\\Users\\NAME\\…` exist on one machine, so Claude follows them nowhere on any other, and they publish an account name. " +
		"Placeholders such as `/Users/you`, examples, sample output, paths on servers and in containers, and files that git ignores stay quiet. " +
		"All of one home's paths in a file cost once, and are low in a skill, command, subagent or memory.\n\n" +
		"Write the path relative to the repository or to `~`, or move the line to CLAUDE.local.md.",
	Example: "-- CLAUDE.md --\nThe fixtures are in /Users/mkowal/work/lantern/fixtures.\n",
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.Settings || doc.Type == load.Imported && len(doc.Markdown.Blocks) == 0 {
			return
		}
		for start, end := range homeFolders(doc.Text.Source) {
			if !p.isShared(doc) {
				break
			}
			if isExampleOrRemote(doc, start) {
				continue
			}
			home := doc.Text.Source[start:end]
			f := finding.Finding{
				Ref: home, Message: fmt.Sprintf("`%s` exists on one person's machine only", home),
				Suggestion: "write the path relative to the repository or to `~`",
			}
			if !doc.IsStanding() {
				f.Severity = finding.Low
			}
			p.ReportAt(doc, start, end, f)
		}
	}),
}

// isExampleOrRemote judges by its surroundings whether the path at an offset is sample output, or lies on another machine.
func isExampleOrRemote(doc *load.Document, offset int) bool {
	const reach = 200
	line, column := doc.Text.Position(offset)
	text := doc.Text.Line(line)
	around := text[max(column-reach, 0):min(column+reach, len(text))]
	if b := doc.Markdown.BlockAt(offset); b != nil {
		isScript := slices.Contains([]string{"sh", "bash", "zsh", "shell", "powershell"}, b.Lang) || strings.HasPrefix(strings.TrimSpace(text), "cd ")
		if b.IsCode() && !isScript {
			return true
		}
		for _, above := range []*markdown.Block{b.Lead, b.Heading} {
			around += " " + display.Clip(doc.Markdown.Of(above), reach)
		}
	}
	return slices.ContainsFunc(strings.Fields(prose.Key(around)), func(word string) bool { return strings.Contains(exampleOrRemoteWords, " "+word+" ") })
}

const exampleOrRemoteWords = " e.g example examples like such sample returns shows prints output bad wrong avoid never hardcode hardcoded ❌ " +
	"prod production staging server vps vm ssh scp rsync remote container docker deploy deployment "

// impersonalAccounts are placeholders, stock names in examples, and the accounts of servers, containers and CI.
const impersonalAccounts = " admin administrator agent alice all app appuser azureuser bob bun circleci claude coder codespace debian default demo deploy deployer dev developer " +
	"docker ec2-user example foo git gitpod guest jane janedoe jdoe jenkins joe john johndoe jovyan linuxbrew me myname myself myuser myusername name node nonroot opc pi " +
	"postgres project public root runner runneradmin sandbox shared site someone test tester testuser travis ubuntu user user1 username vagrant vscode worker www x xx xxx you "

// homeFolders yields the bounds of each personal home folder that starts a path.
func homeFolders(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for _, parent := range []string{"/Users/", "/home/", `:\Users\`, `:\\Users\\`} {
			for at := 0; ; {
				i := strings.Index(text[at:], parent)
				if i < 0 {
					break
				}
				start := at + i
				at = start + len(parent)
				end := len(text) - len(strings.TrimLeft(text[at:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"))
				if parent[0] == ':' && start > 0 {
					start--
				} else if start > 1 && text[start-1] == ':' {
					start -= len("C:")
				}
				opensPath := start == 0 || strings.IndexByte(" \t\n`\"'(=[*@", text[start-1]) >= 0 || strings.HasSuffix(text[:start], "file://")
				goesOn := end < len(text) && text[end] == parent[len(parent)-1]
				if opensPath && goesOn && isPersonalAccount(strings.ToLower(text[at:end])) && !yield(start, end) {
					return
				}
			}
		}
	}
}

func isPersonalAccount(name string) bool {
	return name != "" && name[0] != '.' && !strings.HasPrefix(name, "your") && !strings.HasSuffix(name, "user") && !strings.HasSuffix(name, "name") &&
		!strings.Contains(impersonalAccounts, " "+name+" ")
}
