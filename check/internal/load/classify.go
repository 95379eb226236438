package load

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

const (
	claudeName  = "CLAUDE.md"
	localName   = "CLAUDE.local.md"
	agentsName  = "AGENTS.md"
	skillName   = "SKILL.md"
	indexName   = "MEMORY.md"
	serversName = ".mcp.json"
)

var folderFiles = map[string]Type{claudeName: ClaudeMD, localName: LocalMD, agentsName: AgentsMD}

// misspelt maps, in lower case, the names that people give to a folder's instructions to the ones that load.
var misspelt = map[string]string{
	"claude.md": claudeName, ".claude.md": claudeName, "claude.local.md": localName, ".claude.local.md": localName, "agents.md": agentsName,
}

var claudeFolders = map[string]Type{"rules": Rule, "skills": Skill, "commands": Command, "agents": Subagent}

// classify says what a file would be to Claude Code, from the path at which it is found. It returns nil for any other file.
func (s *scanner) classify(found string) *entry {
	if rest, ok := strings.CutPrefix(found, s.config+"/"); ok && s.config != "" {
		e := s.inClaudeFolder(s.config, rest)
		if e != nil {
			e.user, e.home = true, ""
		}
		return e
	}
	if e := s.configuresPlugin(found); e != nil {
		return e
	}
	if plugin := s.inPlugin(found); plugin != nil {
		if e := s.inPluginFolder(plugin, found); e != nil {
			return e
		}
	}
	if at := strings.LastIndex("/"+found, "/.claude/"); at >= 0 {
		dot := found[:at+len(".claude")]
		if e := s.inClaudeFolder(dot, found[len(dot)+1:]); e != nil {
			e.home = tree.Parent(dot)
			return e
		}
	}
	dir, name := tree.Parent(found), path.Base(found)
	switch {
	case folderFiles[name] != "":
		return &entry{typ: folderFiles[name], home: dir}
	case name == skillName:
		return &entry{typ: Skill, home: homeOfForeign(dir), bundle: s.realFolder(dir), name: path.Base(dir), flaw: Foreign}
	case name == serversName:
		return &entry{typ: Settings, role: setup.Servers, home: dir}
	case name == ".claude":
		return &entry{typ: ClaudeMD, home: dir, onlyAsLink: true}
	}
	// Elsewhere claude.md and agents.md are pages about Claude and agents.
	if right := misspelt[strings.ToLower(name)]; right != "" && (dir == "" || right != agentsName && s.isPackage(dir)) {
		return s.misnamed(dir, right)
	}
	return nil
}

func (s *scanner) misnamed(dir, right string) *entry {
	if s.disk.Stat(tree.Join(dir, right)) != tree.Missing {
		return nil
	}
	return &entry{typ: folderFiles[right], home: dir, flaw: WrongName, belongs: tree.Join(dir, right)}
}

