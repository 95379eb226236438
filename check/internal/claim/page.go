package claim

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Page is one document in a world.
type Page struct {
	*World
	Doc    *load.Document
	Source *Source
	// AboutRepository is false for what is read in other repositories too: a plugin's files, the user's, a parent folder's, Codex's memory.
	// It is also false in an archive, which tells of the repository as it was.
	AboutRepository bool

	// implied are the hedges that hold for the whole file.
	implied prose.Reading
	memo
}

func newPage(w *World, doc *load.Document, source *Source) *Page {
	p := &Page{World: w, Doc: doc, Source: source, AboutRepository: isAboutRepository(w.Project, doc)}
	if isSample(doc) {
		p.implied.Around = prose.Example
	}
	if isDiary(doc) {
		p.implied.Own = prose.Dropped
	}
	return p
}

func isAboutRepository(project *load.Project, doc *load.Document) bool {
	switch {
	case doc.User:
		return false
	case !tree.IsAbs(doc.Path):
		return !doc.Shipped && !tree.IsArchived(doc.Home) && !isOtherToolsOwn(doc)
	}
	return doc.IsMemory() && !slices.ContainsFunc(project.Memories, func(m *load.Memory) bool { return m.Origin == "codex" && tree.Within(doc.Path, m.Dir) })
}

// agentFolders are those in which coding agents look for a project's skills.
var agentFolders = vocab.Words(".claude .agents .agent .ai .github .codex .cursor .gemini .opencode .windsurf .kiro .roo .cline .factory .goose .junie").Indexed()

// isOtherToolsOwn is true for a skill in the hidden folder of a tool that is no agent. Such a tool installs them, and they tell of it.
func isOtherToolsOwn(doc *load.Document) bool {
	return strings.Contains("/"+doc.Bundle, "/.") && !agentFolders.NamePartOf(doc.Bundle) && !slices.ContainsFunc(doc.Aliases, agentFolders.NamePartOf)
}

// isSample is true for a skill's file of examples or templates.
func isSample(doc *load.Document) bool {
	name := strings.ToLower(strings.TrimPrefix(doc.Path, doc.Bundle))
	return doc.Type == load.SkillFile && vocab.HoldsAny(name, "example", "template", "sample")
}

// isDiary is true for a memory that records what was, and so is meant to name things that are gone.
func isDiary(doc *load.Document) bool {
	const diaryWords vocab.Words = " log history changelog journal "
	return doc.Type == load.MemoryTopic && slices.ContainsFunc(vocab.SplitName(strings.TrimSuffix(path.Base(doc.Path), ".md")), diaryWords.Has)
}

// IsProjectGuide is true for what is written about this very project. Skills and subagents are often copied from elsewhere.
func (p *Page) IsProjectGuide() bool { return p.Doc.IsGuide() }

// Reading says how the page speaks of what stands at a spot.
func (p *Page) Reading(s *Spot) prose.Reading {
	s.read.Do(func() { s.reading = prose.Read(p.Doc.Markdown, s.Block, s.Start, s.End) })
	return prose.Reading{Own: s.reading.Own | p.implied.Own, Around: s.reading.Around | p.implied.Around}
}

// Sentence returns the rest of a spot's sentence on each side of it.
func (p *Page) Sentence(s *Spot) (before, after string) {
	return prose.Around(p.Doc.Text.Source, s.Block, s.Start, s.End)
}

// TextAt returns the reference at a spot.
func (p *Page) TextAt(s *Spot) string {
	if s.Ref != "" {
		return s.Ref
	}
	return p.Doc.Text.Source[s.Start:s.End]
}

// LineAt returns the line that holds a spot.
func (p *Page) LineAt(s *Spot) string {
	line, _ := p.Doc.Text.Position(s.Start)
	return p.Doc.Text.Line(line)
}

// LeadsItem reports whether a spot is the subject of a list item or a table row.
func (p *Page) LeadsItem(s *Spot) bool {
	if s.Block == nil || !s.Block.Item && s.Block.Kind != markdown.Row {
		return false
	}
	return strings.Trim(p.Doc.Text.Source[min(s.Block.Start, s.Start):s.Start], "`*| ") == ""
}

// InCode reports whether a spot lies in a code block.
func (s *Spot) InCode() bool { return s.Block != nil && s.Block.IsCode() }

// AtBase returns what the page was at the base, or nil.
func (p *Page) AtBase() *Page {
	if p.Base == nil {
		return nil
	}
	if same := p.Base.PageAt(p.Doc.Path); same != nil {
		return same
	}
	return p.Base.PageAt(p.Change.MovedFrom(p.Doc.Path))
}

// Scope says which pages a kind judges. On the others its claims are unchecked.
type Scope uint8

// The scopes, the widest first.
const (
	Anywhere Scope = iota
	AboutRepository
	ProjectGuides
)

// NotAboutRepository is the reason for leaving a claim alone on a page that is not AboutRepository.
const NotAboutRepository = "this file is read in other repositories too, or is archived, so it need not be about this one"

func (s Scope) exclusion(p *Page) string {
	switch {
	case s >= AboutRepository && !p.AboutRepository:
		return NotAboutRepository
	case s == ProjectGuides && !p.IsProjectGuide():
		return "only CLAUDE.md, AGENTS.md, rules and their imports are held to this; other files are often written for any project"
	}
	return ""
}
