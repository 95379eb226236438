package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/setting"
	"github.com/claudevet/claudevet/internal/textfile"
)

// maxValues bounds what aliases can blow a small file up to.
const maxValues = 200_000

// Parse reads a configuration. Its globs count from the root and from dir, the folder that holds it.
func Parse(name, dir string, raw []byte, ruleIDs []string) (*Config, error) {
	c := &Config{Path: name, Raw: raw, Dir: dir}
	text := textfile.Decode(raw)
	decoder := yaml.NewDecoder(strings.NewReader(expandIndent(textfile.Valid(text.Source))))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return c, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: not valid YAML: %s%s", name, strings.TrimPrefix(err.Error(), "yaml: "), pastingHint(text))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, fmt.Errorf("%s: holds more than one YAML document; remove the `---` between them", name)
	}
	p := &parser{name: name, dir: dir, ruleIDs: ruleIDs}
	p.mapping(document.Content[0], p.topKeys(c))
	if p.err != nil {
		return nil, p.err
	}
	p.pairs(document.Content[0], func(key, _ *yaml.Node) { c.Keys = append(c.Keys, key.Value) })
	return c, nil
}

// pastingHint names what is often copied along from a web page, and that YAML's own errors do not.
func pastingHint(text *textfile.Text) string {
	for _, stray := range [][2]string{{"\u00a0", "a no-break space"}, {"```", "a Markdown fence"}} {
		if at := strings.Index(text.Source, stray[0]); at >= 0 {
			return fmt.Sprintf("; line %d holds %s", text.LineNumber(at), stray[1])
		}
	}
	return ""
}

// Keys lists the top-level keys.
func Keys() []string { return slices.Sorted(maps.Keys(new(parser).topKeys(&Config{}))) }

