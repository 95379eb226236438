package toolchain

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Parser fills a manifest from its file and those that it includes. What cannot be read or decoded leaves the manifest open.
type Parser struct {
	*Manifest
	Tree *tree.Tree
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

func (p *Parser) keep(text string) string {
	text = textfile.AsSeen(text)
	p.texts = append(p.texts, text)
	return text
}

// note keeps the first error.
func (p *Parser) note(err error) {
	if err != nil && p.Flaw == nil {
		p.Open, p.Flaw = true, err
	}
}

// decodeJSON allows comments and trailing commas, as Bun, Deno and Turborepo do.
func (p *Parser) decodeJSON(into any) {
	raw := []byte(p.text(p.Path))
	var err error
	if !json.Valid(raw) {
		raw, err = hujson.Standardize(append(raw, '\n'))
	}
	p.note(err)
	p.note(json.Unmarshal(raw, into))
}

func (p *Parser) decodeTOML(into any) {
	p.note(toml.Unmarshal([]byte(p.text(p.Path)), into))
}

func (p *Parser) decodeYAML(file string, into any) {
	p.note(yaml.Unmarshal([]byte(p.textAgain(file)), into))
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
func (p *Parser) addMatches(pattern func() *regexp.Regexp, text string) {
	for _, match := range pattern().FindAllStringSubmatch(text, -1) {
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

// stringsIn returns a value that is one string or a list of them, as a list.
func stringsIn(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			if text, ok := item.(string); ok {
				all = append(all, text)
			}
		}
	}
	return all
}

// addPluginTasks lists the tasks of the well-known plugins whose ids a text holds.
func (p *Parser) addPluginTasks(tasksOf map[string]string, text string) {
	for id, tasks := range tasksOf {
		if strings.Contains(text, id) {
			p.add(strings.Fields(tasks)...)
		}
	}
}
