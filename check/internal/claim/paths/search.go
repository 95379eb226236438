package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// search looks for one document's references in one tree.
type search struct {
	tree *tree.Tree
	doc  *load.Document
	// accept, if set, must hold for a path to count, and only the very spelling will do.
	accept func(string) bool
}

// Ending returns the path in a tree that ends in the given names and is nearest to a document, and the folder that those names start in.
func Ending(t *tree.Tree, doc *load.Document, end string) (found, from string) {
	at := search{tree: t, doc: doc}.ending(&reference{name: end, isFolder: !vocab.LooksLikeFile(end)}, end)
	return at.path, at.from
}

// Script returns the real path of the file that a page's command runs, or "".
func Script(on *claim.Page, file toolchain.File) string {
	r := &reference{place: asProgram, under: file.Dir}
	r.name = file.Value[r.readVariable(file.Value):]
	found := search{tree: on.Tree, doc: on.Doc, accept: func(p string) bool { return on.Tree.Stat(p) != tree.Dir }}.direct(r).path
	isOwn := on.AboutRepository || r.bundled || on.Doc.Bundle != "" && tree.Within(found, on.Doc.Bundle)
	if resolved, kind := on.Tree.Resolve(found); kind == tree.File && isOwn && !tree.IsAbs(r.name) {
		return resolved
	}
	return ""
}

func (s search) direct(r *reference) location {
	for _, base := range bases(s.doc, r) {
		if p := s.at(r, tree.Join(base, r.path())); p != "" {
			return location{anchored, p, tree.Join(base, r.under), 1}
		}
	}
	return location{}
}

// fromRoot forgives a link that is written from the root, since that is where Claude looks first.
func (s search) fromRoot(r *reference) location {
	for _, base := range []string{s.doc.Bundle, s.doc.Home, ""} {
		if p := s.at(r, tree.Join(base, r.name)); p != "" {
			return location{nearby, p, base, 1}
		}
	}
	return location{}
}

func (s search) exists(p string) bool {
	_, kind := s.tree.Resolve(p)
	return kind != tree.Missing && (s.accept == nil || s.accept(p))
}

// at returns p if it exists, or the file that an import of p would load.
func (s search) at(r *reference, p string) string {
	stem, isScript := strings.CutSuffix(p, ".js")
	isModuleImport := isScript && r.dotted && r.place != inLink && r.place != asProgram
	switch {
	case p == "" || p == ".." || strings.HasPrefix(p, "../"):
		return ""
	case s.exists(p):
		return p
	case s.accept != nil:
		return ""
	case !vocab.IsASCII(p) && tree.Composed(s.tree.OtherCase(p)) == p:
		return s.tree.OtherCase(p)
	case isModuleImport && s.exists(stem+".ts"):
		return stem + ".ts"
	case !r.isFolder && !vocab.LooksLikeFile(p) && s.tree.Stat(tree.Parent(p)) == tree.Dir:
		return s.withOtherEnding(p)
	}
	return ""
}

// withOtherEnding finds the file that p names without its extension, or names with one of its members.
func (s search) withOtherEnding(p string) string {
	for _, name := range s.tree.List(tree.Parent(p)) {
		isMemberOf := name[0] != '.' && strings.HasPrefix(path.Base(p), strings.TrimSuffix(name, path.Ext(name))+".")
		if strings.HasPrefix(name, path.Base(p)+".") || isMemberOf {
			return tree.Join(tree.Parent(p), name)
		}
	}
	return ""
}

// ending finds the paths that end in the given one.
func (s search) ending(r *reference, end string) location {
	found := slices.DeleteFunc(slices.Clone(s.candidates(end)), func(p string) bool {
		return r.isFolder && s.tree.Stat(p) == tree.File || s.accept != nil && !s.accept(p)
	})
	if folder := tree.Parent(end); len(found) == 0 && folder != "" && s.accept == nil {
		// The folder may be a link or a submodule, or the name may lack its extension.
		for _, p := range s.candidates(folder) {
			if p = s.at(r, p+"/"+path.Base(end)); p != "" {
				found = append(found, p)
			}
		}
	}
	if len(found) == 0 {
		return location{}
	}
	tier, isNear := somewhere, func(p string) bool { return tree.Within(p, s.doc.Home) }
	if slices.ContainsFunc(found, isNear) {
		tier, found = nearby, slices.DeleteFunc(found, func(p string) bool { return !isNear(p) })
	}
	p := slices.MinFunc(found, func(a, b string) int { return len(a) - len(b) })
	return location{tier, p, strings.TrimSuffix(p[:max(0, len(p)-len(r.name))], "/"), len(found)}
}

// candidates returns the paths with an ending: all of them, or where there are many, those nearest the document's folder.
func (s search) candidates(end string) []string {
	const most = 24
	paths := s.tree.Ending(end)
	if len(paths) <= most {
		return paths
	}
	first, _ := slices.BinarySearch(paths, s.doc.Home+"/")
	if first = min(first, len(paths)-most); s.doc.Home == "" {
		first = 0
	}
	return paths[first : first+most]
}
