package memory

import (
	"net/url"
	"path"
	"sort"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Form is how a reference is written.
type Form uint8

// The forms.
const (
	Link Form = iota
	// Bare is a name that ends in ".md" or "/", in text or code.
	Bare
	// Wiki is [[name]].
	Wiki
)

// Ref is a place in a memory file that names another file.
type Ref struct {
	From       *File
	Block      *markdown.Block
	Form       Form
	Start, End int
	// Name is the path as written, unescaped and without a fragment. Target is where it leads from the file.
	Name, Target string
	// To is the memory file that is named, or nil. Misspelt is set where Target misses it by case or by folder.
	To       *File
	Misspelt bool
}

// Written returns the reference's source.
func (r *Ref) Written() string { return r.From.Text.Source[r.Start:r.End] }

func (f *File) readRefs() {
	for _, b := range f.Markdown.Blocks {
		for _, span := range b.Spans {
			text := f.Markdown.In(span)
			switch {
			case span.Kind == markdown.Link || span.Kind == markdown.Image:
				f.addLink(b, span)
			case span.Label:
			case strings.Contains(text, ".md") || strings.Contains(text, "/") || strings.Contains(text, "[["):
				f.addNames(b, span)
			}
		}
	}
}

func (f *File) addLink(b *markdown.Block, span markdown.Span) {
	name := f.Markdown.In(span)
	if end := strings.IndexAny(name, "#?"); end >= 0 {
		name = name[:end]
	}
	if rest := strings.TrimRight(name, "0123456789-"); strings.HasSuffix(rest, ":") {
		name = strings.TrimSuffix(rest, ":")
	}
	if name == "" || strings.Contains(name, ":") || strings.HasPrefix(name, "//") {
		return
	}
	end := span.Start + len(name)
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	f.addRef(&Ref{Block: b, Form: Link, Start: span.Start, End: end, Name: strings.ReplaceAll(name, `\_`, "_")})
}

func (f *File) addNames(b *markdown.Block, span markdown.Span) {
	source := f.Text.Source[:span.End]
	for at := span.Start; at < span.End; {
		start := span.End - len(strings.TrimLeftFunc(source[at:], func(r rune) bool { return !isPathCharacter(r) }))
		at = span.End - len(strings.TrimLeftFunc(source[start:], isPathCharacter))
		name := strings.TrimRight(source[start:at], ".")
		if strings.HasSuffix(source[:start], "[[") {
			const longest = 200
			if end := strings.IndexAny(source[start:min(start+longest, span.End)], "]|#"); end > 0 && span.Kind == markdown.Text {
				at = start + end
				f.addRef(&Ref{Block: b, Form: Wiki, Start: start, End: at, Name: strings.TrimSuffix(source[start:at], ".md") + ".md"})
			}
		} else if (strings.HasSuffix(name, ".md") || strings.HasSuffix(name, "/")) && !strings.HasPrefix(name, "//") {
			f.addRef(&Ref{Block: b, Form: Bare, Start: start, End: start + len(name), Name: name})
		}
	}
}

func isPathCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("._-/~+", r)
}

func (f *File) addRef(ref *Ref) {
	folder := f.Folder
	ref.From, ref.Target = f, tree.Join(tree.Parent(folder.pathOf(f.Document)), ref.Name)
	if tree.IsAbs(ref.Name) {
		ref.Target = path.Clean(ref.Name)
	}
	if ref.To = folder.byPath[ref.Target]; ref.To == nil {
		name := path.Base(ref.Name)
		namesakes := folder.byName[tree.Fold(strings.TrimSuffix(name, path.Ext(name)))]
		inFolder := !strings.Contains(strings.TrimPrefix(ref.Name, "./"), "/") || strings.Contains("/"+ref.Name, "/"+path.Base(folder.Dir)+"/")
		if len(namesakes) == 1 && strings.EqualFold(path.Ext(name), ".md") && (inFolder || ref.Form == Link && tree.Within(ref.Target, folder.Dir)) {
			ref.To = namesakes[0]
			ref.Misspelt = ref.Form == Link && !strings.HasSuffix(ref.Name, "/"+path.Base(folder.Dir)+"/"+ref.To.Way())
		}
	}
	if f.Refs = append(f.Refs, ref); ref.To != nil && ref.To != f {
		ref.To.Inbound = append(ref.To.Inbound, ref)
	}
}

// Leads reports whether the reference opens its list item or row, so that the rest only describes it.
func (r *Ref) Leads() bool {
	before := r.From.Text.Source[r.Block.Start:r.Start]
	if r.Form == Link {
		var label string
		if before, label, _ = strings.Cut(before, "["); strings.Index(label, "](") < len(label)-len("](<") {
			return false
		}
	}
	return (r.Block.Item || r.Block.Kind == markdown.Row) && strings.Trim(before, "*_`|[ ") == ""
}

// IsEntry reports whether the reference's line is an index entry that can go when its file does.
func (r *Ref) IsEntry() bool {
	if !r.From.IsIndex() || !r.Leads() || !prose.Detachable(r.From.Document, r.Block) {
		return false
	}
	for _, other := range r.From.RefsIn(r.Block.Start, r.Block.End) {
		if other.Target != r.Target && (other.To != nil || other.Form == Link) {
			return false
		}
	}
	return true
}

// RefsIn returns the references that start between two offsets.
func (f *File) RefsIn(start, end int) []*Ref {
	search := func(offset int) int {
		return sort.Search(len(f.Refs), func(i int) bool { return f.Refs[i].Start >= offset })
	}
	return f.Refs[search(start):search(end)]
}

// reach follows references from the index, and marks the topics that they lead to.
func (f *Folder) reach() {
	// unvisited holds the topics below each subfolder that nothing has named yet.
	unvisited := map[string][]*File{}
	for _, topic := range f.Topics {
		for dir := tree.Parent(f.pathOf(topic.Document)); len(dir) > len(f.Dir); dir = tree.Parent(dir) {
			unvisited[dir] = append(unvisited[dir], topic)
		}
	}
	pending := []*File{f.Index}
	for _, topic := range f.Topics {
		// A subagent's own prompt may name its files, and a name with a space is no single word.
		name := path.Base(topic.FoundAt())
		if f.Agent != nil && strings.Contains(f.Agent.Text.Source, name) || f.Index != nil && strings.Contains(name, " ") && strings.Contains(f.Index.Text.Source, name) {
			pending = append(pending, topic)
		}
	}
	for i := 0; i < len(pending); i++ {
		if file := pending[i]; file != nil && !file.Reached {
			file.Reached = true
			for _, ref := range file.Refs {
				pending = append(append(pending, ref.To), unvisited[ref.Target]...)
				delete(unvisited, ref.Target)
			}
		}
	}
}
