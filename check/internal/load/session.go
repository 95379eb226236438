package load

import (
	"cmp"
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
	why     string
	flaw    Flaw
	by      *Document
	tooDeep bool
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
			s.refused[doc] = refusal{why: "it is a fifth hop of imports, and Claude Code stops after four", by: importer, tooDeep: true}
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
