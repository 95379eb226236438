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
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
)

var credential = &Rule{
	ID: "credential", Kind: finding.Security, Severity: finding.High,
	Summary: "An instruction or memory file holds what looks like a working credential.",
	Explanation: "The file is sent to the model and kept in transcripts, and anyone who can read the repository can read it. Tokens with an issuer's prefix, private keys, " +
		"passwords in URLs of remote hosts, and random values given to names such as `API_KEY` count. Placeholders, vendors' published examples, test keys and " +
		"keys that are public by design stay quiet, as does a settings file that git does not hold. No output shows the value.\n\n" +
		"Revoke the credential, since history keeps it, and name an environment variable instead. Dismissing a sample covers that value only.",
	// The example is in two parts so that scanners pass over this file.
	Example: `-- CLAUDE.md (quoted) --
"Reach the staging database at postgres://lantern:"
"Zq7wK2mV9xR4tB6n@db.lantern.io/app\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.Settings && !p.isShared(doc) {
			return
		}
		for _, c := range secret.Credentials(doc.Text.Source, p.sourceAtBase(doc)) {
			p.ReportAt(doc, c.Start, c.End, finding.Finding{
				Ref: c.Sort, Subject: c.Label,
				Message: "this looks like " + c.Kind, Suggestion: "revoke it, and name an environment variable instead",
			})
		}
	}),
}

// sourceAtBase returns the text that a file had before the change, and "" without one.
func (p *Pass) sourceAtBase(doc *load.Document) string {
	if p.Base == nil {
		return ""
	}
	if old := load.Find(p.Base.Documents, doc.Path); old != nil {
		return old.Text.Source
	}
	return ""
}

// isShared reports whether a file is, or is about to be, in everyone's checkout.
func (p *Pass) isShared(doc *load.Document) bool {
	if tree.IsAbs(doc.Path) || doc.User {
		return false
	}
	personal := doc.Type == load.LocalMD || strings.HasSuffix(doc.Path, ".local.json") || strings.Contains(doc.Path, "/agent-memory-local/")
	return p.Tree.Tracked(doc.Path) || !personal && !p.Tree.Ignored(doc.Path, false)
}

var secretImport = &Rule{
	ID: "secret-import", Kind: finding.Security, Severity: finding.High,
	Summary: "An `@` import sends a file of credentials to the model.",
	Explanation: "Claude Code imports `.env`, `.git/config` and the like as it does any other file, so their values go into every request and transcript. " +
		"The import is reported whether or not the file exists, since a CI checkout lacks what a laptop has. " +
		"Samples such as `.env.example`, and names that Claude Code does not import, stay quiet.",
	Example: `-- CLAUDE.md --
The settings are in @.env
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		for _, imp := range doc.Imports {
			if !doc.IsStanding() || !imp.Exposes() {
				continue
			}
			written := doc.Text.Source[imp.Start:imp.End]
			p.ReportAt(doc, imp.Start, imp.End, finding.Finding{
				Ref: written, Message: fmt.Sprintf("`%s` sends that file's credentials to the model in every session", written),
				Suggestion: "drop the `@`, and list the names of the settings without their values",
				Edits:      []finding.Edit{replace(doc, imp.Start, imp.End, written[1:])},
				SureFix:    true,
			})
		}
	}),
}

var committedLocalFile = &Rule{
	ID: "committed-local-file", Kind: finding.Security, Severity: finding.Med,
	Summary: "A CLAUDE.local.md is committed.",
	Explanation: "The file is for one person's preferences, sandbox addresses and test data. Once git holds it, it loads for everyone and nobody can keep their own.\n\n" +
		"Run `git rm --cached` on it and add it to `.gitignore`. Move what the team needs to CLAUDE.md.",
	Example: "-- CLAUDE.local.md --\nMy sandbox runs on port 4010.\n",
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.LocalMD && doc.Flaw == load.NoFlaw && doc.FoundAt() == doc.Path && p.Tree.Tracked(doc.Path) {
			p.Report(doc, finding.Finding{
				Message:    "this personal file is committed, so it loads for everyone",
				Suggestion: fmt.Sprintf("run `git rm --cached %s`, and add it to `.gitignore`", doc.Path),
			})
		}
	}),
}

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
	return slices.ContainsFunc(strings.Fields(prose.Key(around)), exampleOrRemoteWords.Has)
}

const exampleOrRemoteWords vocab.Words = " e.g example examples like such sample returns shows prints output bad wrong avoid never hardcode hardcoded ❌ " +
	"prod production staging server vps vm ssh scp rsync remote container docker deploy deployment "

// impersonalAccounts are placeholders, stock names in examples, and the accounts of servers, containers and CI.
const impersonalAccounts vocab.Words = " admin administrator agent alice all app appuser azureuser bob bun circleci claude coder codespace debian default demo deploy deployer dev developer " +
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
	return name != "" && name[0] != '.' && !strings.HasPrefix(name, "your") && !vocab.EndsWith(name, "user", "name") && !impersonalAccounts.Has(name)
}
