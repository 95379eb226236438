package load

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Active is the hooks and servers of one file that take effect.
type Active struct {
	Document *Document
	// When is the condition for that, and "" for every session.
	When    string
	Hooks   []setup.Hook
	Servers []setup.Server
}

// Active lists the hooks and servers that a session can get, those of every session first. It takes a project's servers as approved.
func (p *Project) Active() []Active {
	var all []Active
	atLaunch := map[*Document]bool{}
	add := func(doc *Document, when string) {
		if doc == nil || atLaunch[doc] || doc.Setup() == nil || doc.Setup().Void {
			return
		}
		atLaunch[doc] = when == ""
		active := Active{Document: doc, When: when, Servers: slices.DeleteFunc(slices.Clone(doc.Setup().Servers), func(s setup.Server) bool {
			return s.Lost || when == "" && p.disables(s)
		})}
		if p.settings.DisableAllHooks != "true" {
			active.Hooks = doc.Setup().Hooks
		}
		all = append(all, active)
	}
	for _, file := range p.settingsFiles {
		add(p.At(file), "")
	}
	for _, folder := range foldersDownTo(p.options.Dir) {
		// A plugin's file may do without `mcpServers`, which a project's may not.
		if doc := p.At(tree.Join(folder, serversName)); doc != nil && !setup.Parse(setup.Servers, doc.Text.Source).Void {
			add(doc, "")
		}
	}
	lost := p.lostPlugins()
	for _, doc := range p.Documents {
		switch {
		case doc.Loads == Never || doc.InPlugin && lost[doc.Home]:
		case doc.Settings == nil:
			add(doc, doc.Why)
		case doc.InPlugin:
			add(doc, "when its plugin is installed")
		}
	}
	return all
}

func (p *Project) disables(server setup.Server) bool {
	return slices.ContainsFunc(p.settings.DisabledServers, func(name setup.Literal) bool { return name.Value == server.Name.Value })
}

// lostPlugins returns the roots of the plugins that fail as a whole.
func (p *Project) lostPlugins() map[string]bool {
	lost := map[string]bool{}
	for _, doc := range p.Documents {
		if doc.Settings != nil && slices.ContainsFunc(doc.Settings.Faults, func(f setup.Fault) bool { return f.Loss == setup.LossOfPlugin }) {
			lost[doc.Home] = true
		}
	}
	return lost
}
