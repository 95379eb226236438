package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

// This file tells a reviewer what it would otherwise look up: a third of its tool calls only asked whether something exists.

// briefing sends the tree and the manifests, each within a size in bytes. The job's own folders come first.
func (r *request) briefing(j *job, limit int) {
	r.section("The repository's folders, each with what it holds. Those that are not listed did not fit:", "tree", "", r.outline(j.targets, limit))
	heading, left := "Its manifests, with their scripts and versions:", limit
	for _, file := range r.manifests(j) {
		// One long manifest must not crowd out the rest.
		if text := display.Clip(squeeze(r.show(file).Source), limit/2); text != "" && len(text) <= left {
			r.section(heading, "manifest", fmt.Sprintf(" path=%q", file), text)
			heading, left = "", left-len(text)
		}
	}
}

// outline lists folders breadth first, after those that hold what the instructions name.
func (s *Subject) outline(named []string, limit int) string {
	const mostNames = 40
	queue, listed := []string{""}, map[string]bool{}
	for _, p := range named {
		if s.Tree.Stat(p) != tree.Dir {
			p = tree.Parent(p)
		}
		queue = append(queue, p)
	}
	var lines []string
	for ; len(queue) > 0 && limit > 0; queue = queue[1:] {
		dir := queue[0]
		if listed[dir] || tree.IsAbs(dir) || tree.IsVendored(dir) {
			continue
		}
		listed[dir] = true
		var names []string
		for _, name := range s.Tree.List(dir) {
			switch p := tree.Join(dir, name); {
			case s.Tree.Stat(p) == tree.Dir && holdsCopies(s.Tree, p):
				names, queue = append(names, name+"/"), append(queue, p)
			case copied(s.Tree, p):
				names = append(names, name)
			}
		}
		if len(names) > mostNames && dir != "" {
			names = append(names[:mostNames:mostNames], fmt.Sprintf("(%d more)", len(names)-mostNames))
		}
		if line := path.Clean(dir) + "/: " + strings.Join(names, " "); len(names) > 0 {
			lines, limit = append(lines, display.Clip(line, limit)), limit-len(line)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func holdsCopies(t *tree.Tree, dir string) bool {
	for p := range t.Files(dir) {
		if copied(t, p) {
			return true
		}
	}
	return false
}

// manifests returns those in the folders that a job's files instruct, in the root, and among what they name.
func (s *Subject) manifests(j *job) (files []string) {
	var candidates []string
	for _, doc := range j.docs {
		for _, dir := range []string{doc.Home, ""} {
			for _, name := range s.Tree.List(dir) {
				candidates = append(candidates, tree.Join(dir, name))
			}
		}
	}
	for _, p := range append(candidates, j.targets...) {
		if toolchain.IsManifest(p) && !tree.IsLockFile(p) && !slices.Contains(files, p) {
			files = append(files, p)
		}
	}
	// A list of services is long, and has neither scripts nor many versions.
	isServices := func(file string) int { return min(strings.Count(path.Base(file), "compose."), 1) }
	slices.SortStableFunc(files, func(a, b string) int { return isServices(a) - isServices(b) })
	return files
}

// plainKinds are the kinds of claim that say no more than that a thing exists. A library that some package has may be another's.
var plainKinds = []string{"path", "import", "command"}

// verified lists, file by file, the references on a job's lines that the rules have found true.
func (s *Subject) verified(j *job) (lines []string) {
	const longest = 2000
	for _, doc := range j.docs {
		var refs []string
		for _, o := range s.Claims {
			if o.Page.Doc != doc || o.Verdict != claim.True || o.Tentative || !slices.Contains(plainKinds, o.Kind) {
				continue
			}
			line, _ := doc.Text.Position(o.Start)
			if ref := s.show(doc.Path).Source[o.Start:o.End]; ref != "" && j.shows(doc.Path, line) && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
		if len(refs) > 0 {
			lines = append(lines, nameInCopy(doc.Path)+": "+display.Clip(squeeze(strings.Join(refs, ", ")), longest))
		}
	}
	return lines
}
