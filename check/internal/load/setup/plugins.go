package setup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Manifest is what a plugin.json, or a plugin's entry in a marketplace, says of where its parts lie.
type Manifest struct {
	Name string
	// Source is an entry's `source`, and Folder where that leads from the marketplace's root.
	Source Literal
	Folder string
	// Sole is where an entry has `"strict": false`, which makes it the plugin's only manifest. It is nil without.
	Sole  *Literal
	Parts []Part
}

// Part is a path, from the plugin's root, under a key such as `skills` or `hooks`.
type Part struct {
	Literal
	Key string
}

// partEndings holds the keys that take paths, each with the ending that it demands.
var partEndings = map[string]string{
	"skills": "", "commands": "", "outputStyles": "", "themes": "", "workflows": "", "agents": ".md", "hooks": ".json", "mcpServers": "", "lspServers": ".json",
}

func (r *reader) plugin(root *value) {
	r.holdTo(root, "plugin")
	r.Plugins = []Manifest{{Name: root.get("name").scalar(), Folder: ".", Parts: r.parts(root)}}
}

func (r *reader) marketplace(root *value) {
	r.holdTo(root, "marketplace")
	if !root.get("plugins").is(list) {
		return
	}
	pluginRoot := root.get("metadata").get("pluginRoot").scalar()
	for _, entry := range root.get("plugins").items {
		if !entry.is(object) {
			continue
		}
		r.listed = &Manifest{Name: cmp.Or(entry.get("name").scalar(), "?")}
		r.holdTo(entry, "entry")
		r.pluginSource(entry.get("source"), pluginRoot)
		if strict := entry.get("strict"); strict.scalar() == "false" {
			r.listed.Sole = &strict.key.Literal
		}
		if r.listed.Parts = r.parts(entry); r.listed.Folder != "" {
			r.Plugins = append(r.Plugins, *r.listed)
		}
	}
	r.listed = nil
}

func (r *reader) pluginSource(source *value, pluginRoot string) {
	if !source.is(text) {
		return
	}
	r.listed.Source = source.Literal
	switch written := source.Value; {
	case written == "." || strings.HasPrefix(written, "./"):
		r.listed.Folder = path.Clean(written)
	case pluginRoot != "" && written != "" && !strings.Contains(written, "/"):
		r.listed.Folder = path.Join(pluginRoot, written)
	default:
		f := unrooted(source, "source")
		if pluginRoot != "" {
			f.Advice, f.Fix = "write the folder's name alone, or its path from the marketplace's root after `./`", nil
		}
		if isInside(written) {
			r.listed.Folder = path.Join(pluginRoot, written)
		}
		r.void(f)
	}
}

// isInside reports whether a path would stay in its folder, had it `./` before it.
func isInside(written string) bool {
	return written != "" && !strings.HasPrefix(written, "..") && !strings.HasPrefix(written, "/") && !strings.ContainsAny(written, `:$\~`)
}

func unrooted(v *value, key string) Fault {
	f := at(v, Fault{Subject: key + " path", Cause: fmt.Sprintf("a path in `%s` must start with `./`", key), Advice: "give a path inside the folder that holds `.claude-plugin`"})
	if isInside(v.Value) {
		f.Advice, f.Fix, f.Sure = "write `./"+v.Value+"`", []Literal{{"./", v.Start, v.Start}}, true
	}
	return f
}

// parts returns the paths of a manifest, and reads the hooks and servers that it holds itself.
func (r *reader) parts(manifest *value) (parts []Part) {
	for key, member := range manifest.members() {
		if _, takesPaths := partEndings[key]; !takesPaths {
			continue
		}
		for _, element := range member.elements() {
			switch isInline := element.is(object); {
			case element.is(text):
				if r.partPath(key, element) {
					parts = append(parts, Part{element.Literal, key})
				}
			case isInline && key == "hooks":
				r.hooks(element)
			case isInline && key == "mcpServers":
				r.servers(element)
			case isInline && (key == "lspServers" || key == "commands" && element == member):
			default:
				r.void(at(element, Fault{Subject: key, Cause: fmt.Sprintf("`%s` takes paths, not %s", key, element.kind), Advice: "give each as a string that starts with `./`, or remove the key"}))
			}
		}
	}
	return parts
}

// partPath reports whether Claude Code looks for something at a path of a manifest.
func (r *reader) partPath(key string, v *value) bool {
	f := at(v, Fault{Subject: key + " " + v.Value})
	switch ending := partEndings[key]; {
	case key == "mcpServers" && strings.Contains(v.Value, "://"):
		return false // a bundle to download
	case !strings.HasPrefix(v.Value, "./") && (key != "skills" || v.Value != "."):
		r.void(unrooted(v, key))
		return isInside(v.Value)
	case !strings.HasSuffix(v.Value, ending):
		f.Cause, f.Advice = fmt.Sprintf("`%s` takes `%s` files, and `%s` is none", key, ending, v.Value), "name each file, or remove the key"
		r.void(f)
		return false
	case key == "skills" && slices.Contains([]string{".md", ".json"}, path.Ext(v.Value)):
		f.Cause, f.Advice = "`skills` takes folders, not files", "name the folder that holds the SKILL.md"
		if folder, ok := strings.CutSuffix(v.Value, "/SKILL.md"); ok && r.source[v.Start:v.End] == v.Value {
			f.Fix = v.becomes(folder)
		}
		// The usual folder is read whatever the manifest says.
		f.Minor = path.Dir(path.Dir(v.Value)) == "skills"
		r.lose(OfPlugin, fmt.Sprintf("`%s` fails to load", v.Value), f)
	}
	return true
}
