package load

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// precedence orders the roles of a file that is found in several.
var precedence = []Type{ClaudeMD, LocalMD, Rule, Skill, Subagent, Command, AgentsMD, MemoryIndex, MemoryTopic, Settings, SkillFile}

func (e *entry) rank() int {
	rank := slices.Index(precedence, e.typ) * 2
	switch {
	case e.flaw != NoFlaw:
		rank += 200
	case e.plugin:
		rank += 100
	}
	if e.path != e.resolved {
		rank++
	}
	return rank
}

// admit makes one document, as yet unread, of the entries that lead to each file.
func (p *Project) admit(entries []*entry) []*Document {
	var docs []*Document
	for _, e := range entries {
		flaw, at := p.flawOfLink(e), e.resolved
		if flaw != NoFlaw {
			at = p.brokenLink(e.path)
		}
		reason := cmp.Or(p.reasonToLeaveOut(e, at), p.reasonNotToFollow(flaw, at))
		// What lies at the launch folder or above bears on how the rest loads, so it is read even if it is not checked.
		if reason != "" && (e.flaw != NoFlaw || e.plugin || e.typ == SkillFile || !tree.Within(p.options.Dir, e.home)) {
			if !e.onlyAsLink || flaw != NoFlaw {
				p.LeftOut = append(p.LeftOut, LeftOut{Path: at, Reason: reason})
			}
			continue
		}
		if e.doc = p.byPath[at]; e.doc == nil {
			e.doc = &Document{Path: at, Flaw: flaw, leftOut: reason}
			p.byPath[at], docs = e.doc, append(docs, e.doc)
		}
		if e.doc.entries = append(e.doc.entries, e); reason == "" {
			e.doc.leftOut = ""
		}
	}
	for _, doc := range docs {
		doc.takeRole()
	}
	return docs
}

func (d *Document) takeRole() {
	slices.SortStableFunc(d.entries, func(a, b *entry) int { return cmp.Compare(a.rank(), b.rank()) })
	first := d.entries[0]
	d.Type, d.Home, d.Bundle, d.Name, d.Belongs, d.Flaw = first.typ, first.home, first.bundle, first.name, first.belongs, cmp.Or(d.Flaw, first.flaw)
	inToolFolder := strings.Contains("/"+d.Path, "/.")
	d.Shipped = first.flaw == Foreign && !inToolFolder || !tree.IsAbs(d.Home) && tree.IsTemplate(d.Home)
	for _, e := range d.entries {
		if e.path != d.Path {
			d.Aliases, d.Shipped = append(d.Aliases, e.path), d.Shipped || isVendored(d.Path)
		}
		d.User, d.Shipped = d.User || e.user, d.Shipped || e.plugin
	}
	d.InPlugin = first.plugin
}

func (p *Project) flawOfLink(e *entry) Flaw {
	switch e.kind {
	case tree.File:
		return NoFlaw
	case tree.Missing:
		if p.Tree.Ignored(e.resolved, e.onlyAsLink) {
			return Unseen
		}
		return Dangling
	case tree.Loop:
		return LinkLoop
	case tree.Outside:
		return LeadsOutside
	case tree.Submodule:
		return Unseen
	}
	return NotRegular
}

// reasonNotToFollow leaves out a link that may well work. One that is committed with an absolute path is a fault instead.
func (p *Project) reasonNotToFollow(flaw Flaw, link string) string {
	if p.options.Everything || flaw != Unseen && flaw != LeadsOutside {
		return ""
	}
	if target, _ := p.disk.Link(link); tree.IsAbs(target) && p.Tree.Tracked(link) {
		return ""
	}
	return flawReasons[flaw]
}

// brokenLink returns the real path of a link itself.
func (p *Project) brokenLink(found string) string {
	dir, _ := p.disk.Resolve(tree.Parent(found))
	return tree.Join(dir, path.Base(found))
}

// settle draws what follows from a document's content, and reports whether it is an instruction file after all.
func (p *Project) settle(doc *Document) bool {
	if doc.Flaw == NoFlaw && doc.Type != SkillFile && !doc.IsMemory() && p.holdsOnlyAPath(doc) {
		doc.Flaw = Flattened
	}
	keep := !doc.entries[0].onlyAsLink || doc.Flaw == Flattened || doc.Flaw.Unread() && doc.Flaw != TooLarge
	if doc.isArchived() {
		doc.Flaw = Archived
	}
	doc.FrontHooks = doc.frontHooks()
	switch doc.Type {
	case Settings:
		if doc.Settings = new(setup.File); doc.Flaw != Archived {
			doc.Settings = setup.Parse(doc.entries[0].role, doc.Text.Source)
		}
	case Rule, Skill:
		doc.Scope = scopeOf(doc.Front)
		// A skill that lies too deep may have the folders above it in its name.
		if name := doc.Front.Get("name").Value; doc.Flaw == WrongPlace && doc.Bundle != "" && strings.HasSuffix(name, "-"+doc.Name) && !strings.ContainsAny(name, `/\:`) {
			doc.Belongs = tree.Join(tree.Parent(tree.Parent(doc.Belongs)), name, skillName)
		}
	case Subagent:
		doc.Name = doc.Front.Get("name").Value
		if doc.Flaw == NoFlaw && !doc.entries[0].plugin && doc.WhyDropped() != "" {
			doc.Flaw = Dropped
		}
	}
	if !keep {
		delete(p.byPath, doc.Path)
	}
	return keep
}

