package load

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// maxWalked bounds the paths visited through links and outside the repository, since links to links multiply.
// A linked folder counts as linkCost paths.
const maxWalked, linkCost = 200_000, 20

// entry is one way in which a file is found.
type entry struct {
	// path is where the file is found, and resolved where its links lead.
	path, resolved string
	kind           tree.Kind
	typ            Type
	home           string
	bundle         string
	name           string
	flaw           Flaw
	belongs        string
	// origin is that of a memory file's folder.
	origin       string
	user, plugin bool
	// onlyAsLink marks a place for a folder. What lies there matters only if it is a broken link.
	onlyAsLink bool
	// role is that of a file of the type Settings.
	role setup.Kind
	// place is that of another agent's file.
	place *agentPlace
	doc   *Document
}

type scanner struct {
	*Project
	config  string
	plugins map[string]*pluginFolder
	// pluginFiles holds the hooks and servers of plugins, by path.
	pluginFiles map[string]entry
	entries     []*entry
	seen        map[string]bool
	walked      int
}

// scan lists every file that may instruct Claude, sorted by the path at which it is found, and the candidates for any other role.
func (p *Project) scan() ([]*entry, []string, error) {
	s := &scanner{Project: p, config: filepath.ToSlash(p.options.ConfigDir), seen: map[string]bool{}, plugins: map[string]*pluginFolder{}, pluginFiles: map[string]entry{}}
	var candidates, manifests []string
	for file, kind := range p.Tree.Files("") {
		switch {
		case isManifest(file):
			manifests = append(manifests, file)
		case kind == tree.Symlink || hasDocumentName(file) || strings.Contains(file, ".claude") || strings.HasSuffix(file, ".cursorrules") || strings.HasSuffix(file, serversName):
			candidates = append(candidates, file)
		}
	}
	s.readManifests(manifests)
	for _, file := range slices.Concat(manifests, slices.Sorted(maps.Keys(s.pluginFiles))) {
		if kind := p.Tree.Stat(file); kind == tree.File || kind == tree.Symlink {
			candidates = append(candidates, file)
		}
	}
	for _, file := range candidates {
		if p.Tree.Stat(file) != tree.Symlink {
			s.consider(file, file, p.Tree.Stat(file))
		} else if s.worthFollowing(file) {
			s.walk(file, s.consider)
		}
	}
	s.scanBeyondListing()
	s.scanMemoryFolders()
	s.scanBundles()
	if s.walked > maxWalked {
		return nil, nil, fmt.Errorf("there are more than %d linked folders, or %d paths in them; remove the links that multiply them", maxWalked/linkCost, maxWalked)
	}
	slices.SortStableFunc(s.entries, func(a, b *entry) int { return cmp.Compare(a.path, b.path) })
	return s.entries, candidates, nil
}

func hasMarkdownName(file string) bool {
	return len(file) > 3 && strings.EqualFold(file[len(file)-3:], ".md")
}

// worthFollowing keeps discovery from reading every link of a repository.
func (s *scanner) worthFollowing(link string) bool {
	return path.Base(link) == ".claude" || strings.Contains("/"+link, "/.claude/") || s.inPlugin(link) != nil || s.classify(link) != nil
}

func (s *scanner) consider(found, resolved string, kind tree.Kind) {
	if kind == tree.Submodule && found == resolved {
		return
	}
	if e := s.classify(found); e != nil {
		s.add(e, found, resolved, kind)
	}
}

func (s *scanner) add(e *entry, found, resolved string, kind tree.Kind) {
	if !s.seen[found] {
		s.seen[found] = true
		e.path, e.resolved, e.kind = found, resolved, kind
		s.entries = append(s.entries, e)
	}
}

// walk visits the file at a path, or all that lies below it, through links. A broken link is visited too.
func (s *scanner) walk(found string, visit func(found, resolved string, kind tree.Kind)) {
	if resolved, kind := s.disk.Resolve(found); kind != tree.Missing || s.isLink(found) {
		holder, _ := s.disk.Resolve(tree.Parent(found))
		s.descend(found, resolved, kind, []string{holder}, visit)
	}
}

func (s *scanner) isLink(found string) bool {
	dir, _ := s.disk.Resolve(tree.Parent(found))
	return s.disk.Stat(tree.Join(dir, path.Base(found))) == tree.Symlink
}

func (s *scanner) descend(found, resolved string, kind tree.Kind, above []string, visit func(found, resolved string, kind tree.Kind)) {
	if s.walked++; s.walked > maxWalked {
		return
	}
	if kind != tree.Dir {
		visit(found, resolved, kind)
		return
	}
	// A link to a folder above itself would only find the same files again.
	holder := above[len(above)-1]
	if slices.Contains(above, resolved) || found != resolved && tree.Within(holder, resolved) {
		return
	}
	if tree.Parent(resolved) != holder {
		s.walked += linkCost
	}
	names := s.disk.List(resolved)
	if len(names) == 0 && s.disk.Stat(tree.Join(resolved, skillName)) == tree.File {
		names = []string{skillName} // an ignored folder is not listed
	}
	for _, name := range names {
		if name != "node_modules" && name != ".git" {
			next, kind := s.disk.Resolve(tree.Join(resolved, name))
			s.descend(tree.Join(found, name), next, kind, append(above, resolved), visit)
		}
	}
}

