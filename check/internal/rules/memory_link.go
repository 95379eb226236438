package rules

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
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