func (p *Project) holdsOnlyAPath(doc *Document) bool {
	target := strings.TrimSpace(doc.Text.Source)
	if target == "" || len(target) > 250 || strings.ContainsAny(target, " \n") || !strings.ContainsAny(target, "./") || doc.isGarbled() {
		return false
	}
	resolved, kind := p.Tree.Resolve(tree.Join(tree.Parent(doc.Path), target))
	return resolved != doc.Path && (kind == tree.File && hasMarkdownName(resolved) || kind == tree.Dir && doc.entries[0].onlyAsLink)
}

// addFiles reads, as documents, those of some files that classify gives a role and that have none yet.
func (p *Project) addFiles(files []string, classify func(file string) *entry) ([]*Document, error) {
	var entries []*entry
	for _, file := range files {
		e := classify(file)
		if e == nil {
			continue
		}
		if e.resolved, e.kind = p.disk.Resolve(file); e.kind != tree.Dir && p.byPath[e.resolved] == nil && p.byPath[file] == nil {
			e.path, entries = file, append(entries, e)
		}
	}
	docs := p.admit(entries)
	return docs, p.readAll(docs)
}

var archiveWords = strings.Fields("archive archives archived attic backup backups deprecated disabled inactive legacy obsolete old parked retired unused")

// isArchived reports whether a plugin, or a skill that does not load, lies below a folder that says it is retired.
func (d *Document) isArchived() bool {
	above := ""
	switch isSkill := (d.Type == Skill || d.Type == SkillFile) && d.Bundle != ""; {
	case d.InPlugin && d.Flaw == NoFlaw:
		above = tree.Parent(d.Home)
	case isSkill && (d.Flaw == WrongPlace || d.Flaw == Foreign):
		above = tree.Relative(d.Home, tree.Parent(d.Bundle))
	}
	return slices.ContainsFunc(strings.Split(above, "/"), isArchiveFolder)
}

// isArchiveFolder takes `_archive`, `old-2025` and `skills-disabled`, but not `database-backup`.
func isArchiveFolder(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "skills" || word == "plugins" })
	return len(words) == 1 && slices.Contains(archiveWords, words[0])
}

const inVendoredFolder, inFixtureFolder = "in a vendored folder", "in a fixture folder"

// isVendored is for a file that loads all the same, by a link or an import. Its references are to another repository.
func isVendored(resolved string) bool {
	return !tree.IsAbs(resolved) && tree.IsVendored(tree.Parent(resolved))
}

// reasonToLeaveOut says why the file at a real path is not checked, or returns "".
func (p *Project) reasonToLeaveOut(e *entry, resolved string) string {
	// A skill or a folder of rules may be called "fixtures"; only the folders around it count.
	around := e.home
	switch e.typ {
	case SkillFile:
		around = tree.Join(around, strings.TrimPrefix(tree.Parent(resolved), e.bundle))
	case Included:
		around = ""
	}
	if e.flaw == Foreign {
		around = tree.Join(around, tree.Parent(e.bundle))
	}
	return p.reasonAround(around, e.path, resolved)
}

func (p *Project) reasonAround(around, found, resolved string) string {
	switch {
	case p.options.Everything:
	case p.options.Exclude.Match(found) || p.options.Exclude.Match(resolved):
		return "excluded by the configuration"
	case tree.IsAbs(resolved) || p.options.Include.Match(found) || p.options.Include.Match(resolved):
	case tree.IsVendored(around):
		return inVendoredFolder
	case tree.IsFixture(around):
		return inFixtureFolder
	}
	return ""
}

// withholds reports whether a file stays unread. Reports show what is read, and a CI job keeps its token in such files.
func (p *Project) withholds(resolved string) bool {
	return secret.IsFile(resolved) && !p.options.Everything
}

// Checks reports whether a file that bears on what loads is also among the Documents.
func (p *Project) Checks(doc *Document) bool { return doc.leftOut == "" }

func (p *Project) dropLeftOut() {
	p.Documents = slices.DeleteFunc(p.Documents, func(doc *Document) bool {
		if doc.leftOut != "" {
			p.LeftOut = append(p.LeftOut, LeftOut{Path: doc.Path, Reason: doc.leftOut})
		}
		return doc.leftOut != ""
	})
	p.LeftOut = slices.DeleteFunc(p.LeftOut, func(left LeftOut) bool { return p.byPath[left.Path] != nil && p.byPath[left.Path].leftOut == "" })
	slices.SortStableFunc(p.LeftOut, func(a, b LeftOut) int { return cmp.Compare(a.Path, b.Path) })
	p.LeftOut = slices.CompactFunc(p.LeftOut, func(a, b LeftOut) bool { return a.Path == b.Path })
}
