package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

var unreadByAgent = &Rule{
	ID: "unread-by-agent", Kind: finding.Loading, Severity: finding.Med,
	Summary: "Instructions for Codex, Cursor, Copilot or Gemini CLI never reach that agent.",
	Explanation: "Each of these follows from the maker's documentation or source:\n\n" +
		"- A Cursor rule must end in `.mdc`, and a file in `.github/instructions` in `.instructions.md`.\n" +
		"- Copilot applies such a file by its `applyTo`. The finding is low unless another key stands in its place.\n" +
		"- `copilot-instructions.md` belongs in `.github`, and `GEMINI.md` does not belong in `.gemini`.\n" +
		"- Gemini CLI takes the punctuation after an import for part of the name.\n" +
		"- Codex skips the AGENTS.md beside a committed `AGENTS.override.md`. The finding is low unless that file is empty.\n\n" +
		"A file that other instructions or the editor's settings name stays quiet.",
	Example: `-- .github/instructions/errors.md --
---
applyTo: "**/*.go"
---
Wrap each error with the step that failed.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.OtherAgent && !doc.Shipped && doc.Flaw == load.NoFlaw {
			checkAgentFileName(p, doc)
			checkApplyTo(p, doc)
			checkCodexOverride(p, doc)
			checkGeminiImports(p, doc)
		}
	}),
}

func checkAgentFileName(p *Pass, doc *load.Document) {
	// Where the right file exists too, this one is its source or a leftover.
	if doc.Belongs == "" || p.Tree.Stat(doc.Belongs) != tree.Missing || isNamedElsewhere(p, doc) {
		return
	}
	f := finding.Finding{Subject: "place", Message: "this file never loads: " + doc.Why, Suggestion: "move it to `" + doc.Belongs + "`"}
	if len(doc.Aliases) == 0 {
		f.Edits = []finding.Edit{{Op: finding.Move, File: doc.Path, To: doc.Belongs}}
	}
	p.Report(doc, f)
}

func checkApplyTo(p *Pass, doc *load.Document) {
	isRule := doc.Agent == load.Copilot && strings.HasSuffix(doc.FoundAt(), ".instructions.md")
	// VS Code may choose a file by its description.
	isChosen := doc.Front.Get("applyTo").Key != "" || doc.Front.Get("description").Key != ""
	if !isRule || isChosen || doc.Front.Fault != load.FrontSound || isNamedElsewhere(p, doc) {
		return
	}
	f := finding.Finding{
		Subject: "applyTo", Severity: finding.Low, Message: "Copilot never applies this file by itself, since it has no `applyTo`",
		Suggestion: "add frontmatter with `applyTo: \"**\"`, or with the globs that it is for",
	}
	if key := cmp.Or(doc.Front.Get("globs").Key, doc.Front.Get("paths").Key); key != "" {
		f.Severity, f.Line, f.Suggestion = finding.Med, doc.Front.Get(key).Line, "write `applyTo` for `"+key+"`, with commas between the globs"
	}
	p.Report(doc, f)
}

func checkCodexOverride(p *Pass, doc *load.Document) {
	skipped := p.At(tree.Join(doc.Home, "AGENTS.md"))
	if doc.Agent != load.Codex || skipped == nil || !p.Tree.Tracked(doc.Path) || strings.Contains(doc.Text.Source, "AGENTS.md") || !hasOwnContent(skipped, linesSaidBy(doc)) {
		return
	}
	f := finding.Finding{
		Subject: "AGENTS.md", Message: "Codex reads this file instead of the `AGENTS.md` beside it, not as well",
		Suggestion: "remove it from git, or have it tell Codex to read `AGENTS.md`",
	}
	if strings.TrimSpace(doc.Text.Source) != "" {
		f.Severity = finding.Low
	}
	p.Report(doc, f)
}

