package paths

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// tier says how directly a reference leads to a path.
type tier uint8

const (
	nowhere tier = iota
	// somewhere is the end of a path anywhere in the repository, and nearby one in the folder that the document instructs.
	somewhere
	nearby
	// anchored is a path from a folder that the document or the text around the reference gives.
	anchored
)

// location is where a reference leads.
type location struct {
	tier tier
	path string
	// from is the folder that the written name starts from.
	from    string
	matches int
}

func (p *page) find(s search, r *reference) location {
	// A bare file name says nothing of its folder, unless a command or a drawing needs it to be right there.
	if r.isFolder || r.rooted || r.isSpecific() || r.place == asProgram || r.place == inDrawing {
		if at := s.direct(r); at.tier == anchored {
			return at
		}
	}
	if r.place == inLink {
		return s.fromRoot(r)
	}
	if at := p.findInNamedFolder(s, r); at.tier != nowhere {
		return at
	}
	at := s.ending(r, strings.TrimLeft(withoutDots(r.path()), "/"))
	switch {
	case at.tier != nowhere || r.under == "":
		return at
	case r.place == inDrawing:
		return p.findBelowTop(s, r)
	}
	// The `cd` may have been meant for an earlier line only.
	at = s.ending(r, withoutDots(r.name))
	at.tier = min(at.tier, somewhere)
	return at
}

func (p *page) findInNamedFolder(s search, r *reference) location {
	isHopeless := vocab.LooksLikeFile(r.name) && len(s.tree.Named(path.Base(r.name))) == 0
	if r.dotted || r.place == inDrawing || isHopeless {
		return location{}
	}
	for _, folder := range p.foldersAround(r) {
		if inner, kind := s.tree.Resolve(folder + "/" + r.name); kind == tree.Submodule {
			return location{anchored, inner, folder, 1}
		}
		if at := s.ending(r, folder+"/"+r.name); at.tier != nowhere {
			at.tier = anchored
			return at
		}
	}
	return location{}
}

// findBelowTop drops the top line of a drawing, which is often the repository's own name. A folder deep in it may have that name too.
func (p *page) findBelowTop(s search, r *reference) location {
	top, below, _ := strings.Cut(r.path(), "/")
	if p.Exists(tree.Join(s.doc.Home, top)) && tree.Fold(top) != tree.Fold(path.Base(p.Tree.Repo().Root)) {
		return location{}
	}
	at := s.ending(r, below)
	switch {
	case at.path == tree.Join(s.doc.Home, below), at.path == below:
		at.tier = anchored
	case len(p.Tree.Named(top)) > 0:
		return location{}
	}
	return at
}

func withoutDots(p string) string {
	for strings.HasPrefix(p, "../") {
		p = p[len("../"):]
	}
	return p
}

// bases returns the folders that a reference may start from, the likeliest first.
func bases(doc *load.Document, r *reference) []string {
	dir := tree.Parent(doc.Path)
	switch {
	case r.bundled:
		return []string{doc.Bundle, doc.Home}
	case r.place == inLink && r.rooted:
		return []string{""}
	case r.place == inLink:
		return []string{dir, tree.Parent(doc.FoundAt())}
	}
	folders := []string{dir, cmp.Or(doc.Bundle, dir), doc.Home}
	for above := doc.Home; above != "" && !tree.IsAbs(above); {
		above = tree.Parent(above)
		folders = append(folders, above)
	}
	return slices.Compact(append(folders, ""))
}

// foldersAround returns the folders that the text before a reference names: in its block, a parent bullet, a lead-in or the heading.
func (p *page) foldersAround(r *reference) []string {
	const most = 4
	if r.Block == nil {
		return nil
	}
	var folders []string
	for _, block := range []*markdown.Block{r.Block, r.Block.Parent, r.Block.Lead, r.Block.Heading} {
		if block == nil || block.IsCode() {
			continue
		}
		others := p.folders[block]
		end, _ := slices.BinarySearchFunc(others, r.Start, func(other *reference, start int) int { return other.Start - start })
		for _, other := range slices.Backward(others[max(0, end-most):end]) {
			if other.isFile() {
				folders = append(folders, tree.Parent(other.name))
			} else {
				folders = append(folders, other.name)
			}
		}
	}
	return folders
}