func (s *scanner) isPackage(dir string) bool {
	return slices.ContainsFunc([]string{"package.json", "go.mod", "pyproject.toml", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json"},
		func(name string) bool { return s.Tree.Stat(tree.Join(dir, name)) == tree.File })
}

// homeOfForeign returns the folder that holds another tool's hidden folder, such as .agents, or else the root.
func homeOfForeign(dir string) string {
	if at := strings.Index("/"+dir, "/."); at > 0 {
		return dir[:at-1]
	}
	return ""
}

func (s *scanner) realFolder(dir string) string {
	resolved, _ := s.disk.Resolve(dir)
	return resolved
}

// inClaudeFolder classifies the file at rest below a .claude folder or the user's config directory.
func (s *scanner) inClaudeFolder(dot, rest string) *entry {
	folder, below, nested := strings.Cut(rest, "/")
	if !nested {
		switch right := misspelt[strings.ToLower(rest)]; {
		case rest == claudeName || rest == agentsName:
			return &entry{typ: folderFiles[rest]}
		case right == localName:
			return &entry{typ: LocalMD, flaw: WrongPlace, belongs: tree.Join(tree.Parent(dot), localName)}
		case right == claudeName:
			return s.misnamed(dot, right)
		case rest == "settings.json" || rest == "settings.local.json":
			return &entry{typ: Settings}
		case (rest == serversName || rest == "mcp.json") && dot != s.config:
			return &entry{typ: Settings, role: setup.Servers, flaw: WrongPlace, belongs: tree.Join(tree.Parent(dot), serversName)}
		case claudeFolders[rest] != "":
			return &entry{typ: claudeFolders[rest], onlyAsLink: true}
		}
		return nil
	}
	switch folder {
	case "rules", "skills", "commands", "agents":
		return s.inTypedFolder(claudeFolders[folder], tree.Join(dot, folder), below)
	case "rule", "skill":
		e := s.inTypedFolder(claudeFolders[folder+"s"], tree.Join(dot, folder), below)
		if e == nil || e.flaw != NoFlaw || e.onlyAsLink {
			return nil
		}
		e.flaw, e.belongs = WrongPlace, tree.Join(dot, folder+"s", below)
		return e
	case "agent-memory", "agent-memory-local":
		if agent, file, ok := strings.Cut(below, "/"); ok && hasMarkdownName(file) {
			e := memoryEntry("agent", s.realFolder(tree.Join(dot, folder, agent)), file)
			e.name = agent
			return e
		}
	}
	return nil
}

// inTypedFolder classifies the file at below in a folder of rules, skills, commands or subagents.
func (s *scanner) inTypedFolder(typ Type, folder, below string) *entry {
	extension := path.Ext(below)
	stem := strings.TrimSuffix(below, extension)
	switch {
	case extension == "" && !strings.Contains(below, "/"):
		return &entry{typ: typ, onlyAsLink: true}
	case typ == Skill:
		return s.inSkillsFolder(folder, below)
	case typ == Command && strings.Contains(below, "/") && s.isSkillFolder(tree.Join(folder, tree.Parent(below))):
		// Among commands too, a folder with a SKILL.md is one skill.
		if path.Base(below) == skillName {
			return &entry{typ: Skill, name: strings.ReplaceAll(tree.Parent(below), "/", ":"), bundle: s.realFolder(tree.Join(folder, tree.Parent(below)))}
		}
	case extension == ".md":
		return &entry{typ: typ, name: strings.ReplaceAll(stem, "/", ":")}
	case typ == Rule && slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(extension)):
		return &entry{typ: Rule, flaw: WrongName, belongs: tree.Join(folder, stem+".md")}
	}
	return nil
}

func (s *scanner) isSkillFolder(dir string) bool {
	_, kind := s.disk.Resolve(tree.Join(dir, skillName))
	return kind == tree.File
}

func (s *scanner) inSkillsFolder(folder, below string) *entry {
	dir, file := tree.Parent(below), path.Base(below)
	if !strings.EqualFold(file, skillName) {
		if dir != "" || path.Ext(file) != ".md" || strings.EqualFold(file, "README.md") || folderFiles[file] != "" {
			return nil
		}
		name := strings.TrimSuffix(file, ".md")
		return &entry{typ: Skill, name: name, flaw: WrongPlace, belongs: tree.Join(folder, name, skillName)}
	}
	if dir == "" {
		return &entry{typ: Skill, flaw: WrongPlace}
	}
	e := &entry{typ: Skill, name: path.Base(dir), bundle: s.realFolder(tree.Join(folder, dir))}
	switch {
	case file != skillName && (strings.Contains(dir, "/") || s.disk.Stat(tree.Join(e.bundle, skillName)) != tree.Missing):
		return nil
	case file != skillName:
		e.flaw, e.belongs = WrongName, tree.Join(folder, dir, skillName)
	case strings.Contains(dir, "/"):
		e.flaw, e.belongs = WrongPlace, tree.Join(folder, e.name, skillName)
	}
	return e
}
