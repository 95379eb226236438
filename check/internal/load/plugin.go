package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// pluginFolder is a place, a folder or one file, from which a plugin takes skills, commands or subagents.
type pluginFolder struct {
	root, path string
	typ        Type
	// isStray is set on a folder inside .claude-plugin that no manifest lists.
	isStray bool
}

func isManifest(file string) bool {
	name := path.Base(file)
	return (name == "plugin.json" || name == "marketplace.json") && path.Base(tree.Parent(file)) == ".claude-plugin"
}

func manifestRole(file string) setup.Kind {
	if path.Base(file) == "plugin.json" {
		return setup.Plugin
	}
	return setup.Marketplace
}

// hookPlaces says, for the folders in which people put a hooks.json, where those hooks belong.
var hookPlaces = map[string]string{".claude": ".claude/settings.json", ".claude-plugin": "hooks/hooks.json"}

// configuresPlugin classifies a manifest, the hooks or servers of a plugin, or a stray hooks.json. It returns nil for any other file.
func (s *scanner) configuresPlugin(found string) *entry {
	if isManifest(found) {
		return &entry{typ: Settings, role: manifestRole(found), home: tree.Parent(tree.Parent(found)), plugin: true}
	}
	if e, ok := s.pluginFiles[found]; ok {
		return &e
	}
	for _, stray := range []string{"/hooks.json", "/hooks/hooks.json"} {
		holder, ok := strings.CutSuffix(found, stray)
		if belongs := hookPlaces[path.Base(holder)]; ok && belongs != "" {
			return &entry{typ: Settings, role: setup.StrayHooks, home: tree.Parent(holder), flaw: WrongPlace, belongs: tree.Join(tree.Parent(holder), belongs)}
		}
	}
	return nil
}

func (s *scanner) readManifests(files []string) {
	for _, file := range files {
		// A manifest that cannot be read still marks a plugin, with its parts in the usual places. Reading it as a document tells why.
		raw, _ := s.Tree.Read(file)
		root, role := tree.Parent(tree.Parent(file)), manifestRole(file)
		plugins := setup.Parse(role, textfile.Source(raw)).Plugins
		if role == setup.Plugin && plugins == nil {
			s.addPlugin(root, nil)
		}
		for _, plugin := range plugins {
			s.addPlugin(tree.Join(root, plugin.Folder), plugin.Parts)
		}
	}
}

var (
	usualParts = [][2]string{{"skills", "skills"}, {"commands", "commands"}, {"agents", "agents"}, {"hooks", "hooks/hooks.json"}, {"mcpServers", serversName}}
	partRoles  = map[string]setup.Kind{"hooks": setup.PluginHooks, "mcpServers": setup.PluginServers}
)

func (s *scanner) addPlugin(root string, parts []setup.Part) {
	for _, part := range parts {
		s.addPart(root, part.Key, part.Value)
	}
	for _, usual := range usualParts {
		// A file that another plugin's manifest names was written for that plugin's root.
		if _, isTaken := s.pluginFiles[tree.Join(root, usual[1])]; !isTaken {
			s.addPart(root, usual[0], usual[1])
		}
		if stray := tree.Join(root, ".claude-plugin", usual[1]); claudeFolders[usual[0]] != "" && !listsBelow(root, parts, stray) {
			s.plugins[stray] = cmp.Or(s.plugins[stray], &pluginFolder{root: root, path: stray, typ: claudeFolders[usual[0]], isStray: true})
		}
	}
}

func listsBelow(root string, parts []setup.Part, folder string) bool {
	return slices.ContainsFunc(parts, func(part setup.Part) bool { return tree.Within(tree.Join(root, part.Value), folder) })
}

func (s *scanner) addPart(root, key, written string) {
	// A plugin may offer the repository's own .claude, which is classified as that.
	if strings.Contains("/"+written, "/.claude/") && path.Base(written) != "hooks.json" {
		return
	}
	place := tree.Join(root, written)
	if role, isJSON := partRoles[key]; isJSON && path.Ext(place) == ".json" {
		s.pluginFiles[place] = entry{typ: Settings, role: role, home: root, plugin: true}
	} else if typ := claudeFolders[key]; typ != "" && (s.plugins[place] == nil || s.plugins[place].isStray) {
		s.plugins[place] = &pluginFolder{root: root, path: place, typ: typ}
	}
}

func (s *scanner) inPlugin(found string) *pluginFolder {
	for at := found; len(s.plugins) > 0; at = tree.Parent(at) {
		if folder := s.plugins[at]; folder != nil || at == tree.Parent(at) {
			return folder
		}
	}
	return nil
}

func (s *scanner) inPluginFolder(folder *pluginFolder, found string) *entry {
	dir, name := tree.Parent(found), path.Base(found)
	e := &entry{typ: folder.typ, home: folder.root, plugin: true}
	switch {
	case folder.path == folder.root && dir != folder.root:
		return nil
	case name == skillName:
		e.typ, e.name, e.bundle = Skill, path.Base(dir), s.realFolder(dir)
	case folder.typ != Skill && path.Ext(name) == ".md" && name != "README.md" && folderFiles[name] == "":
		e.name = strings.TrimSuffix(name, ".md")
	default:
		return nil
	}
	if folder.isStray {
		e.flaw, e.belongs = WrongPlace, tree.Join(folder.root, tree.Relative(tree.Parent(folder.path), found))
	}
	return e
}
