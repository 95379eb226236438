package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/secret"
)

var brokenImport = &Rule{
	ID: "broken-import", Kind: finding.Loading, Severity: finding.High,
	Summary: "An `@` import names something that exists, but Claude Code does not load it.",
	Explanation: "Claude Code skips such an import without a word. It happens when\n\n" +
		"- a bracket, quote or colon stands directly before the `@`;\n" +
		"- punctuation follows a name that does not end in `.md`, and so becomes part of it;\n" +
		"- the name is quoted, has spaces, backslashes or other capitals, or starts with a character that is not ASCII;\n" +
		"- the path is relative to the repository instead of the importing file;\n" +
		"- the import stands in an HTML or XML block;\n" +
		"- the file has an extension that is skipped, such as `.mdx`, `.mdc` or `.jsonc`;\n" +
		"- it names a folder or a glob, or is the fifth hop of a chain.\n\n" +
		"A folder, a glob or a source file that is named in the middle of a sentence is low, since it may be meant only as a pointer; " +
		"so is a file that loads on demand anyway. A file that loads at launch anyway, an ignored file that a sentence names, e-mail addresses, handles, decorators, scoped packages and `@~/` stay quiet. An import of nothing is `stale-import`.",
	Example: `-- .claude/CLAUDE.md --
@docs/style.md
-- docs/style.md --
Wrap each error with the name of the failed operation.
`,
	Check: checkBrokenImports,
}

func checkBrokenImports(p *Pass) {
	for _, doc := range p.Documents {
		for _, imp := range doc.Imports {
			if imp.Fault == load.ImportSound || !doc.IsStanding() || doc.Shipped || secret.IsFile(imp.Meant) {
				continue
			}
			meant := p.At(imp.Meant)
			if meant != nil && meant.Loads == load.AtLaunch {
				continue
			}
			// Even the advice to import a private file would send it to the model.
			if !imp.Alone && !p.Tree.Tracked(imp.Meant) && p.Tree.Ignored(imp.Meant, false) {
				continue
			}
			written := doc.Text.Source[imp.Start:imp.End]
			f := finding.Finding{
				Ref: written, Message: fmt.Sprintf("`%s` does not load `%s`: %s", written, imp.Meant, imp.Problem()),
				Suggestion: importAdvice(imp),
			}
			if written[1:] == imp.Meant || imp.Fault == load.ImportFolder || imp.Fault == load.ImportGlob {
				f.Message = fmt.Sprintf("`%s` does not load: %s", written, imp.Problem())
			}
			if imp.Fix != "" {
				// A sentence may name a file in order to forbid it.
				f.Edits, f.SureFix = []finding.Edit{replace(doc, imp.Start, imp.End, imp.Fix)}, imp.Alone
			}
			if mayBePointer(imp) || meant != nil && meant.IsStanding() {
				// They are one habit of writing, and cost once.
				f.Severity, f.SureFix, f.Subject, f.Edits = finding.Low, false, "pointers", nil
			}
			p.ReportAt(doc, imp.Start, imp.End, f)
		}
	}
}

// mayBePointer reports whether the `@` may only mark a path, as it does in a prompt.
func mayBePointer(imp load.Import) bool {
	return !imp.Alone && !isProseName(imp.Meant) && imp.Fault != load.ImportTooDeep && (imp.Fix == "" || !isDataName(imp.Meant))
}

func isProseName(file string) bool {
	return vocab.EndsWith(strings.ToLower(file), ".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst") && !strings.Contains(file, "*")
}

func isDataName(file string) bool {
	return vocab.EndsWith(strings.ToLower(file), ".json", ".yaml", ".yml", ".toml")
}

func importAdvice(imp load.Import) string {
	const orPointer = ", or drop the `@` if Claude should only open it when needed"
	name := strings.TrimSpace(imp.Fix)
	switch before, after := strings.HasPrefix(imp.Fix, " "), strings.HasSuffix(imp.Fix, " "); {
	case before && after:
		return "write `" + name + "` with a space on each side"
	case before:
		return "write `" + name + "` with a space before it"
	case after:
		return "write `" + name + "` with a space after it"
	case name != "":
		return "write `" + name + "`"
	}
	switch imp.Fault {
	case load.ImportInHTML:
		return "put a blank line after the opening tag"
	case load.ImportExtension:
		return "import a `.md` symlink to the file" + orPointer
	case load.ImportFolder, load.ImportGlob:
		return "import each file by name" + orPointer
	case load.ImportTooDeep:
		return "import it from a file nearer to CLAUDE.md"
	}
	return "put the import in a list item, where emphasis does not cut the name short"
}
