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
	Explanation: "Claude Code skips an import without a word if punctuation touches it, its name is quoted or misspelt, its path starts at the root instead of the importing file, " +
		"it stands in an HTML block, it names a folder, a glob or a skipped extension such as `.mdx`, or it is the fifth hop of a chain. The message says which.\n\n" +
		"It is low for a folder, glob or source file in mid-sentence, which may be only a pointer, and for a file that loads on demand anyway. " +
		"A file that loads at launch, an ignored file in a sentence, addresses, handles, scoped packages and `@~/` stay quiet. An import of nothing is `stale-import`.",
	Example: `-- .claude/CLAUDE.md --
@docs/style.md
-- docs/style.md --
Wrap each error with the name of the failed operation.
`,
	Check: eachFile(checkBrokenImports),
}

func checkBrokenImports(p *Pass, doc *load.Document) {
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
