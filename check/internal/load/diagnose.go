package load

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// reading is a file name that a person could see in the text after an `@`.
type reading struct {
	name string
	// length is that of its spelling.
	length int
	// respelt is set where Claude Code would need the name written differently.
	respelt bool
}

// diagnose works out what a mention that loads nothing was meant to load.
func (p *Project) diagnose(doc *Document, m mention) (Import, bool) {
	source := doc.Text.Source
	line, _, _ := strings.Cut(source[m.at+1:min(len(source), m.at+longestReference)], "\n")
	readings := readingsOf(line)
	if len(readings) == 0 || strings.HasPrefix(line, "~") {
		return Import{}, false
	}
	dir := tree.Parent(doc.Path)
	for _, r := range readings {
		meant, fault := p.findMeant(doc, r.name)
		if meant == "" {
			continue
		}
		imp := Import{Start: m.at, End: m.at + 1 + r.length, Target: p.locate(dir, r.name), Meant: meant, Fault: fault}
		explain(&imp, doc, m, r)
		return imp, true
	}
	first := readings[0]
	imp := Import{Start: m.at, End: m.at + 1 + first.length, Target: p.locate(dir, first.name)}
	if first.respelt || tree.IsAbs(first.name) {
		return imp, false
	}
	if word, _, _ := strings.Cut(line, " "); len(m.ends) > 0 && p.matchesFiles(dir, strings.TrimRight(word, droppedPunctuation)) {
		word = strings.TrimRight(word, droppedPunctuation)
		return Import{Start: m.at, End: m.at + 1 + len(word), Target: tree.Join(dir, word), Meant: tree.Join(dir, word), Fault: ImportGlob}, true
	}
	switch resolved, kind := p.disk.Resolve(imp.Target); {
	case kind == tree.Dir && len(m.ends) > 0 && strings.Contains(first.name, "/") && (strings.HasSuffix(first.name, "/") || standsAlone(doc, imp)):
		imp.Meant, imp.Fault = resolved, ImportFolder
		return imp, !strings.HasPrefix(line[first.length:], "*")
	case kind == tree.Missing && !tree.IsAbs(resolved) && !p.Tree.Ignored(resolved, false):
		imp.Missing = !m.inHTML && p.surelyMeant(doc, imp, first.name, len(m.ends) > 0)
	}
	return imp, imp.Missing
}

