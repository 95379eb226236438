package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/parallel"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Cache holds the content last parsed at each path, so it does not grow with the number of trees.
// Its zero value is ready, and safe for concurrent use.
type Cache struct{ byPath sync.Map }

type cacheKey struct {
	path  string
	prose bool
}

func (c *Cache) parse(file string, raw []byte, prose bool) *Content {
	if c == nil {
		return parseContent(raw, prose)
	}
	key := cacheKey{file, prose}
	if known, ok := c.byPath.Load(key); ok && bytes.Equal(known.(*Content).Raw, raw) {
		return known.(*Content)
	}
	content := parseContent(raw, prose)
	c.byPath.Store(key, content)
	return content
}

// readAll gives each document its content. Of several errors it returns the first document's.
func (p *Project) readAll(docs []*Document) error {
	failures := make([]error, len(docs))
	parallel.With(runtime.GOMAXPROCS(0)+1, len(docs), func(i int) { failures[i] = p.read(docs[i]) })
	return cmp.Or(failures...)
}

func (p *Project) read(doc *Document) error {
	var raw []byte
	var err error
	if p.withholds(doc.Path) {
		doc.leftOut = "not read, since it may hold credentials"
	} else if !doc.Flaw.Unread() {
		raw, err = p.disk.Read(doc.Path)
	}
	switch {
	case errors.Is(err, tree.ErrTooLarge):
		raw, doc.Flaw = nil, TooLarge
	// A mere mention must not keep the instructions from being checked.
	case err != nil && doc.Type == Linked:
		doc.leftOut = "this linked document cannot be read: " + err.Error()
	case err != nil && doc.leftOut == "":
		return fmt.Errorf("cannot read %s: %w", doc.Path, err)
	}
	doc.Content = p.options.Cache.parse(doc.Path, raw, doc.isProse())
	if doc.isGarbled() && !doc.Type.IsOnlyOpened() {
		doc.Flaw = cmp.Or(doc.Flaw, Garbled)
	}
	return nil
}

func (c *Content) isGarbled() bool {
	return textfile.IsUTF16(c.Raw) || bytes.IndexByte(c.Raw, 0) >= 0
}

func (d *Document) isProse() bool {
	if d.Type != Imported {
		return d.Type != Settings
	}
	name := strings.ToLower(path.Base(d.Path))
	return hasMarkdownName(name) || slices.Contains([]string{"readme", "contributing", ".cursorrules", ".windsurfrules", ".clinerules"}, name)
}

func parseContent(raw []byte, prose bool) *Content {
	text := textfile.Decode(raw)
	source := text.Source
	c := &Content{Raw: raw, Text: text, Markdown: &markdown.Document{Source: source}}
	c.Front, c.Limit = parseFrontmatter(source)
	c.skillCommands = sync.OnceValue(c.findSkillCommands)
	if scope := scopeOf(c.Front); scope != nil && len(scope.Globs) > maxGlobs {
		c.Limit = fmt.Sprintf("its `paths` has more than %d patterns", maxGlobs)
	}
	// Claude Code reads every imported file as Markdown, which matters only for its imports and comments.
	if !prose && !strings.Contains(source, "@") && !strings.Contains(source, "<!--") {
		return c
	}
	if limit := beyondLimits(text); limit != "" {
		if prose {
			c.Limit = limit
		}
		return c
	}
	parsed, _ := markdown.Parse(source, c.Front.End)
	dropCursorScheme(parsed)
	c.mentions, c.comments = findMentions(parsed), findComments(parsed)
	if prose {
		c.Markdown = parsed
	}
	if len(c.mentions) > maxMentions {
		if c.mentions = c.mentions[:maxMentions]; prose {
			c.Limit = fmt.Sprintf("it has more than %d `@` references", maxMentions)
		}
	}
	return c
}

// findComments returns the HTML comments that stand as blocks of their own at the top level.
func findComments(doc *markdown.Document) []stretch {
	var found []stretch
	for _, b := range doc.Blocks {
		if b.Kind != markdown.HTML || b.Quoted || b.Item || b.Parent != nil {
			continue
		}
		comments := commentsIn(doc.Source, b)
		if len(comments) == 0 {
			continue
		}
		if strings.TrimSpace(without(doc.Source, stretch{b.Start, b.End}, comments)) == "" {
			comments = []stretch{{b.Start, len(doc.Source) - len(strings.TrimLeft(doc.Source[b.End:], "\n"))}}
		}
		found = append(found, comments...)
	}
	return found
}

// commentsIn returns the closed comments of an HTML block that starts with one.
func commentsIn(source string, b *markdown.Block) []stretch {
	if !strings.HasPrefix(strings.TrimLeft(source[b.Start:b.End], " "), "<!--") {
		return nil
	}
	var comments []stretch
	for at := b.Start; ; {
		before, rest, _ := strings.Cut(source[at:b.End], "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return comments
		}
		comments = append(comments, stretch{at + len(before), b.End - len(after)})
		at = b.End - len(after)
	}
}

// without returns a stretch of source less the ordered stretches in it.
func without(source string, whole stretch, removed []stretch) string {
	if len(removed) == 0 {
		return source[whole.start:whole.end]
	}
	var kept strings.Builder
	for _, r := range removed {
		kept.WriteString(source[whole.start:max(r.start, whole.start)])
		whole.start = min(r.end, whole.end)
	}
	kept.WriteString(source[whole.start:whole.end])
	return kept.String()
}

// stripped is the text without frontmatter and block comments.
func (c *Content) stripped() string { return c.SentBetween(c.Front.End, len(c.Text.Source)) }

// SentBetween returns what Claude gets of the source between two offsets.
func (c *Content) SentBetween(start, end int) string {
	comments := slices.DeleteFunc(slices.Clone(c.comments), func(s stretch) bool { return s.end <= start || s.start >= end })
	return textfile.Valid(strings.TrimSpace(without(c.Text.Source, stretch{start, end}, comments)))
}

// caveat says why the text is not as its author sees it, or not as Claude gets it. It is "" for most files.
func (c *Content) caveat() string {
	switch {
	case c.Limit != "":
		return "it was not fully read, since " + c.Limit
	case !utf8.ValidString(c.Text.Source):
		return "it is not valid UTF-8, so Claude gets some characters as \uFFFD"
	}
	return ""
}

// Sent returns the text that Claude gets when the file loads.
func (d *Document) Sent() string {
	switch {
	case d.Type == MemoryIndex:
		text, _ := d.cutIndex()
		return text
	case d.Type.FollowsImports() || d.ImportedBy != nil:
		return d.stripped()
	case d.Type == Skill || d.Type == Command || d.Type == Subagent:
		return strings.TrimSpace(d.Text.Source[d.Front.End:])
	}
	return d.Text.Source
}
