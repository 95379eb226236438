package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

var memoryDeadLink = &Rule{
	ID: "memory-dead-link", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A memory index points to a file that does not exist.",
	Explanation: "Claude is told of a memory, tries to open it and finds nothing. Links count, and so does a `name.md` or `[[name]]` that opens an entry or follows \"see\". " +
		"A target that git ignores, a name that some file of the repository has, and URLs, which are never fetched, stay quiet.\n\n" +
		"`claudevet fix` corrects a link whose file has another case or folder, and removes an entry whose file is gone. It asks first if the entry has more than one word, which may be all that is left of a rule.",
	Example: memoryExampleIndex + "- [Refunds](refunds.md) - join through payments\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		if folder.Index == nil {
			return
		}
		doc := folder.Index.Document
		for _, ref := range folder.Index.Refs {
			f := finding.Finding{Ref: ref.Written(), Subject: path.Clean(ref.Name)}
			switch {
			case ref.Misspelt && !p.existsForMemory(ref):
				way := escapeLink(ref.To.Way())
				f.Message, f.Suggestion = fmt.Sprintf("`%s` does not exist; the file is `%s`", ref.Name, ref.To.Way()), fmt.Sprintf("write `%s`", way)
				f.MovedTo, f.Edits, f.SureFix = ref.To.Path, []finding.Edit{replace(doc, ref.Start, ref.End, way)}, true
			case ref.To == nil && isPointer(ref) && !p.existsForMemory(ref):
				f.Message, f.Suggestion = fmt.Sprintf("`%s` does not exist", ref.Name), "correct the name, or remove the reference"
				f.TokensSaved = tokensBetween(doc, ref.Start, ref.End)
				if ref.IsEntry() && tree.Parent(ref.Target) == folder.Dir && strings.HasSuffix(ref.Name, ".md") {
					f.Suggestion, f.Edits = "remove the entry", []finding.Edit{deleteLines(doc, ref.Block.Start, ref.Block.End)}
					f.TokensSaved = tokensBetween(doc, ref.Block.Start, ref.Block.End)
					if f.SureFix = isOneWord(prose.Of(doc.Markdown, ref.Block)); !f.SureFix {
						f.Suggestion += ", or only the link if its words still hold"
					}
				}
			default:
				continue
			}
			p.ReportAt(doc, ref.Start, ref.End, f)
		}
	}),
}

// isOneWord is true of a text too short to state a fact. In a script without spaces, a whole sentence looks like one word.
func isOneWord(text string) bool {
	return !strings.ContainsFunc(strings.TrimSpace(text), func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxLatin1 })
}

func escapeLink(way string) string {
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", ":", "%3A").Replace(way)
}

// isPointer tells a reference to a topic from the mere mention of a file's name.
func isPointer(ref *memory.Ref) bool {
	if strings.ContainsAny(ref.Name, "<>{}$*") || strings.HasPrefix(ref.Name, "~") || strings.Contains(ref.Name, "...") {
		return false
	}
	if ref.Form == memory.Link {
		return true
	}
	source, stem := ref.From.Text.Source, strings.TrimSuffix(strings.TrimPrefix(ref.Name, "./"), ".md")
	isPattern := ref.Start > 0 && strings.IndexByte("*>}", source[ref.Start-1]) >= 0 && !strings.HasSuffix(source[:ref.Start], "**")
	// A name in capitals, such as README.md, belongs to the repository.
	if ref.Block.IsCode() || ref.Block.Kind == markdown.HTML || isPattern || strings.Contains(stem, "/") || stem == strings.ToUpper(stem) || strings.ContainsAny(stem[:1], "._-") {
		return false
	}
	const reach = 30
	before := " " + strings.TrimRight(strings.ToLower(source[max(ref.Block.Start, ref.Start-reach):ref.Start]), " \n`*[")
	return ref.Leads() && describesRest(ref) || vocab.EndsWith(strings.TrimSuffix(before, ":"), " see", "(see", " see also", " details", " details in", " notes in", " more in")
}

// describesRest is true where a name that opens an entry is its label rather than the subject of a sentence.
func describesRest(ref *memory.Ref) bool {
	rest := strings.TrimLeft(ref.From.Text.Source[ref.End:ref.Block.End], "`*] ")
	return prose.Key(rest) == "" || strings.IndexAny(rest, ":|-—–(") == 0
}

// existsForMemory is true unless the file is surely gone: memory also names the repository's files, from the root or by name alone.
func (p *Pass) existsForMemory(ref *memory.Ref) bool {
	disk, folder := p.Tree.WithIgnored(), ref.From.Folder
	there := func(file string) bool {
		_, kind := disk.Resolve(file)
		isFolder := path.Ext(file) == ""
		return kind != tree.Missing || !tree.IsAbs(file) && p.Tree.Ignored(file, isFolder) && !p.Tree.Ignored(ref.From.Path, false)
	}
	switch inRepository := strings.TrimPrefix(ref.Name, "/"); {
	case there(ref.Target), !strings.HasPrefix(ref.Name, "../") && (there(tree.Join(ref.From.Home, inRepository)) || there(tree.Join(inRepository))):
		return true
	case ref.Form != memory.Link:
		return len(p.Tree.Named(path.Base(ref.Name))) > 0
	}
	// A folder that was named by itself may remember another repository.
	return folder.Origin == "folder" && (tree.Parent(ref.Target) != folder.Dir || !strings.HasSuffix(ref.Name, ".md")) && ref.To == nil
}

