package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Load is a text that reaches Claude.
type Load struct {
	Document *Document
	// ImportedBy is the file whose import brought this one, or nil.
	ImportedBy *Document
	// Listing is set where Text is only the line that offers a skill, command or subagent.
	Listing bool
	Text    string
	// Note says what Claude Code cut, if anything.
	Note string
}

// Session follows what Claude Code loads, from its launch through the files that it reads.
type Session struct {
	project *Project
	sent    map[*Document]bool
	listed  map[*Document]bool
	names   map[string]*Document
	// blocker is the first CLAUDE.md of the launch, which turns AGENTS.md off.
	blocker *Document
	// refused holds why a file that was reached did not load.
	refused map[*Document]refusal
}

type refusal struct {
	why  string
	flaw Flaw
	by   *Document
}

// reached is a file at the end of a chain of imports.
type reached struct {
	doc, importer *Document
}

// NewSession launches Claude Code in the project's folder, and returns what it loads.
func (p *Project) NewSession() (*Session, []Load) {
	s := &Session{project: p, sent: map[*Document]bool{}, listed: map[*Document]bool{}, names: map[string]*Document{}, refused: map[*Document]refusal{}}
	visited := map[*Document]bool{}
	loads, _ := s.instructions(p.user, visited)
	folders := slices.Concat(p.parentFolders(), foldersDownTo(p.options.Dir))
	for _, folder := range folders {
		more, claudeMD := s.instructions(p.byHome[folder], visited)
		loads, s.blocker = append(loads, more...), cmp.Or(s.blocker, claudeMD)
	}
	for _, folder := range folders {
		loads = append(loads, s.fallback(p.byHome[folder], nil, visited)...)
	}
	for _, memory := range p.Memories {
		if index := memory.Index; memory.Origin == "auto" && index != nil && index.Flaw == NoFlaw && p.settings.AutoMemoryEnabled != "false" {
			load := Load{Document: index, Text: index.Sent()}
			if index.CutLine > 0 {
				load.Note = index.cutNotice()
			}
			loads = append(loads, load)
		}
	}
	return s, append(loads, s.launchListing()...)
}

// Read returns what reading a file adds to the session.
func (s *Session) Read(file string) []Load {
	p := s.project
	var loads []Load
	scoped := func(entries []*entry, home string) {
		if !tree.IsAbs(home) && !tree.Within(file, home) {
			return
		}
		relative := tree.Relative(home, file)
		if tree.IsAbs(home) {
			relative = tree.Relative(home, p.Tree.Abs(file))
		}
		matches := func(scope *Scope) bool { return scope != nil && scope.Matches(relative) }
		loads = append(loads, s.rules(entries, map[*Document]bool{}, matches)...)
		loads = append(loads, s.skills(entries, matches)...)
	}
	if !tree.Within(file, p.options.Dir) {
		return nil
	}
	scoped(p.user, p.options.Dir)
	for _, folder := range slices.Concat(p.parentFolders(), foldersDownTo(tree.Parent(file))) {
		if !tree.IsAbs(folder) && !tree.Within(p.options.Dir, folder) {
			loads = append(loads, s.enter(folder)...)
		}
		scoped(p.byHome[folder], folder)
	}
	return loads
}

// enter loads what a folder below the launch folder brings, whichever of its files is read.
func (s *Session) enter(folder string) []Load {
	entries, visited := s.project.byHome[folder], map[*Document]bool{}
	loads, claudeMD := s.instructions(entries, visited)
	return slices.Concat(loads, s.fallback(entries, claudeMD, visited), s.skills(entries, isUnscoped))
}

func isUnscoped(scope *Scope) bool { return scope == nil }

