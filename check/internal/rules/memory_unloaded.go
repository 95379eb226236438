package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/internal/textfile"
)

var memoryUnloaded = &Rule{
	ID: "memory-unloaded", Kind: finding.Loading, Severity: finding.Med,
	Summary: "No subagent loads a folder of agent memory.",
	Explanation: "`.claude/agent-memory/NAME/MEMORY.md` is sent only to the subagent whose `name` is NAME and whose frontmatter says `memory: project` " +
		"(`local` for `agent-memory-local`, `user` for the config directory). Where the repository has no subagent of that name the finding is low, since a plugin " +
		"or someone's own subagent may be the one. A folder that an instruction names by its path stays quiet, and so does a user's folder without a subagent here.\n\n" +
		"Add the key, rename the folder after the subagent, or delete it.",
	Example: strings.Replace(memoryExampleIndex, "memory: project\n", "", 1) + "- Filter orders by tenant first.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		files := folder.Files()
		if folder.Origin != "agent" || folder.Agent != nil || len(files) == 0 {
			return
		}
		name, scope := path.Base(folder.Dir), memoryScope(folder)
		f := finding.Finding{
			Subject: "folder", Ref: name, Severity: finding.Low, Message: fmt.Sprintf("no subagent here is named `%s`, so nothing loads this memory", name),
			Suggestion: "rename the folder after its subagent, or delete it",
		}
		if i := slices.IndexFunc(p.Documents, func(doc *load.Document) bool { return doc.Type == load.Subagent && doc.Name == name }); i >= 0 {
			agent := p.Documents[i]
			// A broken subagent has its own finding, and instructions may send each subagent to its folder.
			if agent.Flaw != load.NoFlaw || p.instructionsHold("agent-memory/<") || p.instructionsHold("agent-memory/{") {
				return
			}
			f.Severity, f.Related = finding.Med, []finding.Place{{File: agent.Path, Line: max(agent.Front.Get("memory").Line, 1)}}
			f.Message = fmt.Sprintf("the subagent `%s` does not say `memory: %s`, so it never gets this memory", name, scope)
			f.Suggestion = fmt.Sprintf("put `memory: %s` in the frontmatter of `%s`, or delete the folder", scope, agent.Path)
		} else if scope == "user" {
			return // the subagent may belong to another project
		}
		if p.instructionsHold(path.Base(path.Dir(folder.Dir)) + "/" + name) {
			return
		}
		for _, file := range files {
			f.TokensSaved += textfile.Tokens(file.Text.Source)
		}
		p.Report(files[0].Document, f)
	}),
}

func (p *Pass) instructionsHold(text string) bool {
	return slices.ContainsFunc(p.Documents, func(doc *load.Document) bool { return !doc.IsMemory() && strings.Contains(doc.Text.Source, text) })
}

// memoryScope is the value of a subagent's `memory` key that loads a folder.
func memoryScope(folder *memory.Folder) string {
	switch {
	case folder.Files()[0].User:
		return "user"
	case strings.Contains(folder.Dir, "/agent-memory-local/"):
		return "local"
	}
	return "project"
}