var memoryOrphan = &Rule{
	ID: "memory-orphan", Kind: finding.Loading, Severity: finding.Low,
	Summary: "The memory index does not lead to a topic file.",
	Explanation: "Only MEMORY.md is sent, so Claude is not told of a file that it does not name. A link, a bare name, `[[name]]` or a link to the file's folder reaches it, " +
		"also by way of another topic or from the subagent's own prompt. Files in an `archive` folder, and ignored files beside a committed index, stay quiet.\n\n" +
		"`claudevet fix` adds an entry from the file's `name` and `description` among the other links, if the index has room.",
	Example: memoryExampleTopic + "Filter orders by tenant first.\n-- .claude/agent-memory/reviewer/parcels.md --\nPage parcels by id.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		if folder.Index == nil && (folder.Memory.Index != nil || folder.Origin == "agent" && folder.Agent == nil) {
			return // the index or the folder has a fault of its own
		}
		orphans := slices.DeleteFunc(slices.Clone(folder.Topics), func(topic *memory.File) bool {
			return topic.Reached || strings.EqualFold(topic.Stem(), "README") || folder.Index != nil && p.isShared(folder.Index.Document) && !p.isShared(topic.Document)
		})
		edits := p.indexingEdits(folder, orphans)
		for _, topic := range orphans {
			f := finding.Finding{
				Message: "the memory index does not lead to this file, so Claude is not told of it", Suggestion: "add it to MEMORY.md, or delete it",
				TokensSaved: textfile.Tokens(topic.Text.Source),
			}
			if folder.Index == nil {
				f.Message = "this memory folder has no MEMORY.md, so Claude is not told of this file"
			}
			if edit, ok := edits[topic]; ok {
				f.Edits, f.SureFix = []finding.Edit{edit}, true
			}
			p.Report(topic.Document, f)
		}
	}),
}

// indexingEdits gives an entry to each orphan that is worth one and fits. Without an index each edit creates one, and the first that is taken makes the others lapse.
func (p *Pass) indexingEdits(folder *memory.Folder, orphans []*memory.File) map[*memory.File]finding.Edit {
	edits := map[*memory.File]finding.Edit{}
	var usage memory.Usage
	var slotFor func(*memory.File) memory.Slot
	if index := folder.Index; index != nil {
		if usage = memory.Measure(index.Document); index.CutLine > 0 || endsOpen(index.Text.Source) {
			return nil
		}
		slotFor = index.Slots()
		usage.Lines += len(index.Text.Source) - len(strings.TrimRight(index.Text.Source, "\n")) - 1
	}
	wasNear := usage.Near()
	for _, topic := range orphans {
		if p.isRetired(topic) || isLeftover(topic) {
			continue
		}
		entry := indexEntry(topic.Title(), topic.Way(), topic.Front.Get("description").Value)
		if usage.Lines, usage.Length = usage.Lines+1, usage.Length+load.Length(entry); !usage.Fits() || usage.Near() && !wasNear {
			break
		}
		if folder.Index != nil {
			edits[topic] = insertEntry(folder.Index, slotFor(topic), entry)
		} else {
			edits[topic] = finding.Edit{Op: finding.Create, File: tree.Join(folder.Dir, "MEMORY.md"), New: entry}
		}
	}
	return edits
}

func insertEntry(index *memory.File, slot memory.Slot, entry string) finding.Edit {
	switch {
	case slot.Offset >= len(index.Text.Source):
		return finding.Edit{Op: finding.Append, File: index.Path, New: entry}
	case slot.BeforeHeading:
		entry += "\n"
	}
	return replace(index.Document, slot.Offset, slot.Offset, entry)
}

// isLeftover is true of a file that is empty, or whose title says that its content went elsewhere.
func isLeftover(topic *memory.File) bool {
	return topic.Body() == "" || slices.ContainsFunc(strings.Fields(topic.Title()), func(word string) bool {
		return slices.Contains([]string{"MOVED", "SPLIT", "MERGED", "REMOVED", "DELETED", "ARCHIVED"}, strings.Trim(word, "()[]:"))
	})
}

// endsOpen is true where a line added to a text would lie in a code fence or a comment.
func endsOpen(source string) bool {
	return strings.Count("\n"+source, "\n```")%2 == 1 || strings.LastIndex(source, "<!--") > strings.LastIndex(source, "-->")
}

// indexEntry is a line in the form that Claude Code writes. It leaves out a title or description that would bring findings of its own.
func indexEntry(title, way, description string) string {
	const longestTitle, longestDescription = 60, 120
	harmless := func(text string, most int) string {
		text = strings.Join(strings.Fields(text), " ")
		_, _, relative := prose.RelativeDate(text)
		if relative || strings.ContainsAny(text, "[]<>`") || strings.Contains(text, ".md") || secret.Mask(text) != text || display.Visible(text) != text || memory.MarkIn(text) != "" {
			return ""
		}
		if clipped := display.Clip(text, most); clipped != text && strings.Contains(clipped, " ") {
			return clipped[:strings.LastIndexByte(clipped, ' ')] + " …"
		}
		return display.Clip(text, most)
	}
	entry := "- [" + cmp.Or(harmless(title, longestTitle), strings.NewReplacer("[", "", "]", "", "\n", " ").Replace(way)) + "](" + escapeLink(way) + ")"
	if hook := harmless(description, longestDescription); hook != "" {
		entry += " — " + hook
	}
	return entry + "\n"
}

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
