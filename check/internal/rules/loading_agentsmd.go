package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

var hiddenAgentsMD = &Rule{
	ID: "hidden-agents-md", Kind: finding.Loading, Severity: finding.Low,
	Summary: "An AGENTS.md has content of its own, and a CLAUDE.md keeps it from loading.",
	Explanation: "A CLAUDE.md at the root turns off every AGENTS.md, nested ones too. A link or a mention does not load one; `@AGENTS.md` or a symlink does.\n\n" +
		"It is low, since teams keep an AGENTS.md for other tools, and med where the CLAUDE.md beside it points to it. One that repeats CLAUDE.md or sends its reader there, " +
		"one below `docs` or in another tool's folder, and one that the instructions send Claude to on demand (\"the nearest AGENTS.md\") stay quiet.",
	Example: `-- CLAUDE.md --
The project's rules are in [AGENTS.md](AGENTS.md).
-- AGENTS.md --
Store every timestamp in UTC.
`,
	Check: checkHiddenAgentsMD,
}

// longestPointer is the most lines of a file that only sends its reader to another.
const longestPointer = 12

func checkHiddenAgentsMD(p *Pass) {
	// A flattened link or a broken import is the cause, and is reported as that.
	explained := map[string]bool{}
	for _, doc := range p.Documents {
		if doc.Flaw == load.Flattened {
			explained[tree.Join(tree.Parent(doc.Path), strings.TrimSpace(doc.Text.Source))] = true
		}
		for _, imp := range doc.Imports {
			explained[imp.Meant] = explained[imp.Meant] || doc.IsStanding()
		}
	}
	var said lazy.Map[*load.Document, map[string]bool]
	pointers := sync.OnceValue(func() []agentsPointer { return agentsPointers(p.Documents) })
	for _, doc := range p.Documents {
		by := doc.HiddenBy
		if doc.Type != load.AgentsMD || by == nil || doc.Shipped || explained[doc.Path] {
			continue
		}
		// Deep in the documentation it is a page about agents, and in a hidden folder it is another tool's.
		if strings.Contains("/"+doc.Home, "/docs/") || strings.HasPrefix(path.Base("/"+doc.Home), ".") {
			continue
		}
		// Someone's CLAUDE.local.md must not make a laptop disagree with CI.
		if by.Type == load.LocalMD && !p.Tree.Tracked(by.Path) && by.Home != doc.Home {
			continue
		}
		saidBy := said.Get(by, func() map[string]bool { return linesSaidBy(by) })
		if hasOwnContent(doc, saidBy) && !isReadOnDemand(doc, pointers()) {
			reportHiddenAgentsMD(p, doc, by)
		}
	}
}

func reportHiddenAgentsMD(p *Pass, doc, by *load.Document) {
	if by.Home != doc.Home {
		beside := tree.Join(doc.Home, "CLAUDE.md")
		f := finding.Finding{
			Subject: "AGENTS.md", Message: fmt.Sprintf("this file never loads, because `%s` turns off every AGENTS.md", by.FoundAt()),
			Suggestion: fmt.Sprintf("add `%s` with the line `@%s`", beside, tree.Relative(doc.Home, doc.FoundAt())),
		}
		if p.Tree.Stat(beside) == tree.Missing && !tree.IsAbs(beside) {
			f.Edits = []finding.Edit{{Op: finding.Create, File: beside, New: "@" + tree.Relative(doc.Home, doc.FoundAt()) + "\n"}}
		}
		p.Report(doc, f)
		return
	}
	line := "@" + tree.Relative(tree.Parent(by.Path), doc.FoundAt())
	f := finding.Finding{
		Subject: "AGENTS.md", Message: fmt.Sprintf("`%s` never loads, because this file takes its place", doc.FoundAt()),
		Suggestion: "add the line `" + line + "`", Related: []finding.Place{{File: doc.Path, Line: 1}},
		Edits: []finding.Edit{{Op: finding.Append, File: by.Path, New: "\n" + line + "\n"}},
	}
	at := pointerToAgentsMD(by)
	if at < 0 {
		// The two may overlap, and an import would then send that twice.
		if by.Text.LineCount() > longestPointer {
			f.Edits, f.Suggestion = nil, "keep what both say in AGENTS.md and add the line `"+line+"`, or dismiss this if it is only for other tools"
		}
		p.Report(by, f)
		return
	}
	f.Severity, f.Message = finding.Med, fmt.Sprintf("`%s` is named here but not imported, so it does not load", doc.FoundAt())
	p.ReportAt(by, at, at+len("AGENTS.md"), f)
}