// readingsOf lists the names in the rest of a line, the plainest first.
func readingsOf(line string) []reading {
	var readings []reading
	add := func(name string, length int, respelt bool) {
		if name != "" {
			readings = append(readings, reading{name, length, respelt})
		}
	}
	if line != "" && strings.IndexByte("\"'`", line[0]) >= 0 {
		if name, _, closed := strings.Cut(line[1:], line[:1]); closed && extension(name) != "" {
			add(name, len(name)+2, true)
		}
		return readings
	}
	for _, lead := range []string{" ", "import ", "include "} {
		if rest, ok := strings.CutPrefix(line, lead); ok {
			if name := plainName(rest); hasMarkdownName(name) {
				add(name, len(lead)+len(name), true)
			}
			return readings
		}
	}
	written := line[:referenceEnd(line, 0)]
	for _, name := range slices.Compact([]string{plainName(written), strings.TrimRight(written, droppedPunctuation)}) {
		add(strings.ReplaceAll(name, `\ `, " "), len(name), name != "" && !startsImport(name))
	}
	name := plainName(line)
	if strings.Contains(name, `\`) {
		add(strings.ReplaceAll(name, `\_`, "_"), len(name), true)
		add(strings.ReplaceAll(name, `\`, "/"), len(name), true)
	}
	if decoded, err := url.PathUnescape(name); err == nil && decoded != name {
		add(decoded, len(name), true)
	}
	if end := strings.Index(line, ".md") + len(".md"); end > len(written) && end >= len(".md") {
		add(line[:end], end, true)
	}
	return readings
}

// plainName returns the start of a text up to the first character that is punctuation to a reader.
func plainName(text string) string {
	for i, r := range text {
		escaped := r == ' ' && i > 0 && text[i-1] == '\\'
		if unicode.IsSpace(r) && !escaped || strings.ContainsRune("\"'`*|)]}<>,;:!?#", r) || r >= utf8.RuneSelf && (unicode.IsPunct(r) || hasMarkdownName(text[:i])) {
			text = text[:i]
			break
		}
	}
	return strings.TrimRight(text, `.\`)
}

// findMeant looks for the file that a name means: beside the importer, from the folders that people take for the base, and in another case.
func (p *Project) findMeant(doc *Document, name string) (string, ImportFault) {
	isFile := func(file string) bool {
		resolved, kind := p.disk.Resolve(file)
		return kind == tree.File && resolved != doc.Path && !tree.IsAbs(resolved)
	}
	own := tree.Join(tree.Parent(doc.Path), name)
	switch rooted := tree.IsAbs(name); {
	case tree.IsAbs(doc.Path) || rooted && !hasMarkdownName(name): // `@/lib/db.ts` is a bundler's alias
		return "", ImportSound
	case !rooted && isFile(own) && (strings.ContainsAny(name, "./") || unicode.IsUpper(rune(name[0]))):
		return own, ImportSound
	case extension(name) == "":
		if strings.Contains(name, "/") && isFile(own+".md") {
			return own + ".md", ImportSpelling
		}
		return "", ImportSound
	case !rooted && p.Tree.OtherCase(own) != "" && isFile(p.Tree.OtherCase(own)):
		return p.Tree.OtherCase(own), ImportCase
	case !rooted && p.Tree.Ignored(own, false):
		return "", ImportSound
	}
	bases := []string{doc.Home, tree.Parent(doc.FoundAt())}
	// Beside a nested CLAUDE.md, `@AGENTS.md` or `@README.md` means that folder's own, even once it is gone.
	if strings.Contains(strings.TrimPrefix(name, "./"), "/") || doc.Home == "" {
		bases = append(bases, "")
	}
	for _, base := range bases {
		if file := tree.Join(base, strings.TrimPrefix(name, "/")); isFile(file) {
			return file, ImportBase
		}
	}
	return "", ImportSound
}

// explain names the fault of an import whose file was found, and writes the import that would load it.
func explain(imp *Import, doc *Document, m mention, r reading) {
	source := doc.Text.Source
	switch {
	case !importable(imp.Meant):
		imp.Fault = ImportExtension
		return
	case m.inHTML:
		imp.Fault = ImportInHTML
		return
	}
	name := r.name
	if imp.Fault != ImportSound {
		name = tree.Relative(tree.Parent(doc.Path), imp.Meant)
	}
	if !startsImport(name) {
		name = "./" + name
	}
	imp.Fix = "@" + strings.ReplaceAll(name, " ", `\ `)
	before, _ := utf8.DecodeLastRuneInString(source[:m.at])
	if glued := len(m.ends) == 0 && m.at > 0 && !unicode.IsSpace(before); glued {
		imp.Fix, imp.Fault = " "+imp.Fix, cmp.Or(imp.Fault, ImportGlued)
	}
	if r.respelt {
		imp.Fault = cmp.Or(imp.Fault, ImportSpelling)
	}
	tail := source[imp.End:referenceEnd(source[:min(len(source), imp.End+longestReference)], imp.End)]
	endsAtMarkup := slices.Contains(m.ends, imp.End)
	if tail != "" && !endsAtMarkup && tail[0] != '#' && (!hasMarkdownName(name) || strings.TrimRight(tail, droppedPunctuation) != "") {
		imp.Fix, imp.Fault = imp.Fix+" ", cmp.Or(imp.Fault, ImportTrailing)
	}
	// Emphasis inside the name, as in __init__.py, cuts it short. No spelling helps that.
	if imp.Fault == ImportSound {
		imp.Fix, imp.Fault = "", ImportSpelling
	}
}

func (p *Project) matchesFiles(dir, glob string) bool {
	base, _ := doublestar.SplitPattern(glob)
	if !strings.Contains(glob, "*") || base == "." && !hasMarkdownName(glob) || strings.HasSuffix(glob, "**") && !strings.HasSuffix(glob, "/**") {
		return false
	}
	// The matcher tries every combination of braces, and a glob that is meant matches early.
	const mostTries = 2000
	tries := 0
	for file := range p.Tree.Files(tree.Join(dir, base)) {
		if tries++; tries > mostTries || strings.Count(glob, "{") > 1 {
			break
		}
		if doublestar.MatchUnvalidated(tree.Join(dir, glob), file) {
			return true
		}
	}
	return false
}

func standsAlone(doc *Document, imp Import) bool {
	line, _ := doc.Text.Position(imp.Start)
	const marks = " \t-*" + droppedPunctuation
	return strings.Trim(doc.Text.Line(line), marks) == strings.Trim(doc.Text.Source[imp.Start:imp.End], marks)
}

// surelyMeant tells the name of a file from a handle, a decorator, a package or a placeholder.
func (p *Project) surelyMeant(doc *Document, imp Import, name string, isImport bool) bool {
	lower, after := strings.ToLower(name), doc.Text.Source[imp.End:]
	scope, _, nested := strings.Cut(name, "/")
	switch {
	case strings.ContainsAny(name, "{[($@=…\\") || strings.Contains(name, "..."), strings.HasPrefix(after, "<"), strings.HasPrefix(after, "*") && !strings.HasPrefix(after, "**"),
		strings.Contains(lower, "path/to/"), strings.Contains(lower, "xxx"), secret.IsFile(name), strings.Contains(path.Base(lower), ".local"),
		slices.Contains([]string{"file", "filename", "path", "foo"}, strings.TrimSuffix(path.Base(lower), path.Ext(lower))):
		return false
	case nested && p.isPackageScope(scope):
		return false
	case hasMarkdownName(name):
		return true
	case !isImport || extension(name) == "" || !importable(name):
		return false
	case slices.Contains([]string{"json", "yaml", "yml", "toml", "txt"}, extension(name)), scope == ".", scope == "..":
		return true
	}
	return nested && (standsAlone(doc, imp) || p.Tree.Stat(tree.Join(tree.Parent(doc.Path), scope)) == tree.Dir)
}

func (p *Project) isPackageScope(scope string) bool {
	return scope == "node_modules" || bytes.Contains(p.packageManifest(), []byte(`"@`+scope+"/"))
}
