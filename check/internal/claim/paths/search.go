package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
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
	var best location
	consider := func(p string) {
		found := location{tier: somewhere, path: p, from: strings.TrimSuffix(p[:max(0, len(p)-len(r.name))], "/"), matches: 1}
		if tree.Within(p, s.doc.Home) {
			found.tier = nearby
		}
		switch {
		case found.tier > best.tier:
			best = found
		case found.tier == best.tier:
			if found.matches += best.matches; len(p) < len(best.path) {
				best = found
			}
			best.matches = found.matches
		}
	}
	for _, p := range s.candidates(end) {
		if (!r.isFolder || s.tree.Stat(p) != tree.File) && (s.accept == nil || s.accept(p)) {
			consider(p)
		}
	}
	if folder := tree.Parent(end); best.tier == nowhere && folder != "" && s.accept == nil {
		// The folder may be a link or a submodule, or the name may lack its extension.
		for _, p := range s.candidates(folder) {
			if p = s.at(r, p+"/"+path.Base(end)); p != "" {
				consider(p)
			}
		}
	}
	return best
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