// pointerToAgentsMD finds where a file's prose names the AGENTS.md of its own folder, or returns -1.
func pointerToAgentsMD(doc *load.Document) int {
	for _, block := range doc.Markdown.Blocks {
		text := doc.Markdown.Of(block)
		at := slices.Collect(code.Offsets(text, "AGENTS.md"))
		if len(at) == 0 || block.IsCode() || strings.HasPrefix(text, "<!--") || keepsApart(text) {
			continue
		}
		if before := strings.TrimSuffix(text[:at[0]], "./"); !strings.HasSuffix(before, "/") && !strings.HasSuffix(before, ".") || tree.Parent(doc.Path) != doc.Home {
			return block.Start + at[0]
		}
	}
	return -1
}

// keepsApart reports whether a passage names a file as a copy, without meaning it to load.
func keepsApart(text string) bool { return vocab.HoldsAny(strings.ToLower(text), "in sync", "mirror") }

// linesSaidBy returns the lines of a file and of all that it imports.
func linesSaidBy(doc *load.Document) map[string]bool {
	said, docs, seen := map[string]bool{}, []*load.Document{doc}, map[*load.Document]bool{doc: true, nil: true}
	for i := 0; i < len(docs); i++ {
		for _, line := range filledLines(docs[i].Text.Source) {
			said[line] = true
		}
		for _, imp := range docs[i].Imports {
			if !seen[imp.Document] {
				docs, seen[imp.Document] = append(docs, imp.Document), true
			}
		}
	}
	return said
}

func hasOwnContent(doc *load.Document, said map[string]bool) bool {
	text := doc.Sent()
	lines := slices.DeleteFunc(filledLines(text), func(line string) bool { return line[0] == '#' })
	own := count(lines, func(line string) bool { return !said[line] })
	return own*2 > len(lines) && (own > longestPointer || !strings.Contains(text, "CLAUDE.md"))
}

// agentsPointer is a passage of loaded instructions that names an AGENTS.md.
type agentsPointer struct {
	from *load.Document
	// paths are the names as written. passage is in lower case, with the heading and the lead above it.
	paths   []string
	passage string
}

var agentsPath = lazy.Regexp(`[\pL\pN_./*<>{}-]*AGENTS\.md`)

func agentsPointers(docs []*load.Document) (pointers []agentsPointer) {
	for _, doc := range docs {
		if !doc.IsStanding() || !strings.Contains(doc.Text.Source, "AGENTS.md") {
			continue
		}
		for _, block := range doc.Markdown.Blocks {
			if text := doc.Markdown.Of(block); strings.Contains(text, "AGENTS.md") && !strings.HasPrefix(text, "<!--") {
				passage := doc.Markdown.Of(block.Heading) + "\n" + doc.Markdown.Of(block.Lead) + "\n" + text
				pointers = append(pointers, agentsPointer{doc, agentsPath().FindAllString(text, -1), strings.ToLower(passage)})
			}
		}
	}
	return pointers
}

// isReadOnDemand reports whether loaded instructions send Claude to an AGENTS.md for when it is needed.
func isReadOnDemand(agents *load.Document, pointers []agentsPointer) bool {
	return slices.ContainsFunc(pointers, func(pointer agentsPointer) bool {
		// A file beside CLAUDE.md applies whenever that does, so a plain pointer there is meant to load it.
		if pointer.from.Home == agents.Home {
			return pointer.names(agents) && vocab.HoldsAny(pointer.passage, "on demand", "on-demand", "when needed", "as needed", "only when", "only if", "when you need", "if you need")
		}
		if agents.HiddenBy.Home == agents.Home || !tree.Within(agents.Home, pointer.from.Home) {
			return false
		}
		return pointer.names(agents) || pointer.namesAllBelow()
	})
}

func (pointer agentsPointer) names(agents *load.Document) bool {
	return slices.ContainsFunc(pointer.paths, func(written string) bool {
		fromFile, fromHome := tree.Join(tree.Parent(pointer.from.Path), written), tree.Join(pointer.from.Home, written)
		isTail := strings.Contains(written, "/") && strings.HasSuffix(agents.Path, "/"+written)
		return agents.Path == fromFile || agents.Path == fromHome || isTail
	})
}

