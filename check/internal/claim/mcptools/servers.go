package mcptools

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// pluginPrefix starts the name of a plugin's server, which goes on with the plugin's name.
const pluginPrefix = "plugin_"

type server struct{ file, target string }

// declared returns a world's servers, under the names that their tools carry.
var declared = claim.Once(func(w *claim.World) map[string]server {
	servers := map[string]server{}
	for _, doc := range w.Project.Documents {
		if doc.Settings == nil || doc.Flaw != load.NoFlaw || doc.Settings.Kind == setup.Marketplace {
			continue
		}
		for _, s := range doc.Settings.Servers {
			if doc.InPlugin {
				servers[asInToolName(pluginPrefix+pluginName(w, doc.Home)+"_"+s.Name.Value)] = server{doc.Path, s.Target}
			}
			if !doc.InPlugin || doc.Path == ".mcp.json" {
				servers[asInToolName(s.Name.Value)] = server{doc.Path, s.Target}
			}
		}
	}
	return servers
})

func pluginName(w *claim.World, root string) string {
	if manifest := w.Project.At(tree.Join(root, ".claude-plugin/plugin.json")); manifest != nil && manifest.Settings != nil && len(manifest.Settings.Plugins) == 1 {
		return manifest.Settings.Plugins[0].Name
	}
	return path.Base(root)
}

func asInToolName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r < 0x80 && vocab.IsWordByte(byte(r)) {
			return r
		}
		return '_'
	}, name)
}

// successor returns the one server that the change adds with the command or URL of an old one, or "".
func successor(w *claim.World, old server) (heir string) {
	for name, s := range declared(w) {
		if _, existed := declared(w.Base)[name]; existed || s.target != old.target || s.target == "" {
			continue
		}
		if heir != "" {
			return ""
		}
		heir = name
	}
	return heir
}
