package toolchain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Parser fills a manifest from its file and those that it includes. What cannot be read or decoded leaves the manifest open.
type Parser struct {
	*Manifest
	Tree *tree.Tree

	format *Format
	// ownText, if set, stands in for the manifest's own file.
	ownText *string
	visited map[string]bool
}

// text returns a file of the manifest once, and "" after that.
func (p *Parser) text(file string) string {
	if p.visited[file] {
		return ""
	}
	p.visited[file] = true
	return p.textAgain(file)
}

// textAgain returns a file that may be included under several names. A limit ends any cycle.
func (p *Parser) textAgain(file string) string {
	const mostFiles = 200
	if len(p.texts) == mostFiles {
		p.Open = true
		return ""
	}
	if p.ownText != nil && file == p.Path {
		return p.keep(*p.ownText)
	}
	raw, err := p.Tree.Read(file)
	p.Open = p.Open || tree.IsLFSPointer(raw)
	p.note(err)
	return p.keep(textfile.Source(raw))
}

// keep records a file's text for searches, and returns it.
func (p *Parser) keep(text string) string {
	text = textfile.AsSeen(text)
	active := text
	if marks := p.format.Inactive; marks != "" {
		isInactive := func(line string) bool { return strings.ContainsAny(line[:1], marks) }
		active = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), isInactive), "")
	}
	p.texts = append(p.texts, active)
	return text
}

// words lets each word of the manifest count as a task, and returns its text.
func (p *Parser) words() string {
	p.isWords = true
	return p.text(p.Path)
}

// note keeps the first error.
func (p *Parser) note(err error) {
	if err != nil && p.Flaw == nil {
		p.Open, p.Flaw = true, err
	}
}

// decode returns a file of the manifest as a value.
func (p *Parser) decode(file string) node {
	root, err := decode(file, p.textAgain(file))
	if err != nil && p.Flaw == nil {
		p.Damaged = file
	}
	p.note(err)
	return root
}

// addKeys lists the keys of some tables as tasks, each of which runs its value.
func (p *Parser) addKeys(tables ...node) {
	for name, body := range membersOf(tables...) {
		p.Tasks[name] = fmt.Sprint(body.value)
	}
}

// add lists tasks whose bodies are not read.
func (p *Parser) add(names ...string) {
	for _, name := range names {
		if name != "" {
			p.Tasks[name] = ""
		}
	}
}

// addMatches lists what the groups of a pattern find in a text.
func (p *Parser) addMatches(names pattern, text string) {
	for _, match := range names.all(text) {
		p.add(match[1:]...)
	}
}

// firstFile returns the first of some paths that is a file, or "".
func (p *Parser) firstFile(dir string, names ...string) string {
	for _, name := range names {
		file := tree.Join(dir, name)
		if _, kind := p.Tree.Resolve(file); kind == tree.File {
			return file
		}
		if other := p.Tree.OtherCase(file); other != "" && p.Tree.Stat(other) == tree.File {
			return other
		}
	}
	return ""
}

// dependenciesIn makes the format whose names are the dependencies that a manifest declares.
func dependenciesIn(name string) *Format {
	return &Format{Names: []string{name}, Parse: func(p *Parser) {
		p.text(p.Path)
		p.add(p.dependencies()...)
	}}
}
