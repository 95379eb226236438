package configured

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// PluginPaths is the source of a marketplace's plugin, or a part that a manifest lists.
var PluginPaths = newKind("plugin-path", pluginPathsOn)

func pluginPathsOn(on *claim.Page) (found []*reference) {
	doc := on.Doc
	if doc.Settings == nil {
		return nil
	}
	add := func(in setup.Literal, base, written string) *reference {
		r := newReference(doc.Text.Source, in, base, path.Clean(written))
		if r.Ref != "." && !strings.ContainsAny(written, "{<$") {
			found = append(found, r)
		}
		return r
	}
	for _, plugin := range doc.Settings.Plugins {
		root := tree.Join(doc.Home, plugin.Folder)
		if plugin.Source.Value != "" {
			r := add(plugin.Source, doc.Home, plugin.Folder)
			r.lead, r.advice = "the plugin `"+plugin.Name+"` cannot be installed: its source is", "correct the path, or remove the entry"
		}
		if !on.Exists(root) {
			continue
		}
		for _, part := range plugin.Parts {
			r := add(part.Literal, root, part.Value)
			r.lead, r.advice = "the plugin `"+plugin.Name+"` takes `"+part.Key+"` from", "correct the path, or remove it"
			if strings.Contains(r.Ref, "*") {
				r.advice = "name each path, since patterns are not expanded"
			}
			if plugin.Source.Value != "" {
				r.Subject = plugin.Name + " " + r.Ref
			}
			// A manifest from a template names the usual folders, whether the plugin has such parts or not.
			if r.Ref == part.Key {
				r.need = likely
			}
		}
	}
	return found
}
