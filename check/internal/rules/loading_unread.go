package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/textfile"
)

var unreadableFile = &Rule{
	ID: "unreadable-file", Kind: finding.Loading, Severity: finding.High,
	Summary: "An instruction file is saved as UTF-16, holds NUL bytes, or is not a regular file.",
	Explanation: "Claude Code reads every file as UTF-8, so UTF-16, which Windows PowerShell writes by default, reaches Claude as garbage. " +
		"A FIFO or socket under the name of an instruction file gives it nothing. A byte-order mark, CRLF and stray Latin-1 bytes stay quiet.",
	Example: `-- CLAUDE.md (quoted) --
"\xff\xfeU\x00s\x00e\x00 \x00U\x00T\x00C\x00"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		switch doc.Flaw {
		case load.Garbled:
			message := "this file holds NUL bytes, so it is UTF-16 or not text, and reaches Claude as garbage"
			if textfile.IsUTF16(doc.Raw) {
				message = "this file is saved as UTF-16, which reaches Claude as garbage"
			}
			p.Report(doc, finding.Finding{Subject: "encoding", Message: message, Suggestion: "save it as UTF-8"})
		case load.NotRegular:
			p.Report(doc, finding.Finding{Subject: "kind", Message: "this is not a regular file, so nothing loads", Suggestion: "put a text file in its place"})
		}
	}),
}

var oversizedFile = &Rule{
	ID: "oversized-file", Kind: finding.Loading, Severity: finding.High,
	Summary:     "An instruction file is larger than 4 MiB.",
	Explanation: "Claude Code loads a file of up to 4,194,304 bytes whole. With one byte more it skips the file, and claudevet does not read it either.",
	Example: `-- CLAUDE.md (quoted) --
200000 * "Store every timestamp in UTC.\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Flaw != load.TooLarge {
			return
		}
		f := finding.Finding{Subject: "size", Message: "this file is larger than 4 MiB, so Claude Code skips it", Suggestion: "cut it down to what Claude needs"}
		if doc.Type.IsOnlyOpened() {
			f.Severity, f.Message = finding.Low, "this file is larger than 4 MiB, too large for Claude to read whole, and was not checked"
		}
		p.Report(doc, f)
	}),
}

var beyondLimits = &Rule{
	ID: "beyond-limits", Kind: finding.Loading, Severity: finding.Med,
	Summary: "An instruction file is past one of claudevet's limits, so part of it was not checked.",
	Explanation: "The limits lie far above what people write, and keep a generated or hostile file from stalling the check: " +
		"100,000 lines, lists or quotes 100 deep, 200,000 marks of emphasis, links and code, 5,000 `@` references, " +
		"64 KiB or 1,000 lines of frontmatter, 200 patterns in `paths`, and in a JSON file 1,000 commands and exclusions, 32 KiB in a command and 8 groups of braces in an exclusion. " +
		"Split the file, or list it under `exclude`.",
	Example: `-- CLAUDE.md (quoted) --
101 * "> "
"Store every timestamp in UTC.\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		limit := doc.Limit
		if file := doc.Setup(); file != nil && limit == "" {
			limit = file.Limit
		}
		if limit != "" {
			p.Report(doc, finding.Finding{Subject: "limit", Message: "this file was not fully checked: " + limit, Suggestion: "split it, or list it under `exclude`"})
		}
	}),
}