// namesAllBelow reports whether the passage speaks of the AGENTS.md of whichever folder Claude works in.
func (pointer agentsPointer) namesAllBelow() bool {
	if slices.ContainsFunc(pointer.paths, func(written string) bool { return vocab.HoldsAny(written, "*/", ">/", "}/") }) {
		return true
	}
	return slices.Contains(pointer.paths, "AGENTS.md") && vocab.HoldsAny(pointer.passage,
		"nearest", "closest", "nested", "-specific", "-level", "its own", "their own", "subdirector", "subfolder", "that directory", "that folder", "`agents.md` files", "agents.md files")
}

var divergedCopy = &Rule{
	ID: "diverged-copy", Kind: finding.Stale, Severity: finding.Med,
	Summary: "CLAUDE.md and AGENTS.md were identical until this change edited one of them.",
	Explanation: "Claude Code reads CLAUDE.md and other tools read AGENTS.md, so the edit reaches only some of them. " +
		"The finding is low where CLAUDE.md has the edit, which may be meant for Claude alone. It needs a base.\n\n" +
		"Make the edit in both, or keep the text in AGENTS.md and reduce CLAUDE.md to `@AGENTS.md`. A change that does that, or rewrites most of a file, stays quiet.",
	Example: `-- base/CLAUDE.md --
Store every timestamp in UTC.
Quote fees in cents.
-- base/AGENTS.md --
Store every timestamp in UTC.
Quote fees in cents.
-- AGENTS.md --
Store every timestamp in UTC.
Quote fees in cents.
Never log a card number.
`,
	Check: eachFile(func(p *Pass, agents *load.Document) {
		if p.Base == nil || agents.Type != load.AgentsMD {
			return
		}
		claude := load.Find(p.Documents, strings.TrimSuffix(agents.Path, "AGENTS.md")+"CLAUDE.md")
		if claude == nil || claude.Text.Source == agents.Text.Source {
			return
		}
		oldClaude, oldAgents := load.Find(p.Base.Documents, claude.Path), load.Find(p.Base.Documents, agents.Path)
		if oldClaude == nil || oldAgents == nil || oldClaude.Text.Source != oldAgents.Text.Source {
			return
		}
		switch oldClaude.Text.Source {
		case claude.Text.Source:
			reportDivergedCopy(p, agents, claude, finding.Med)
		case agents.Text.Source:
			reportDivergedCopy(p, claude, agents, finding.Low)
		}
	}),
}

func reportDivergedCopy(p *Pass, edited, twin *load.Document, severity finding.Severity) {
	isRewritten := hasOwnContent(twin, linesSaidBy(edited))
	importsTwin := twin.ImportedBy == edited
	onlySpaceDiffers := strings.Join(strings.Fields(edited.Text.Source), " ") == strings.Join(strings.Fields(twin.Text.Source), " ")
	if isRewritten || importsTwin || onlySpaceDiffers {
		return
	}
	// The edit spans the lines between those that the two files share at either end.
	lines, twinLines := strings.SplitAfter(edited.Text.Source, "\n"), strings.SplitAfter(twin.Text.Source, "\n")
	start, line := 0, 1
	for len(lines) > 0 && len(twinLines) > 0 && lines[0] == twinLines[0] {
		start, line, lines, twinLines = start+len(lines[0]), line+1, lines[1:], twinLines[1:]
	}
	for len(lines) > 0 && len(twinLines) > 0 && lines[len(lines)-1] == twinLines[len(twinLines)-1] {
		lines, twinLines = lines[:len(lines)-1], twinLines[:len(twinLines)-1]
	}
	p.Report(edited, finding.Finding{
		Line: min(line, edited.Text.LineCount()), Subject: "twin", Severity: severity, Related: []finding.Place{{File: twin.Path, Line: min(line, twin.Text.LineCount())}},
		Message:    fmt.Sprintf("this change edits this file but not `%s`, which was identical to it", twin.Path),
		Suggestion: "make the edit in both, or keep the text in AGENTS.md and reduce CLAUDE.md to `@AGENTS.md`",
		Edits:      []finding.Edit{replace(twin, start, start+len(strings.Join(twinLines, "")), strings.Join(lines, ""))},
	})
}