// instructions loads a folder's CLAUDE.md files and unscoped rules. It also returns the first CLAUDE.md that says anything.
func (s *Session) instructions(entries []*entry, visited map[*Document]bool) (loads []Load, claudeMD *Document) {
	files := func(typ Type) {
		for _, e := range outerFirst(entries, typ) {
			loads = append(loads, s.send(s.expand(e, visited))...)
			if claudeMD == nil && visited[e.doc] && e.doc.stripped() != "" {
				claudeMD = e.doc
			}
		}
	}
	files(ClaudeMD)
	loads = append(loads, s.rules(entries, visited, isUnscoped)...)
	files(LocalMD)
	return loads, claudeMD
}

// fallback loads a folder's AGENTS.md files, unless a CLAUDE.md of the launch or the one beside them turns that off.
func (s *Session) fallback(entries []*entry, beside *Document, visited map[*Document]bool) (loads []Load) {
	for _, e := range outerFirst(entries, AgentsMD) {
		if blocker := cmp.Or(beside, s.blocker); blocker != nil && !s.project.settings.BothFiles {
			s.refused[e.doc] = refusal{why: blocker.FoundAt() + " loads instead, and nothing imports this file", flaw: Hidden, by: blocker}
		} else {
			loads = append(loads, s.send(s.expand(e, visited))...)
		}
	}
	return loads
}

// outerFirst picks the entries of a type, a folder's own file before the one in its .claude.
func outerFirst(entries []*entry, typ Type) []*entry {
	picked := ofType(entries, typ)
	slices.SortStableFunc(picked, func(a, b *entry) int { return cmp.Compare(len(a.path), len(b.path)) })
	return picked
}

func ofType(entries []*entry, typ Type) []*entry {
	var picked []*entry
	for _, e := range entries {
		if e.typ == typ && !e.onlyAsLink {
			picked = append(picked, e)
		}
	}
	return picked
}

// rules loads those of a folder's rules, and of their imports, whose own scope is wanted.
func (s *Session) rules(entries []*entry, visited map[*Document]bool, wanted func(*Scope) bool) (loads []Load) {
	for _, e := range ofType(entries, Rule) {
		if !e.user && e.path != e.resolved && !s.inReach(e.resolved) && !tree.Within(e.resolved, e.home) {
			s.refused[e.doc] = refusal{why: "it is a link that leaves the project"}
			continue
		}
		files := slices.DeleteFunc(s.expand(e, visited), func(file reached) bool { return !wanted(scopeOf(file.doc.Front)) })
		loads = append(loads, s.send(files)...)
	}
	return loads
}

func (s *Session) inReach(file string) bool { return tree.Within(file, s.project.options.Dir) }

// expand returns an entry's file and all that it imports, depth first.
func (s *Session) expand(e *entry, visited map[*Document]bool) []reached {
	var files []reached
	var visit func(doc, importer *Document, found string, hop int)
	visit = func(doc, importer *Document, found string, hop int) {
		switch {
		case visited[doc] || doc.Flaw.Unread():
		case hop > maxHops:
			s.refused[doc] = refusal{why: string(ImportTooDeep), by: importer}
		case importer != nil && !e.user && !s.inReach(doc.Path):
			s.refused[doc] = refusal{why: "it is imported from outside the launch folder, which needs approval in an interactive session"}
		case s.project.excludes(found) || s.project.excludes(doc.Path):
			s.refused[doc] = refusal{why: "claudeMdExcludes covers it", flaw: Excluded}
		default:
			visited[doc], files = true, append(files, reached{doc, importer})
			for _, imp := range doc.Imports {
				if imp.Document != nil {
					visit(imp.Document, doc, imp.Target, hop+1)
				}
			}
		}
	}
	visit(e.doc, nil, e.path, 0)
	return files
}

func (s *Session) send(files []reached) (loads []Load) {
	for _, file := range files {
		if !s.sent[file.doc] && !textfile.IsUTF16(file.doc.Raw) {
			s.sent[file.doc] = true
			loads = append(loads, Load{Document: file.doc, ImportedBy: file.importer, Text: file.doc.stripped(), Note: file.doc.caveat()})
		}
	}
	return loads
}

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
		if refused.why == string(ImportTooDeep) {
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
