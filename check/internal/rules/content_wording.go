package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/lazy"
)

const (
	fewestShouted = 10
	// blocksPerShout is the share of a file's paragraphs and items, one in five, from which capitals no longer single anything out.
	blocksPerShout = 5
)

var heavyEmphasis = &Rule{
	ID: "heavy-emphasis", Kind: finding.Quality, Severity: finding.Low,
	Summary: "So much of a file is marked IMPORTANT, ALWAYS, NEVER, MUST or CRITICAL that nothing stands out.",
	Explanation: "Reported once per file, when at least ten paragraphs or list items, and one in five of them all, hold one of these words in capitals. " +
		"Code, tables and a file that also uses SHOULD, as specifications do, stay quiet.\n\nKeep capitals for the one or two rules that Claude has broken, and give the others a reason instead.",
	Example: `-- CLAUDE.md --
- ALWAYS store times in UTC.
- NEVER log tokens.
- You MUST wrap errors.
- IMPORTANT: sort imports.
- CRITICAL: close cursors.
- ALWAYS name constants.
- NEVER edit generated code.
- You MUST page by id.
- ALWAYS filter by tenant.
- NEVER sleep in tests.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !isInstruction(doc) || strings.Contains(doc.Text.Source, "SHOULD") {
			return
		}
		blocks := count(doc.Markdown.Blocks, func(b *markdown.Block) bool { return b.Kind == markdown.Paragraph })
		shouting := count(doc.Markdown.Blocks, func(b *markdown.Block) bool {
			return b.Kind == markdown.Paragraph && prose.ShoutedIn(doc.Markdown, b) != ""
		})
		if shouting >= fewestShouted && shouting*blocksPerShout >= blocks {
			p.Report(doc, finding.Finding{
				Message:    fmt.Sprintf("%d of %d paragraphs and items say IMPORTANT, ALWAYS, NEVER, MUST or CRITICAL, so none stands out", shouting, blocks),
				Suggestion: "keep capitals for the few rules that Claude has broken, and give the others a reason",
			})
		}
	}),
}

var vagueRule = &Rule{
	ID: "vague-rule", Kind: finding.Quality, Severity: finding.Low,
	Summary: "An instruction asks for nothing that Claude would not try anyway.",
	Explanation: "\"Write clean code\" and \"follow best practices\" give Claude nothing to act on. Only a paragraph or item that is wholly such a phrase counts; " +
		"one that goes on to say how, or introduces a list, stays quiet. Reported once per file.\n\nSay what you would point out in a review, or delete the line.",
	Example: "-- CLAUDE.md --\n- Write clean, maintainable code.\n- Follow best practices.\n",
	Check: func(p *Pass) {
		vague := map[*load.Document][]*prose.Statement{}
		for _, s := range p.standing() {
			if isVague(s) {
				vague[s.Doc] = append(vague[s.Doc], s)
			}
		}
		for doc, statements := range vague {
			first, others := statements[0], statements[1:]
			f := finding.Finding{
				Subject: "vague", Message: inQuotes(first.Text()) + " gives Claude nothing to act on",
				Suggestion: "say what you would point out in a review, or delete the line", TokensSaved: tokensBetween(doc, first.Start, first.End),
			}
			for _, s := range others {
				f.Related = append(f.Related, finding.Place{File: doc.Path, Line: s.Line()})
				f.TokensSaved += tokensBetween(doc, s.Start, s.End)
			}
			if len(others) > 0 {
				f.Message += fmt.Sprintf(", like %d more in this file", len(others))
			}
			p.reportStatement(first, nil, f)
		}
	},
}

const (
	virtue  = `(clean|good|great|nice|quality|high[- ]quality|readable|maintainable|efficient|elegant|robust|correct|well[- ]structured|well[- ]written|bug[- ]free)`
	virtues = virtue + `( (and )?` + virtue + `)*`
	manner  = `(helpful|careful|thorough|smart|accurate|professional|diligent)`
)

var vagueForms = `^(always |try to |make sure to )?(` + strings.Join([]string{
	`(write|produce) ` + virtues + ` code`,
	`(keep|make) (the |your |all )?code ` + virtues,
	`(follow|use|apply|adhere to) (the |all )?(industry |standard |coding |general )?(best|good) (coding )?practices`,
	`(ensure|maintain) (high |good )?(code )?quality`,
	`(format|write|structure) (the |your )?code (properly|correctly|well|nicely)`,
	`handle errors (properly|appropriately|correctly)`,
	`be ` + manner + `( (and )?` + manner + `)*`,
	`(do not|don't|never|avoid) (make |making |introduce |introducing |write |writing )?(any )?(mistakes|bugs|bad code)`,
	`do your best`, `do (a good job|the right thing)`, `use common sense`, `think (carefully|step by step)`,
	`you are an? helpful (ai |coding )?assistant`,
}, "|") + `)$`

var vaguePhrase = lazy.Regexp(vagueForms)

// hasVagueForm spares most checks the pattern, which is dear to compile: it spells out every word that it takes.
func hasVagueForm(key string) bool {
	words := strings.FieldsFunc(key, func(r rune) bool { return r == ' ' || r == '-' })
	isUnknown := func(word string) bool { return !strings.Contains(vagueForms, word) }
	return len(words) > 1 && !slices.ContainsFunc(words, isUnknown) && vaguePhrase().MatchString(key)
}

func isVague(s *prose.Statement) bool {
	const longest = 70
	if !s.Whole || len(s.Key) > longest || s.Block.Parent != nil || !isInstruction(s.Doc) || !hasVagueForm(s.Key) {
		return false
	}
	next := prose.Next(s.Doc, s.Block)
	return next == nil || next.Parent != s.Block && next.Lead != s.Block
}
