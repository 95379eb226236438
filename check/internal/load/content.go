package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/markdown"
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
	p.Tree.Repo().Each(len(docs), func(i int) { failures[i] = p.read(docs[i]) })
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
	parsed := markdown.Parse(source, c.Front.End)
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

// Limits on what is parsed. The Markdown parser's time grows with the square of nesting, and of the marks in a paragraph.
const (
	maxLines       = 100_000
	maxNesting     = 100
	maxMarks       = 200_000
	maxFrontmatter = 64 << 10
	maxFrontLines  = 1_000
	maxGlobs       = 200
	maxMentions    = 5_000
	// maxInlineWork bounds the sum, over paragraphs, of marks times bytes.
	maxInlineWork = 2_000_000_000
)

// beyondLimits names the limit that a text exceeds, or returns "".
func beyondLimits(text *textfile.Text) string {
	if text.LineCount() > maxLines {
		return fmt.Sprintf("it has more than %d lines", maxLines)
	}
	for line := range strings.Lines(text.Source) {
		if len(line) > maxNesting && nesting(line) > maxNesting {
			return fmt.Sprintf("it nests lists or quotes more than %d deep", maxNesting)
		}
	}
	if marks := countMarks(text.Source); marks > maxMarks || marks*int64(len(text.Source)) > maxInlineWork && inlineWork(text.Source) > maxInlineWork {
		return "it has too many of the marks that open emphasis, links, code and tags"
	}
	return ""
}

func countMarks(text string) (marks int64) {
	for _, mark := range []string{"*", "_", "[", "]", "`", "<"} {
		marks += int64(strings.Count(text, mark))
	}
	return marks
}

func inlineWork(source string) (work int64) {
	start, at := 0, 0
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "- ") && strings.TrimSpace(line[2:]) != "" {
			work, start = work+countMarks(source[start:at])*int64(at-start), at
		}
		at += len(line)
	}
	return work + countMarks(source[start:])*int64(at-start)
}

// nesting estimates how many lists and quotes a line lies in.
func nesting(line string) (depth int) {
	rest := strings.TrimLeft(line, " \t")
	indent := len(line) - len(rest)
	for {
		marker := strings.TrimLeft(rest, "0123456789")
		isItem := len(marker) > 1 && strings.IndexByte("-+*.)", marker[0]) >= 0 && (marker[1] == ' ' || marker[1] == '\t')
		if !isItem && !strings.HasPrefix(marker, ">") {
			break
		}
		depth, rest = depth+1, strings.TrimLeft(marker[1:], " \t")
	}
	if depth > 0 {
		depth += indent / 2
	}
	return depth
}

// WhyUnchecked says why the rules do not see all of a file's text, or returns "".
func (d *Document) WhyUnchecked() string {
	source := strings.TrimSpace(d.Text.Source)
	switch {
	case d.Flaw == TooLarge:
		return tree.ErrTooLarge.Error()
	case tree.IsLFSPointer(d.Raw):
		return tree.ErrLFSPointer.Error() + "; check out with `lfs: true`, or keep the file out of LFS"
	case d.Settings != nil && d.Settings.Limit != "":
		return "not fully checked, since " + d.Settings.Limit
	case d.Limit != "":
		return "not fully checked, since " + d.Limit
	case strings.Count(source, "\x00") > d.Text.LineCount():
		return "it is full of NUL bytes, so it was not read as text; save it as UTF-8"
	case !strings.Contains(source, "\n") && strings.Contains(source, "\r"):
		return "its lines end in a bare carriage return, so it was read as one line; save it with LF or CRLF"
	}
	return d.unclosedComment()
}

// unclosedComment describes a comment that swallows the text below it. Claude Code sends such text all the same.
func (c *Content) unclosedComment() string {
	for _, b := range c.Markdown.Blocks {
		text := strings.TrimSpace(c.Markdown.Of(b))
		if b.Kind == markdown.HTML && strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->") {
			line, _ := c.Text.Position(b.Start)
			return fmt.Sprintf("the `<!--` on line %d is never closed, so what follows it is not checked, although Claude gets it; add `-->`", line)
		}
	}
	return ""
}
