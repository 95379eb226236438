package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var flawReasons = map[Flaw]string{
	Dangling:     "it is a link to nothing",
	LinkLoop:     "it is a link in a loop",
	LeadsOutside: "it is a link that leaves the repository, which only `--user` follows",
	Unseen:       "it is a link into a submodule or an ignored folder, and was not followed",
	NotRegular:   "it is not a regular file",
	TooLarge:     "it is larger than 4 MiB",
	Garbled:      "it is UTF-16 or binary, which reaches Claude as garbage",
	Flattened:    "it holds only a path, as a symlink does once it has become text",
	WrongName:    "Claude Code does not look for this name",
	WrongPlace:   "Claude Code does not look in this place",
	Archived:     "it is archived",
	Foreign:      "it lies outside .claude/skills",
}

// decideLoading launches a session, tries every trigger in it, and records for each file when it loads.
func (p *Project) decideLoading() {
	s, launch := p.NewSession()
	p.Launch = launch
	record := func(loads []Load, when When, why string) {
		for _, load := range loads {
			if doc := load.Document; !load.Listing && doc.Loads == "" {
				doc.Loads, doc.Why, doc.ImportedBy = when, why, load.ImportedBy
				if doc.Type == Imported && load.ImportedBy != nil {
					doc.Home = load.ImportedBy.Home
				}
			}
		}
	}
	record(launch, AtLaunch, "")
	folders := slices.Sorted(maps.Keys(p.byHome))
	for _, folder := range folders {
		if !tree.IsAbs(folder) && folder != p.options.Dir && s.inReach(folder) {
			record(s.enter(folder), OnDemand, "when a file in "+folder+"/ is read")
		}
	}
	for _, folder := range folders {
		if tree.IsAbs(folder) || s.inReach(folder) || tree.Within(p.options.Dir, folder) {
			s.recordScoped(p.byHome[folder])
		}
	}
	s.recordScoped(p.user)
	for _, memory := range p.Memories {
		p.decideMemory(memory)
	}
	for _, doc := range p.Documents {
		if doc.Loads == "" {
			s.decideRest(doc)
		}
	}
}

func (s *Session) recordScoped(entries []*entry) {
	for _, load := range s.rules(entries, map[*Document]bool{}, func(scope *Scope) bool { return scope != nil }) {
		doc := load.Document
		doc.Scope, doc.ImportedBy = scopeOf(doc.Front), load.ImportedBy
		if doc.Loads, doc.Why = OnDemand, "when a file matching "+doc.Scope.String()+" is read"; doc.Scope.Dead() {
			doc.Loads, doc.Why = Never, "no file can match its paths"
		}
	}
}

func (p *Project) decideMemory(memory *Memory) {
	index := memory.Index
	if index == nil || index.Loads != "" || index.Flaw != NoFlaw {
		return
	}
	switch {
	case memory.Agent != nil:
		index.Loads, index.Why = OnDemand, "when the subagent "+memory.Agent.Name+" starts"
	case memory.Origin == "agent":
		index.Loads, index.Why = Never, "no subagent here has this name and a matching `memory` key"
	case memory.Origin == "codex":
		index.Loads = AtLaunch
	case memory.Origin == "auto":
		index.Loads, index.Why = Never, "auto memory is turned off"
	default:
		index.Loads, index.Why = OnDemand, "when a session uses this memory folder"
	}
}

// decideRest settles a file that no trigger sends by itself.
func (s *Session) decideRest(doc *Document) {
	refused, wasRefused := s.refused[doc]
	doc.Loads = Never
	switch {
	case doc.Flaw == Dropped:
		doc.Why = doc.WhyDropped()
	case doc.Flaw != NoFlaw && doc.Type == SkillFile:
		doc.Why = "its skill does not load"
	case doc.Flaw != NoFlaw:
		doc.Why = flawReasons[doc.Flaw]
	case wasRefused && !s.listed[doc] && (doc.Type.FollowsImports() || refused.flaw == Hidden):
		doc.Why, doc.Flaw = refused.why, refused.flaw
		if refused.flaw == Hidden {
			doc.HiddenBy = refused.by
		}
		if refused.tooDeep {
			refused.by.loseImport(doc)
		}
	case doc.Type == Imported:
		doc.Why = "no file that loads imports it"
	case doc.Type.FollowsImports():
		doc.Why = "it lies outside the launch folder"
	default:
		doc.Loads, doc.Why = OnDemand, s.trigger(doc)
	}
}

func (d *Document) loseImport(lost *Document) {
	for i := range d.Imports {
		if imp := &d.Imports[i]; imp.Document == lost {
			imp.Fault, imp.Meant = ImportTooDeep, lost.Path
		}
	}
}

func (s *Session) trigger(doc *Document) string {
	found := doc.entries[0]
	switch {
	case doc.Type == SkillFile:
		return "when Claude opens it from the skill " + cmp.Or(found.name, doc.Bundle)
	case doc.Type == MemoryTopic:
		return "when Claude opens it from the memory index"
	case doc.Type == Settings:
		return "it configures Claude Code, and is not sent"
	case found.plugin:
		return "when its plugin is installed and it is called"
	case s.project.settings.SkillOverrides[doc.Name] == "off" && doc.Type != Subagent:
		return "when `skillOverrides` no longer turns it off"
	case !s.listed[doc] && doc.Scope != nil:
		return "when it is called, once a file matching " + doc.Scope.String() + " is read"
	case !s.listed[doc]:
		return "when it is called in a session launched in " + cmp.Or(doc.Home, ".") + "/"
	case doc.Type == Subagent:
		return "when the subagent " + doc.Name + " starts"
	case !s.project.Offers(doc):
		return "when the user types /" + doc.Name
	}
	return "when /" + doc.Name + " is called"
}
