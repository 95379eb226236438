package load

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
)

// notOfToday are the words in the path of what tells of the past, the future or another project, and so may name what is not here.
var notOfToday = strings.Fields(`adr adrs archive archived archives audit audits backlog bugs changelog changelogs changes decision decisions
	deprecated example examples handoff history incident incidents issues journal legacy log migrating migration news postmortem
	postmortems prd progress proposal proposals report reports research retro retrospective rfc rfcs roadmap sample samples spec specs
	template templates todo todos upgrade upgrading`)

// recordName matches a date, the serial number of a decision, release notes, and the word for a plan in many languages.
var recordName = lazy.Regexp(`(?i)20\d\d-?[01]\d|(^|/)0\d\d\d?-|release.?notes|(^|/)releases(/|\.)|(\b|_)plan`)

func isRecord(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) })
	return recordName().MatchString(file) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(notOfToday, word) })
}

// addLinked adds the Markdown files that instructions link to or name. What those link to in turn is left alone.
func (p *Project) addLinked() error {
	linkers := map[string]*Document{}
	for _, doc := range p.sorted() {
		if !p.sendsReaderOn(doc) {
			continue
		}
		for _, name := range doc.namedDocuments() {
			file := p.findNamed(doc, name)
			// What a skill names in a hidden folder is the rest of a kit, or what it writes there.
			isKitPart := !doc.IsGuide() && strings.IndexAny(file, "._") == 0
			if file != "" && p.byPath[file] == nil && linkers[file] == nil && !isKitPart && !isRecord(file) {
				linkers[file] = doc
			}
		}
	}
	docs, err := p.addFiles(slices.Sorted(maps.Keys(linkers)), func(file string) *entry {
		e := &entry{typ: Linked, home: tree.Parent(file)}
		if p.options.Include.Match(file) {
			e.typ = Included
		}
		return e
	})
	for _, doc := range docs {
		doc.LinkedFrom = linkers[doc.Path]
		doc.Loads, doc.Why = OnDemand, "when it is opened from "+doc.LinkedFrom.Path
	}
	return err
}

// sendsReaderOn reports whether the documents that a file names are this repository's.
func (p *Project) sendsReaderOn(doc *Document) bool {
	isCalled := (doc.Type == Skill || doc.Type == Command || doc.Type == Subagent) && doc.Flaw == NoFlaw
	return (doc.IsGuide() || isCalled) && p.Checks(doc) && !doc.Shipped && !doc.User && !tree.IsAbs(doc.Path)
}

// findNamed returns the real path of the listed file that a name means, or "".
func (p *Project) findNamed(in *Document, name string) string {
	for _, base := range []string{tree.Parent(in.Path), in.Home, ""} {
		if resolved, kind := p.Tree.Resolve(tree.Join(base, strings.TrimPrefix(name, "/"))); kind == tree.File && !tree.IsAbs(resolved) {
			return resolved
		}
	}
	return ""
}

// namedDocuments returns what may be the path of a Markdown file: a word, a link's destination or a code span.
func (c *Content) namedDocuments() (names []string) {
	add := func(name string) {
		name, _, _ = strings.Cut(strings.TrimRight(name, "."), "#")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		if hasDocumentName(name) {
			names = append(names, name)
		}
	}
	endsWord := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/.-_~}", r)
	}
	for _, block := range c.Markdown.Blocks {
		text := c.Markdown.Of(block)
		if !strings.Contains(text, ".md") || strings.HasPrefix(text, "<!--") {
			continue
		}
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			add(word)
		}
		for _, span := range block.Spans {
			if span.Kind == markdown.Link || span.Kind == markdown.Code {
				add(c.Markdown.In(span))
			}
		}
	}
	return names
}

// addIncluded adds the documents that only the configuration's `include` names.
func (p *Project) addIncluded(candidates []string) error {
	globs := slices.DeleteFunc(slices.Clone(p.options.Include), func(glob string) bool { return !hasDocumentName(glob) })
	docs, err := p.addFiles(candidates, func(file string) *entry {
		if !globs.Match(file) {
			return nil
		}
		return &entry{typ: Included, home: tree.Parent(file)}
	})
	for _, doc := range docs {
		doc.Loads, doc.Why = Never, "only the configuration names it"
	}
	return err
}

// hasDocumentName also takes the kinds of Markdown that Claude Code does not load.
func hasDocumentName(file string) bool {
	return hasMarkdownName(file) || strings.HasSuffix(file, ".mdx") || strings.HasSuffix(file, ".mdc")
}