// expandIndent lets a file be indented with tabs, which YAML forbids.
func expandIndent(source string) string {
	var expanded strings.Builder
	for line := range strings.Lines(source) {
		rest := strings.TrimLeft(line, "\t")
		expanded.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return expanded.String()
}

// parser keeps the first error, so that reading needs no check after each value.
type parser struct {
	name, dir string
	ruleIDs   []string
	values    int
	err       error
}

type keys map[string]func(*yaml.Node)

func (p *parser) topKeys(c *Config) keys {
	return keys{
		"version": func(n *yaml.Node) {
			if version := scalar(p, n, setting.Count); version > FormatVersion {
				p.fail(n, "format version %d needs a newer claudevet; this one reads up to %d", version, FormatVersion)
			}
		},
		"min-score":     func(n *yaml.Node) { c.MinScore = new(scalar(p, n, setting.Score)) },
		"max-drop":      func(n *yaml.Node) { c.MaxDrop = new(scalar(p, n, setting.Count)) },
		"fail-on":       func(n *yaml.Node) { c.FailOn = scalar(p, n, finding.ParseSeverity) },
		"ratchet":       func(n *yaml.Node) { c.Ratchet = new(scalar(p, n, setting.Bool)) },
		"stale-days":    func(n *yaml.Node) { c.StaleDays = scalar(p, n, setting.Count) },
		"token-budget":  func(n *yaml.Node) { c.TokenBudget = scalar(p, n, setting.Count) },
		"model":         func(n *yaml.Node) { c.Model = p.text(n) },
		"budget":        func(n *yaml.Node) { c.Budget = scalar(p, n, setting.USD) },
		"timeout":       func(n *yaml.Node) { c.Timeout = scalar(p, n, setting.Duration) },
		"gate-analysis": func(n *yaml.Node) { c.GateAnalysis = new(scalar(p, n, setting.Bool)) },
		"exclude":       func(n *yaml.Node) { c.Exclude = p.globs(n) },
		"rules":         func(n *yaml.Node) { c.Rules = p.severities(n) },
		"locked":        func(n *yaml.Node) { c.Locked = listOf(p, n, p.rule) },
		"overrides":     func(n *yaml.Node) { c.Overrides = listOf(p, n, p.override) },
		"ignore":        func(n *yaml.Node) { c.Ignore = listOf(p, n, p.ignore) },
		"include": func(n *yaml.Node) {
			for _, item := range listOf(p, n, p.include) {
				c.Include, c.Includes = append(c.Include, item.Globs...), append(c.Includes, item)
			}
		},
	}
}

func (p *parser) include(node *yaml.Node) Include { return Include{p.name, node.Line, p.globs(node)} }

func (p *parser) override(node *yaml.Node) Override {
	var o Override
	p.mapping(node, keys{
		"files": func(n *yaml.Node) { o.Files = p.globs(n) },
		"rules": func(n *yaml.Node) { o.Rules = p.severities(n) },
	})
	if len(o.Files) == 0 || len(o.Rules) == 0 {
		p.fail(node, "an override needs `files` and `rules`")
	}
	return o
}

func (p *parser) ignore(node *yaml.Node) Ignore {
	i := Ignore{In: p.name, Line: node.Line}
	p.mapping(node, keys{
		"rule":   func(n *yaml.Node) { i.Rule = p.rule(n) },
		"file":   func(n *yaml.Node) { i.File = p.globs(n) },
		"ref":    func(n *yaml.Node) { i.Ref = p.text(n) },
		"quote":  func(n *yaml.Node) { i.Quote = p.text(n) },
		"reason": func(n *yaml.Node) { i.Reason = p.text(n) },
	})
	switch {
	case i.Rule == "":
		p.fail(node, "a dismissal needs a `rule`")
	case i.Reason == "":
		p.fail(node, "a dismissal needs a `reason`")
	case len(i.File) == 0 && i.Ref == "" && i.Quote == "":
		p.fail(node, "a dismissal needs a `file` or a `ref`; to silence %s everywhere, set it to off under `rules`", i.Rule)
	}
	return i
}

func (p *parser) severities(node *yaml.Node) map[string]finding.Severity {
	severities := map[string]finding.Severity{}
	p.pairs(node, func(key, value *yaml.Node) {
		severities[p.rule(key)] = scalar(p, value, func(text string) (finding.Severity, error) {
			if on, err := setting.Bool(text); err == nil && !on {
				return Off, nil
			}
			severity, err := finding.ParseSeverity(text)
			if err != nil {
				err = fmt.Errorf("%w, or off", err)
			}
			return severity, err
		})
	})
	return severities
}

func (p *parser) rule(node *yaml.Node) string {
	id := p.text(node)
	if !slices.Contains(p.ruleIDs, id) {
		p.fail(node, "unknown rule %q; did you mean %q?", id, setting.Nearest(id, p.ruleIDs))
	}
	return id
}

func (p *parser) globs(node *yaml.Node) Globs {
	return slices.Compact(slices.Concat(listOf(p, node, p.glob)...))
}

// glob returns a pattern as it counts from the root and from the file's folder.
func (p *parser) glob(item *yaml.Node) Globs {
	glob := p.text(item)
	if !strings.Contains(glob, "/") && !strings.Contains(glob, `\[`) {
		glob = strings.ReplaceAll(glob, `\`, "/")
	}
	if glob == "" || !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > 8 {
		p.fail(item, "%q is not a valid glob with at most 8 pairs of braces", glob)
	}
	if strings.HasPrefix(glob, "!") {
		p.fail(item, "%q: a glob cannot be negated", glob)
	}
	glob = strings.ReplaceAll(glob, string(unreadable), "?")
	// A leading slash is either an anchor or the path of a file outside the repository.
	return Globs{path.Clean(glob), path.Join(p.dir, strings.TrimPrefix(glob, "/"))}
}

func (p *parser) mapping(node *yaml.Node, known keys) {
	p.pairs(node, func(key, value *yaml.Node) {
		read, ok := known[key.Value]
		if !ok {
			p.fail(key, "unknown key %q; did you mean %q?", key.Value, setting.Nearest(key.Value, slices.Sorted(maps.Keys(known))))
		} else if !isNull(value) {
			read(value)
		}
	})
}

func (p *parser) pairs(node *yaml.Node, visit func(key, value *yaml.Node)) {
	if node = p.follow(node); node.Kind != yaml.MappingNode {
		if !isNull(node) {
			p.fail(node, "expected `key: value` pairs")
		}
		return
	}
	lines := map[string]int{}
	for i := 0; i+1 < len(node.Content) && p.err == nil; i += 2 {
		key := node.Content[i]
		if first, twice := lines[key.Value]; twice {
			p.fail(key, "%q is already set on line %d", key.Value, first)
		}
		lines[key.Value] = key.Line
		visit(key, node.Content[i+1])
	}
}

// listOf takes a lone value for a list of one.
func listOf[T any](p *parser, node *yaml.Node, read func(*yaml.Node) T) (values []T) {
	if node = p.follow(node); node.Kind != yaml.SequenceNode {
		return []T{read(node)}
	}
	for i := 0; i < len(node.Content) && p.err == nil; i++ {
		values = append(values, read(node.Content[i]))
	}
	return values
}

func (p *parser) text(node *yaml.Node) string {
	if node = p.follow(node); node.Kind != yaml.ScalarNode {
		p.fail(node, "expected a single value, not a list or a map")
	}
	return strings.TrimSpace(node.Value)
}

func scalar[T any](p *parser, node *yaml.Node, read func(string) (T, error)) T {
	value, err := read(p.text(node))
	if err != nil {
		p.fail(node, "%v", err)
	}
	return value
}

func (p *parser) follow(node *yaml.Node) *yaml.Node {
	if p.values++; p.values > maxValues {
		p.fail(node, "aliases expand to more than %d values", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (p *parser) fail(node *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.name, node.Line, fmt.Sprintf(format, args...))
	}
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }
