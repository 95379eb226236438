package kits

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// installed holds the lock file that lists each path, and each skill by its home and name.
type installed struct {
	files  map[string]string
	skills map[[2]string]string
}

// lockOf returns the installer's record that lists a page, or "".
func lockOf(p *claim.Page) string {
	if unitOf(p) == nil && p.Doc.Type != load.Rule {
		return ""
	}
	all := installedIn(p.World)
	if p.Doc.Bundle == "" {
		return all.files[p.Doc.Path]
	}
	return cmp.Or(all.files[p.Doc.Path], all.files[p.Doc.Bundle], all.skills[[2]string{p.Doc.Home, path.Base(p.Doc.Bundle)}])
}

var installedIn = claim.Once(func(w *claim.World) installed {
	all := installed{map[string]string{}, map[[2]string]string{}}
	homes := map[string]bool{}
	for _, p := range w.Pages {
		if home := p.Doc.Home; !homes[home] && !tree.IsAbs(home) && unitOf(p) != nil {
			homes[home] = true
			for _, lock := range records(w.Tree, home, 0) {
				raw, _ := w.Tree.Read(lock) // what cannot be read is no evidence
				all.read(home, lock, textfile.Source(raw))
			}
		}
	}
	return all
})

const (
	recordWords      vocab.Words = " lock manifest "
	recordExtensions vocab.Words = " json yaml yml csv toml lock "
	// packageLocks start the names of lock files that are large, and list no instructions.
	packageLocks vocab.Words = " package pnpm yarn bun deno cargo uv poetry pdm pixi composer gemfile pipfile podfile pubspec flake mix packages "
)

// records finds the files in which installers note their work: in a home, or up to two levels down a tool's hidden folder.
func records(t *tree.Tree, folder string, depth int) (found []string) {
	for _, name := range t.List(folder) {
		p := tree.Join(folder, name)
		isToolFolder := depth == 1 && name != "skills" || depth == 0 && (name[0] == '.' || name[0] == '_')
		switch kind := t.Stat(p); {
		case kind == tree.Dir && isToolFolder:
			found = append(found, records(t, p, depth+1)...)
		case kind == tree.File && isRecord(name):
			found = append(found, p)
		}
	}
	return found
}

func isRecord(name string) bool {
	words := vocab.SplitName(strings.ReplaceAll(name, ".", "-"))
	// Laravel's installer keeps its list in `boost.json`.
	isNamedSo := slices.ContainsFunc(words, recordWords.Has) || name == "boost.json"
	return isNamedSo && recordExtensions.Has(vocab.Extension(name)) && !packageLocks.Has(words[0])
}

var (
	checksum = lazy.Regexp(`[0-9a-f]{32}`)
	somePath = lazy.Regexp(`[\w.-]+(?:/[\w.-]+)+`)
)

func (all installed) read(home, lock, text string) {
	for _, name := range skillsIn(text) {
		all.skills[[2]string{home, name}] = lock
	}
	// Without checksums, a list of files may be the team's own index.
	if !checksum().MatchString(text) {
		return
	}
	for _, p := range somePath().FindAllString(text, -1) {
		all.files[tree.Join(home, p)], all.files[tree.Join(tree.Parent(lock), p)] = lock, lock
	}
}

// skillsIn reads a record's "skills": a list of names, or each name with the source that it was fetched from.
func skillsIn(text string) (names []string) {
	var listed struct{ Skills []string }
	if json.Unmarshal([]byte(text), &listed) == nil {
		return listed.Skills
	}
	var sourced struct {
		Skills map[string]struct{ Source, SourceType string }
	}
	_ = json.Unmarshal([]byte(text), &sourced) // a record of another shape lists no skills
	for name, skill := range sourced.Skills {
		if skill.Source != "" && skill.SourceType != "local" {
			names = append(names, name)
		}
	}
	return names
}