// scanBeyondListing looks where git does not: in the user's folders, above the repository, and in ignored folders that Claude visits.
func (s *scanner) scanBeyondListing() {
	var folders []string
	if s.config != "" {
		for _, name := range []string{claudeName, "rules", "skills", "commands", "agents", "agent-memory"} {
			s.walk(path.Join(s.config, name), s.consider)
		}
		s.walk(path.Join(s.config, "settings.json"), s.consider)
		s.walk(".claude/agent-memory", s.consider)
		s.walk(".claude/agent-memory-local", s.consider)
		folders = s.parentFolders()
	}
	if s.options.Everything {
		s.walk(tree.Join(s.options.Dir, ".claude/settings.local.json"), s.consider)
	}
	for _, file := range append([]string{tree.Join(s.options.Dir, claudeName)}, s.options.Reads...) {
		folders = append(folders, foldersDownTo(tree.Parent(file))[1:]...)
	}
	for _, folder := range folders {
		for _, name := range []string{claudeName, localName, agentsName, ".claude/" + claudeName, ".claude/" + agentsName, ".claude/rules"} {
			s.walk(tree.Join(folder, name), s.consider)
		}
	}
}

// parentFolders lists the folders above the repository, outermost first; without the user's folders there are none.
func (p *Project) parentFolders() []string {
	var folders []string
	for dir := p.Tree.Abs(""); p.options.ConfigDir != "" && filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		folders = append(folders, filepath.ToSlash(dir))
	}
	slices.Reverse(folders)
	return folders
}

// foldersDownTo lists the root and each folder on the way to dir.
func foldersDownTo(dir string) []string {
	folders := []string{""}
	if dir == "" || tree.IsAbs(dir) {
		return folders
	}
	for i := range len(dir) {
		if dir[i] == '/' {
			folders = append(folders, dir[:i])
		}
	}
	return append(folders, dir)
}

// scanBundles adds the Markdown files in each skill's folder. What looks like another skill in there is one of them.
func (s *scanner) scanBundles() {
	skills := map[string]*entry{}
	for _, e := range s.entries {
		if e.typ == Skill && e.kind == tree.File && strings.EqualFold(path.Base(e.path), skillName) && e.bundle != "" {
			skills[tree.Parent(e.path)] = e
		}
	}
	owner := func(file string) *entry {
		for dir := tree.Parent(file); dir != tree.Parent(dir); dir = tree.Parent(dir) {
			if skill := skills[dir]; skill != nil && skill.path != file {
				return skill
			}
		}
		return nil
	}
	bundled := func(skill *entry) *entry {
		return &entry{typ: SkillFile, home: skill.home, bundle: skill.bundle, name: skill.name, user: skill.user, plugin: skill.plugin, flaw: skill.flaw}
	}
	var outermost []*entry
	for _, e := range s.entries {
		skill := owner(e.path)
		switch {
		case skill == nil && skills[tree.Parent(e.path)] == e:
			outermost = append(outermost, e)
		case skill != nil && (e.typ == AgentsMD || e.flaw != NoFlaw) && !e.onlyAsLink:
			found := *e
			*e = *bundled(skill)
			e.path, e.resolved, e.kind = found.path, found.resolved, found.kind
		}
	}
	for _, skill := range outermost {
		s.walk(tree.Parent(skill.path), func(found, resolved string, kind tree.Kind) {
			if kind == tree.File && hasMarkdownName(found) {
				s.add(bundled(skill), found, resolved, kind)
			}
		})
	}
}

// Layout tells a tree where instruction files lie. A repository is opened with it before anything is discovered there.
var Layout = tree.Layout{
	// Claude Code loads these whether git ignores them or not.
	Unignored: []string{
		"!CLAUDE.md", "!CLAUDE.local.md", "!AGENTS.md", "!.claude",
		"!**/.claude/rules", "!**/.claude/skills", "!**/.claude/skills/*", "!**/.claude/commands", "!**/.claude/agents",
		"!**/.claude/agent-memory", "!**/.claude/agent-memory/*", "!**/.claude/**/*.md", "**/.claude/worktrees",
	},
	Forerunner: func(file string) bool { return path.Base(file) == "CLAUDE.md" || path.Base(file) == "AGENTS.md" },
	LikelyRead: func(file string) bool {
		name := path.Base(file)
		return hasDocumentName(name) || strings.HasPrefix(name, ".") || strings.Contains(file, ".claude/") || name == "package.json" || name == "Makefile"
	},
}
