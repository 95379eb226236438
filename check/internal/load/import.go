package load

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// Import is an `@` reference in a file whose imports Claude Code follows.
type Import struct {
	// Start and End bound the reference in the source, from its `@`.
	Start, End int
	// Target is the path that Claude Code looks for.
	Target string
	// Document is what the import loads, or nil.
	Document *Document
	// Missing is set on what is surely meant as an import and names nothing, however it is read.
	Missing bool
	// Fault says why an import of something that exists does not load, and Meant is that thing's path.
	Fault ImportFault
	Meant string
	// Fix is the text to put between Start and End so that Meant loads, or "".
	Fix string
	// Alone is set on a failing import that has its line or list item to itself.
	Alone bool
}

// ImportFault is a reason for which an import does not load the file that it means.
type ImportFault string

// The faults of an import.
const (
	ImportSound     ImportFault = ""
	ImportGlued     ImportFault = "an `@` starts an import only after white space"
	ImportTrailing  ImportFault = "the punctuation after it becomes part of the name"
	ImportSpelling  ImportFault = "Claude Code does not read a name that is written this way"
	ImportCase      ImportFault = "the file's name has other capitals or accents, which only some disks overlook"
	ImportBase      ImportFault = "an import is relative to the file that holds it"
	ImportInHTML    ImportFault = "imports are not read in an HTML or XML block"
	ImportExtension ImportFault = "Claude Code skips such files"
	ImportFolder    ImportFault = "a folder cannot be imported"
	ImportGlob      ImportFault = "a glob is not expanded"
	ImportTooDeep   ImportFault = "it is a fifth hop of imports, and Claude Code stops after four"
)

// Wanted is the path of what the import is meant to load.
func (i Import) Wanted() string { return cmp.Or(i.Meant, i.Target) }

// Problem says why the import does not load what it means, or returns "".
func (i Import) Problem() string {
	switch {
	case i.Fault == ImportExtension:
		return "Claude Code skips `" + path.Ext(i.Meant) + "` files"
	case i.Missing:
		return "there is no such file"
	}
	return string(i.Fault)
}

// Exposes reports whether Claude Code sends a file of credentials through this import, wherever that file exists.
func (i Import) Exposes() bool {
	return i.Fault == ImportSound && !i.Missing && secret.IsStore(i.Target) && importable(i.Target)
}

// maxHops is how many imports deep Claude Code goes.
const maxHops = 4

const importableExtensions = " md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less " +
	"js mjs cjs jsx ts mts cts tsx vue svelte astro ejs hbs pug jade py pyi pyw rb erb rake go rs java kt kts scala " +
	"c h cc cpp cxx hpp hxx cs swift php lua pl pm r ex exs erl hrl clj cljs cljc edn dart hs lhs elm ml mli f f90 " +
	"sh bash zsh fish ps1 bat cmd sql graphql gql proto gradle sbt cmake make makefile ini cfg conf config properties env lock log diff patch "

// extension returns a file's extension in lower case, without its dot. A name's leading dot starts none.
func extension(file string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(strings.TrimPrefix(path.Base(file), ".")), "."))
}

func importable(file string) bool {
	return extension(file) == "" || strings.Contains(importableExtensions, " "+extension(file)+" ")
}

// followImports resolves imports hop by hop, and one hop further than Claude Code does, to know what is lost there.
func (p *Project) followImports(docs []*Document) error {
	expanded := map[*Document]bool{}
	level := slices.DeleteFunc(slices.Clone(docs), func(doc *Document) bool { return !doc.Type.FollowsImports() })
	for hop := 0; hop <= maxHops && len(level) > 0; hop++ {
		var next, unread []*Document
		for _, doc := range level {
			if expanded[doc] || doc.Flaw == Garbled {
				continue
			}
			expanded[doc] = true
			for _, m := range doc.mentions {
				imp, loads := p.resolveImport(doc, m)
				if loads != "" {
					if imp.Document = p.byPath[loads]; imp.Document == nil {
						imp.Document = p.newImported(doc, loads)
						unread = append(unread, imp.Document)
					}
					p.checkIfImporterIs(imp.Document, doc)
					next = append(next, imp.Document)
				}
				if imp.Target != "" {
					doc.Imports = append(doc.Imports, imp)
				}
			}
		}
		if err := p.readAll(unread); err != nil {
			return err
		}
		level = next
	}
	return nil
}

// checkIfImporterIs brings back a file that its folder's name would leave out: what a checked file loads is checked.
func (p *Project) checkIfImporterIs(doc, importer *Document) {
	if p.Checks(importer) && (doc.leftOut == inVendoredFolder || doc.leftOut == inFixtureFolder) {
		doc.leftOut = ""
	}
}

func (p *Project) newImported(importer *Document, resolved string) *Document {
	doc := &Document{
		Path: resolved, Type: Imported, Home: importer.Home, Shipped: importer.Shipped || isVendored(resolved) && !isVendored(importer.Path), User: importer.User && tree.IsAbs(resolved),
		leftOut: p.reasonAround(tree.Parent(resolved), resolved, resolved),
	}
	p.byPath[resolved] = doc
	return doc
}

// resolveImport returns what a mention amounts to, and the real path of the file that it loads, if any.
// An Import without a Target is nothing of the kind.
func (p *Project) resolveImport(doc *Document, m mention) (imp Import, loads string) {
	for _, end := range m.ends {
		name, length := importedName(doc.Text.Source[m.at+1 : end])
		if name == "" {
			continue
		}
		target := p.locate(tree.Parent(doc.Path), name)
		resolved, kind := p.disk.Resolve(target)
		read := Import{Start: m.at, End: m.at + 1 + length, Target: target}
		if kind == tree.File && importable(target) {
			return read, resolved
		}
		if imp.Target == "" && m.prose && doc.isProse() && strings.ContainsAny(name, "./") {
			imp = read
		}
	}
	if m.prose && doc.isProse() {
		if failed, ok := p.diagnose(doc, m); ok {
			failed.Alone = standsAlone(doc, failed)
			return failed, ""
		}
	}
	return imp, ""
}

// locate returns the path that a name stands for in a folder. Like Claude Code it drops ".." before it follows links.
func (p *Project) locate(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if p.options.HomeDir == "" {
			return name
		}
		return p.Tree.Rel(filepath.Join(p.options.HomeDir, rest))
	}
	if tree.IsAbs(name) {
		return path.Clean(name)
	}
	return tree.Join(dir, name)
}
