package tree

import (
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/internal/textfile"
)

// Patterns is a list of patterns in .gitignore syntax.
type Patterns []pattern

type pattern struct {
	glob string
	// start and end are the plain text around its wildcards, which rules out most paths at little cost.
	start, end                 string
	negated, dirOnly, anchored bool
}

// ParsePatterns reads the lines of a .gitignore.
func ParsePatterns(lines []string) Patterns {
	var patterns Patterns
	for _, line := range lines {
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		// Braces are plain characters here, and "dir/**" is what lies inside dir.
		p.glob = escapeBraces.Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(p.glob, "/**") {
			p.glob += "/*"
		}
		const special = `*?[]\/`
		p.start, p.end = p.glob[:strings.IndexAny(p.glob+"*", special)], p.glob[strings.LastIndexAny(p.glob, special)+1:]
		patterns = append(patterns, p)
	}
	return patterns
}

var escapeBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// decide applies the last pattern that matches the path itself.
func (patterns Patterns) decide(p string, isDir bool) (matched, decided bool) {
	name := p[strings.LastIndexByte(p, '/')+1:]
	for i := len(patterns) - 1; i >= 0; i-- {
		pattern, subject := &patterns[i], name
		if pattern.anchored {
			subject = p
		}
		mayMatch := (isDir || !pattern.dirOnly) && strings.HasPrefix(subject, pattern.start) && strings.HasSuffix(subject, pattern.end)
		if mayMatch && doublestar.MatchUnvalidated(pattern.glob, subject) {
			return !pattern.negated, true
		}
	}
	return false, false
}

// Match reports whether the patterns cover a file, or a folder above it.
func (patterns Patterns) Match(file string) bool {
	return anyLevel(file, false, func(p string, isDir bool) bool {
		matched, _ := patterns.decide(p, isDir)
		return matched
	})
}

func anyLevel(p string, isDir bool, matches func(p string, isDir bool) bool) bool {
	for i := range len(p) {
		if p[i] == '/' && i > 0 && matches(p[:i], true) {
			return true
		}
	}
	return matches(p, isDir)
}

type ignoreCache struct {
	mu    sync.Mutex
	byDir map[string]Patterns
}

// Ignored reports whether the tree's .gitignore files cover a path, which need not exist.
// A clone's private excludes do not count, so a checkout and its commit agree.
func (t *Tree) Ignored(p string, isDir bool) bool {
	return t.ignores.covers(p, isDir, func(file string) ([]byte, error) { return (&Tree{listing: t.listing}).Read(file) })
}

func (c *ignoreCache) covers(p string, isDir bool, read func(string) ([]byte, error)) bool {
	return !IsAbs(p) && anyLevel(p, isDir, func(p string, isDir bool) bool {
		for dir := Parent(p); ; dir = Parent(dir) {
			if matched, decided := c.in(dir, read).decide(strings.TrimPrefix(p[len(dir):], "/"), isDir); decided || dir == "" {
				return matched
			}
		}
	})
}

func (c *ignoreCache) in(dir string, read func(string) ([]byte, error)) Patterns {
	c.mu.Lock()
	defer c.mu.Unlock()
	patterns, known := c.byDir[dir]
	if !known {
		if content, err := read(Join(dir, ".gitignore")); err == nil {
			patterns = ParsePatterns(strings.Split(textfile.Source(content), "\n"))
		}
		if c.byDir == nil {
			c.byDir = map[string]Patterns{}
		}
		c.byDir[dir] = patterns
	}
	return patterns
}