func checkGeminiImports(p *Pass, doc *load.Document) {
	for _, imp := range doc.Imports {
		if written := doc.Text.Source[imp.Start:imp.End]; imp.Fault == load.ImportTrailing {
			p.ReportAt(doc, imp.Start, imp.End, finding.Finding{
				Ref: written, Message: fmt.Sprintf("%s does not import `%s`: %s", doc.Agent, imp.Meant, imp.Problem()), Suggestion: "put a space after the name",
				Edits: []finding.Edit{replace(doc, imp.Start, imp.End, written+" ")},
			})
		}
	}
}

// isNamedElsewhere reports whether an agent may come to a file by other instructions, or by a setting.
func isNamedElsewhere(p *Pass, doc *load.Document) bool {
	name := path.Base(doc.FoundAt())
	for _, settings := range []string{".vscode/settings.json", ".gemini/settings.json"} {
		// A file that cannot be read names nothing.
		if raw, _ := p.Tree.Read(tree.Join(doc.Home, settings)); strings.Contains(textfile.Source(raw), name) {
			return true
		}
	}
	return slices.ContainsFunc(p.Documents, func(other *load.Document) bool {
		return other != doc && other.IsGuide() && strings.Contains(other.Text.Source, name)
	})
}

var codexSizeLimit = &Rule{
	ID: "codex-size-limit", Kind: finding.Loading, Severity: finding.Med,
	Summary: "Codex cuts off the end of an AGENTS.md.",
	Explanation: "Codex reads one file from each folder between the root and the one that it starts in, and stops without a word after 32,768 bytes in all. " +
		"The rule applies only if the repository has a `.codex` folder or an `AGENTS.override.md`. It is low in a subfolder, since few sessions start there.\n\n" +
		"Move detail into documents that the file links to, or raise `project_doc_max_bytes` in `.codex/config.toml`.",
	Example: `-- .codex/config.toml --
project_doc_max_bytes = 32
-- AGENTS.md --
Store every timestamp in UTC.
Quote fees in cents.
`,
	Check: func(p *Pass) {
		limit := codexLimit(p)
		for _, doc := range p.Documents {
			for _, found := range append([]string{doc.Path}, doc.Aliases...) {
				if limit > 0 && !doc.Shipped && !tree.IsAbs(found) && strings.HasPrefix(path.Base(found), "AGENTS.") && codexFile(p, tree.Parent(found)) == doc {
					checkCodexCut(p, doc, tree.Parent(found), limit)
				}
			}
		}
	},
}

// codexLimit is 0 where the repository shows no sign of Codex, or its settings cannot be read.
func codexLimit(p *Pass) int {
	if p.Tree.Stat(".codex") != tree.Dir && len(p.Tree.Named(load.CodexOverride)) == 0 {
		return 0
	}
	settings := struct {
		Limit int `toml:"project_doc_max_bytes"`
	}{Limit: 32 << 10}
	raw, _ := p.Tree.Read(".codex/config.toml") // without the file, the default holds
	if toml.Unmarshal([]byte(textfile.Source(raw)), &settings) != nil {
		return 0
	}
	return settings.Limit
}

func codexFile(p *Pass, folder string) *load.Document {
	return cmp.Or(p.At(tree.Join(folder, load.CodexOverride)), p.At(tree.Join(folder, "AGENTS.md")))
}

func checkCodexCut(p *Pass, doc *load.Document, folder string, limit int) {
	f, room := finding.Finding{Subject: "size", Suggestion: "shorten it, or raise `project_doc_max_bytes` in `.codex/config.toml`"}, limit
	for above := folder; above != ""; {
		above, f.Severity = tree.Parent(above), finding.Low
		if earlier := codexFile(p, above); earlier != nil {
			room -= len(earlier.Raw)
		}
	}
	// Where no room is left at all, the file above has the finding.
	if room < 0 || len(bytes.TrimRight(doc.Raw, " \r\n")) <= room {
		return
	}
	f.Line = bytes.Count(doc.Raw[:room], []byte("\n")) + 1
	f.Message = fmt.Sprintf("Codex stops reading on this line, at its limit of %s bytes, and misses the last %s", display.Number(limit), display.Number(len(doc.Raw)-room))
	if room < limit {
		f.Message += "; the files in the folders above count too"
	}
	p.Report(doc, f)
}
