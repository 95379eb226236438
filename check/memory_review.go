package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// MemoryReview is the state of a project's memory. Its JSON form is the report of `memory review`; lists are never null.
type MemoryReview struct {
	Version int `json:"version"`
	// Score counts the findings in all of the folders, and is nil when there is none.
	Score   *int           `json:"score"`
	Folders []MemoryFolder `json:"folders"`
	// Categories are ordered worst first.
	Categories []MemoryCategory `json:"categories"`
	// Inventory lists the lines that say NEVER, ALWAYS, MUST or CRITICAL.
	Inventory []MemoryLine        `json:"inventory"`
	Dismissed []finding.Dismissed `json:"dismissed"`
	Skipped   []finding.Skipped   `json:"skipped"`
}

// MemoryFolder is the size and the score of one memory.
type MemoryFolder struct {
	Dir string `json:"dir"`
	// Origin is "auto", "agent", "folder" or "codex".
	Origin string `json:"origin"`
	Files  int    `json:"files"`
	Bytes  int    `json:"bytes"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
	// Index is nil where the folder has none.
	Index *MemoryIndex `json:"index"`
	Score int          `json:"score"`
}

// MemoryIndex is the size of an index, with what is cut, as Claude Code measures it.
type MemoryIndex struct {
	Path  string `json:"path"`
	Loads string `json:"loads"`
	Lines int    `json:"lines"`
	// Length is in UTF-16 units, and for Codex in bytes.
	Length int `json:"length"`
	// MaxLines is 0 for Codex, which has no such limit.
	MaxLines  int `json:"max_lines"`
	MaxLength int `json:"max_length"`
}

// MemoryCategory is one rule's findings in memory.
type MemoryCategory struct {
	Rule    string `json:"rule"`
	Summary string `json:"summary"`
	// Severity is the worst of its findings.
	Severity finding.Severity `json:"severity"`
	Count    int              `json:"count"`
	// TokensSaved is an estimate.
	TokensSaved int `json:"tokens_saved"`
	// Fixable counts the findings that carry edits.
	Fixable  int               `json:"fixable"`
	Findings []finding.Finding `json:"findings"`
}

// MemoryLine is a line of a memory file, with credentials masked.
type MemoryLine struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Keyword is the word that puts the line in an inventory, and Cut is set there if it lies past the index's cut.
	Keyword string `json:"keyword,omitempty"`
	Cut     bool   `json:"cut,omitempty"`
}

// ReviewMemory judges a project and reports on its memory. With MemoryDir or Codex's runtime, it reports on that memory alone.
func ReviewMemory(ctx context.Context, options Options) (*MemoryReview, error) {
	s, err := judgeMemory(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	state := &MemoryReview{Version: reportVersion, Folders: []MemoryFolder{}, Inventory: []MemoryLine{}, Dismissed: []finding.Dismissed{}}
	var found []finding.Finding
	for _, m := range reviewedMemories(s) {
		findings, dismissed := s.findingsIn(m)
		found, state.Dismissed = append(found, findings...), append(state.Dismissed, dismissed...)
		folder := MemoryFolder{Dir: m.Dir, Origin: m.Origin, Files: len(m.Documents()), Index: describeIndex(m)}
		folder.Score, _ = Score(findings)
		for _, doc := range m.Documents() {
			folder.Bytes, folder.Tokens = folder.Bytes+len(doc.Raw), folder.Tokens+textfile.Tokens(doc.Text.Source)
			state.Inventory = append(state.Inventory, inventoryOf(doc)...)
		}
		state.Folders = append(state.Folders, folder)
	}
	state.Score, _ = scoreOf(found, len(state.Folders))
	state.Categories = categorize(found)
	state.Skipped = slices.DeleteFunc(s.Skipped(), func(left finding.Skipped) bool {
		return left.File != "" && !strings.Contains(left.File, "agent-memory") && !slices.ContainsFunc(state.Folders, func(f MemoryFolder) bool { return tree.Within(left.File, f.Dir) })
	})
	return state, context.Cause(ctx)
}

// judgeMemory opens and judges the session from which each `memory` command takes its findings and scores.
func judgeMemory(ctx context.Context, options Options) (*session, error) {
	options.onlyMemory = true
	s, err := openBesideOtherProjects(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := s.Judge(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// findingsIn returns what a judged session found in one memory.
func (s *session) findingsIn(m *load.Memory) ([]finding.Finding, []finding.Dismissed) {
	own := slices.DeleteFunc(slices.Clone(s.Head.Findings), func(f finding.Finding) bool { return !isIn(m, s.Head.Document(f.File)) })
	findings, dismissed, _ := s.Head.Dismissals.Split(own, s.Policy.Locks)
	return findings, dismissed
}

func isIn(m *load.Memory, doc *load.Document) bool {
	return doc != nil && doc.IsMemory() && doc.Bundle == m.Dir
}

// namesMemory reports whether the options put another memory in the place of Claude Code's own.
func (o *Options) namesMemory() bool { return o.MemoryDir != "" || o.Runtime == "codex" }

func reviewedMemories(s *session) []*load.Memory {
	named := map[string]bool{}
	for _, dir := range s.Discovery.MemoryDirs {
		resolved, _ := s.Head.Tree.WithIgnored().Resolve(filepath.ToSlash(dir))
		named[resolved] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Head.Project.Memories), func(m *load.Memory) bool {
		if s.Options.namesMemory() {
			return !named[m.Dir] && m.Origin != "codex"
		}
		return !s.Selects(m.Documents()[0])
	})
}

func describeIndex(m *load.Memory) *MemoryIndex {
	if m.Index == nil {
		return nil
	}
	usage := memory.MeasureWhole(m.Index)
	index := &MemoryIndex{
		Path: m.Index.Path, Loads: string(m.Index.Loads),
		Lines: usage.Lines, Length: usage.Length, MaxLines: load.MaxIndexLines, MaxLength: load.MaxIndexLength,
	}
	if m.Origin == "codex" {
		index.Length, index.MaxLines, index.MaxLength = len(strings.TrimSpace(m.Index.Text.Source)), 0, memory.CodexSummaryBytes
	}
	return index
}

func inventoryOf(doc *load.Document) []MemoryLine {
	var lines []MemoryLine
	masked := textfile.New(secret.Mask(doc.Text.Source))
	for _, b := range doc.Markdown.Blocks {
		for _, span := range b.Spans {
			word := prose.Shouted(strings.ReplaceAll(doc.Markdown.In(span), "IMPORTANT", ""))
			if span.Kind != markdown.Text || word == "" {
				continue
			}
			if line := doc.Text.LineNumber(span.Start); len(lines) == 0 || lines[len(lines)-1].Line != line {
				lines = append(lines, MemoryLine{File: doc.Path, Line: line, Text: strings.TrimSpace(masked.Line(line)), Keyword: word, Cut: doc.CutLine > 0 && line >= doc.CutLine})
			}
		}
	}
	return lines
}

func categorize(found []finding.Finding) []MemoryCategory {
	categories := []MemoryCategory{}
	for _, rule := range rules.All {
		c := MemoryCategory{Rule: rule.ID, Summary: rule.Summary}
		for _, f := range found {
			if f.Rule != rule.ID {
				continue
			}
			if c.Findings, c.Count, c.TokensSaved = append(c.Findings, f), c.Count+1, c.TokensSaved+f.TokensSaved; f.Severity.Points() > c.Severity.Points() {
				c.Severity = f.Severity
			}
			if len(f.Edits) > 0 {
				c.Fixable++
			}
		}
		if c.Count > 0 {
			categories = append(categories, c)
		}
	}
	slices.SortStableFunc(categories, func(a, b MemoryCategory) int {
		return cmp.Or(b.Severity.Points()-a.Severity.Points(), b.TokensSaved-a.TokensSaved, b.Count-a.Count)
	})
	return categories
}

// headroomNotes gives the room left in the fullest memory index that no finding speaks of.
func headroomNotes(s *session) []finding.Note {
	var roomy []*load.Document
	for _, m := range s.Head.Project.Memories {
		isSentWhole := m.Index != nil && m.Origin != "codex" && m.Index.Loads != load.Never && m.Index.CutLine == 0
		if isSentWhole && s.Selects(m.Index) && !memory.Measure(m.Index).Near() {
			roomy = append(roomy, m.Index)
		}
	}
	if len(roomy) == 0 {
		return nil
	}
	fullest := slices.MaxFunc(roomy, func(a, b *load.Document) int {
		return cmp.Compare(memory.Measure(a).Fullness(), memory.Measure(b).Fullness())
	})
	usage := memory.Measure(fullest)
	message := fmt.Sprintf("this memory index uses %s, which leaves room for %s", usage, display.Count(usage.Room(), "more line"))
	if len(roomy) > 1 {
		message += fmt.Sprintf("; it is the fullest of %d that are within their limits", len(roomy))
	}
	return []finding.Note{{File: fullest.Path, Message: message}}
}
