package load

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
)

// The agents besides Claude Code. Their names appear in reports.
const (
	Codex   = "Codex"
	Cursor  = "Cursor"
	Copilot = "Copilot"
	Gemini  = "Gemini CLI"
)

// CodexOverride is the file that Codex reads in place of the AGENTS.md beside it.
const CodexOverride = "AGENTS.override.md"

// agentPlace is where another agent's instructions lie, relative to the folder that they are for.
type agentPlace struct {
	agent string
	// path is a file, or a folder of rules if ending is set.
	path string
	// ending is what a rule's name must end in, and scopeKey the key that holds its globs.
	ending, scopeKey string
	// belongs is set on a place that people try, although the agent does not look there.
	belongs string
	// imports is set if the agent inlines `@path`.
	imports bool
}

// agentPlaces is searched in order. AGENTS.md is not among them, since Claude Code reads it too.
var agentPlaces = []agentPlace{
	{agent: Codex, path: CodexOverride},
	{agent: Cursor, path: ".cursorrules"},
	{agent: Cursor, path: ".cursor/rules", ending: ".mdc", scopeKey: "globs"},
	{agent: Copilot, path: ".github/copilot-instructions.md"},
	{agent: Copilot, path: ".github/instructions", ending: ".instructions.md", scopeKey: "applyTo"},
	{agent: Copilot, path: "copilot-instructions.md", belongs: ".github/copilot-instructions.md"},
	{agent: Gemini, path: ".gemini/GEMINI.md", belongs: "GEMINI.md"},
	{agent: Gemini, path: "GEMINI.md", imports: true},
}

// classify returns nil for a file that does not lie in the place.
func (a *agentPlace) classify(file string) *entry {
	if !strings.Contains(file, a.path) {
		return nil
	}
	above, below, found := strings.Cut("/"+file+"/", "/"+a.path+"/")
	e := &entry{typ: OtherAgent, place: a, home: strings.TrimPrefix(above, "/")}
	switch isRule := a.ending != ""; {
	case !found || isRule != (below != ""):
		return nil
	case a.belongs != "" && e.home != "":
		// Deeper down it is a page about the agent, or a template.
		return nil
	case a.belongs != "":
		e.belongs = a.belongs
	case !isRule || strings.HasSuffix(file, a.ending):
	case !hasMarkdownName(file):
		return nil
	// Some releases of Cursor take a folder with a RULE.md for a rule.
	case path.Base(file) != "RULE.md":
		stem := strings.TrimSuffix(file, path.Ext(file))
		e.belongs = strings.TrimSuffix(strings.TrimSuffix(stem, "-instructions"), ".instruction") + a.ending
	}
	return e
}

func otherAgentEntry(file string) *entry {
	for i := range agentPlaces {
		if e := agentPlaces[i].classify(file); e != nil {
			return e
		}
	}
	return nil
}

// addOtherAgents adds the files that only other agents read. Claude Code's rules of loading do not apply to them.
func (p *Project) addOtherAgents(candidates []string) error {
	docs, err := p.addFiles(candidates, otherAgentEntry)
	for _, doc := range docs {
		place := doc.entries[0].place
		doc.Agent, doc.Loads, doc.Why = place.agent, Never, "only "+place.agent+" reads it"
		hasRuleKeys := doc.Front.Get(place.scopeKey).Key != "" || doc.Front.Get("alwaysApply").Key != ""
		switch {
		case place.ending != "" && doc.Belongs != "" && !hasRuleKeys:
			// These are notes among the rules, such as a README.
			delete(p.byPath, doc.Path)
		case doc.Belongs != "":
			doc.Why = place.agent + " does not look for it under this name"
		case place.scopeKey != "" && !strings.EqualFold(doc.Front.Get("alwaysApply").Value, "true"):
			doc.Scope = plainScope(doc.Front.Get(place.scopeKey))
		case place.imports:
			p.findLostImports(doc)
		}
	}
	return err
}

// plainScope is nil unless Claude Code's matcher, which is the more lenient, can stand in for the agent's own.
func plainScope(field Field) *Scope {
	scope := ScopeOf(field)
	isUnusual := func(g Glob) bool {
		why, _ := g.Unmatchable()
		return why != "" || g.Negated() || strings.ContainsAny(g.Text, "\"'([")
	}
	if scope == nil || len(scope.Globs) > maxGlobs || slices.ContainsFunc(scope.Globs, isUnusual) {
		return nil
	}
	return scope
}

// findLostImports keeps the imports that Gemini CLI cannot follow. It takes all up to the next white space for the name.
func (p *Project) findLostImports(doc *Document) {
	for _, m := range doc.mentions {
		imp, loads := p.resolveImport(doc, m)
		switch {
		case !m.prose || len(m.ends) == 0:
		case imp.Missing:
			doc.Imports = append(doc.Imports, imp)
		case loads != "" && strings.IndexAny(doc.Text.Source[imp.End:], droppedPunctuation) == 0:
			imp.Fault, imp.Meant = ImportTrailing, loads
			doc.Imports = append(doc.Imports, imp)
		}
	}
}

// dropCursorScheme makes a plain path of the links that Cursor writes, as in `[the API](mdc:src/api.ts)`. Unlike a link, it counts from the root.
func dropCursorScheme(doc *markdown.Document) {
	const scheme = "mdc:"
	for _, block := range doc.Blocks {
		for i, span := range block.Spans {
			if span.Kind == markdown.Link && strings.HasPrefix(doc.In(span), scheme) && span.End > span.Start+len(scheme) {
				block.Spans[i].Kind, block.Spans[i].Start = markdown.Code, span.Start+len(scheme)
			}
		}
	}
}
