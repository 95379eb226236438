package prose

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// generalWords make up headings and lead-ins that name a topic. Any other word may be a condition, as in "Python" or "In tests".
var generalWords = vocab.Words(`a about absolute additional agent agents agents.md all always an and any are assistant basic basics behavior behaviour
	best branches branching claude claude.md code coding commit commits common constraints control convention conventions core critical
	dependencies dev development do do's don't don'ts donts dos essential feedback follow following for formatting general git global golden
	gotchas ground guardrails guide guidelines hard here important index instructions key learned lessons main management manager mandatory
	memory misc must my naming never non-negotiable non-negotiables not note notes of other our overview package personal policies policy
	practices preferences principles project quality quick reference remember reminders repo repository required requirements rule rules
	safety security standards strict style summary the these things this tips to tooling tools user version workflow workflows working & /
	architecture commands error errors handling imports indentation logging merging performance pull request requests review setup`).Indexed()

// forbiddingWords turn the items below them into things not to do.
const forbiddingWords vocab.Words = " never not don't don'ts donts "

// settings works out, once for each heading and lead-in, what it restricts the text below it to.
type settings struct {
	doc   *load.Document
	known map[*markdown.Block]string
	// title is the first heading, or nil.
	title *markdown.Block
}

func newSettings(doc *load.Document) settings {
	s := settings{doc: doc, known: map[*markdown.Block]string{}}
	if i := slices.IndexFunc(doc.Markdown.Blocks, func(b *markdown.Block) bool { return b.Kind == markdown.Heading }); i >= 0 {
		s.title = doc.Markdown.Blocks[i]
	}
	return s
}

func (s settings) of(b *markdown.Block) string {
	switch {
	case b.Parent != nil:
		return s.below(b.Parent)
	case b.Lead != nil:
		return s.below(b.Lead)
	case b.Heading != nil:
		return s.below(b.Heading)
	}
	return ""
}

func (s settings) below(b *markdown.Block) string {
	setting, ok := s.known[b]
	if !ok {
		setting = s.of(b) + s.condition(b)
		s.known[b] = setting
	}
	return setting
}

func (s settings) condition(b *markdown.Block) string {
	// A rule file's title may be all that says where it applies; the title of any other file names the project or the memory.
	if b.Level == 1 && s.doc.Type != load.Rule && s.doc.Type != load.Imported && b == s.title {
		return ""
	}
	const longest = 200
	key := Key(plain(s.doc.Markdown, b, b.Start, min(b.End, b.Start+longest)))
	switch words := strings.Fields(key); {
	case slices.ContainsFunc(words, func(word string) bool { return !generalWords(word) && strings.Trim(word, "0123456789.") != "" }):
		return key + "/"
	case slices.ContainsFunc(words, forbiddingWords.Has):
		return forbidden
	}
	return ""
}

// forbidden is the setting of the items in a general list of things not to do.
const forbidden = "not/"

// Condition is the Setting, less a list of things not to do where the statement forbids by itself.
func (s *Statement) Condition() string {
	if stance, _ := s.Stance(); stance == Forbids {
		return strings.ReplaceAll("/"+s.Setting, "/"+forbidden, "/")[1:]
	}
	return s.Setting
}
