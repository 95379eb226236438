// Package names judges what a text calls by name: things in the code, their values, packages, skills and MCP servers.
//
// A name is gone when it occurs nowhere. One search, which knows no language, serves every kind of claim here.
package names

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// sought is a name that is looked for below a folder.
type sought struct {
	text   string
	shape  *shape
	folder string
}

// trace is what the search found of a name.
type trace struct {
	sought
	// isWanted is set where the name is looked for even if the change did not remove it.
	isWanted bool
	// keptIn is a file of the head that still has it, and testedIn a test that merely uses it.
	keptIn, testedIn string
	// wasAtBase says that a changed file had it at the base, in any role.
	wasAtBase bool
	// removed is the best sign that the change took it out, and earlier the best in history.
	removed, earlier sign
}

// sign is a place that shows a name to have been the project's.
type sign struct {
	file string
	role code.Role
	// until is the step that replaced that version of the file, and nil for the base's.
	until *tree.Step
}

func (s sign) exists() bool { return s.role > code.Absent }

// note keeps the surer sign. Tests are full of made-up strings, so there only a declaration is one, and the weakest.
func (s *sign) note(found sign) {
	if tree.IsTest(found.file) {
		found.role = setIf(found.role == code.Declared)
	}
	isNewer := found.role == s.role && s.until != nil && found.until.Age < s.until.Age
	if (found.role > s.role || isNewer) && tree.IsOwnCode(found.file) {
		*s = found
	}
}

func (t *trace) isAt(o code.Occurrence) bool {
	return tree.Within(o.File, t.folder) && t.shape.keeps(t.text, o) && !o.InComment()
}

// survey looks up the names of both sides of a change together, so that each file is read once.
type survey struct {
	*claim.World
	traces map[sought]*trace
	// dated are the mentions on the oldest side that history may show to be false.
	dated []symbolOn
	// readsHistory is false without old files, and isWhole if some code could not be read.
	readsHistory, isWhole bool
}

// traceOf returns what is known of a name, on either side of a change.
func traceOf(w *claim.World, name sought) (*trace, *survey) {
	of := symbolSurvey
	if name.shape == products || name.shape == packageNames {
		of = packageSurvey
	}
	s := of(cmp.Or(w.Head, w))
	if t := s.traces[name]; t != nil {
		return t, s
	}
	return &trace{sought: name}, s
}

// Only history tells which packages are lost. They have a survey of their own, so that the search for all else need not wait for it.
var symbolSurvey, packageSurvey = surveyOf((*survey).collectSymbols), surveyOf((*survey).collectPackages)

func surveyOf(collect func(*survey, *claim.Page)) func(*claim.World) *survey {
	return claim.Once(func(head *claim.World) *survey {
		s := &survey{World: head, traces: map[sought]*trace{}, isWhole: true}
		if !hasPast(head) {
			return s
		}
		// Where the code is not on disk, searching it may mean fetching it, so history must first show that it is worth it.
		s.readsHistory = head.Tree.Repo().MayHaveOldFiles() && (head.Tree.IsOnDisk() || head.History().HasOldFiles())
		pages := head.Pages
		if head.Base != nil {
			pages = slices.Concat(pages, head.Base.Pages)
		}
		for _, page := range pages {
			if speaksOfCode(page) && (!s.OnlyMemory || page.Doc.IsMemory()) {
				collect(s, page)
			}
		}
		if head.Base != nil && len(s.traces) > 0 {
			s.readChange()
		}
		s.search(false, func(t *trace) bool { return t.isWanted || t.removed.exists() })
		s.readHistory(s.dated)
		s.search(true, func(t *trace) bool { return t.shape.owns == nil || t.removed.exists() || t.earlier.exists() })
		return s
	})
}

func hasPast(w *claim.World) bool {
	return w.Base != nil || w.Head != nil || w.Tree.Repo().MayHaveOldFiles()
}

func (s *survey) add(name sought, isWanted bool) {
	if s.traces[name] == nil {
		s.traces[name] = &trace{sought: name}
	}
	s.traces[name].isWanted = s.traces[name].isWanted || isWanted
}

func (s *survey) collectSymbols(page *claim.Page) {
	for _, sym := range symbolsOn(page) {
		m := symbolOn{Page: page, Claim: sym}
		isDated := s.readsHistory && isHeldToHistory(m)
		if s.add(sym.sought, isDated); isDated && page.World == s.Oldest() {
			s.dated = append(s.dated, m)
		}
		if near, isNested := inOwnFolder(m); isNested {
			s.add(near, false)
		}
	}
	for _, v := range valuesOn(page) {
		if v.owner == portOwner {
			s.add(v.port(), true)
		}
	}
}

func (s *survey) collectPackages(page *claim.Page) {
	for _, d := range dependenciesOn(page) {
		if d.use.shape != nil {
			s.add(d.use, true)
		}
	}
}

// finder looks for the picked names that are not yet known to be kept.
func (s *survey) finder(picks func(*trace) bool) *code.Finder[*trace] {
	finder := code.NewFinder[*trace]()
	for _, t := range s.traces {
		if t.keptIn == "" && picks(t) {
			finder.Add(t, t.shape.spellings(t.text)...)
		}
	}
	return finder
}

// readChange notes what the changed files held at the base, and what they still hold.
func (s *survey) readChange() {
	before := s.finder(func(*trace) bool { return true })
	for _, file := range s.Change.Diff() {
		if file.OldPath == "" || !tree.IsCode(file.OldPath) {
			continue
		}
		if t := s.componentIn(file.OldPath); t != nil {
			t.wasAtBase = true
			t.removed.note(sign{file: file.OldPath, role: code.Declared})
		}
		before.Search(file.OldPath, []byte(file.Old.Source), func(t *trace, o code.Occurrence) bool {
			if !t.isAt(o) {
				return false
			}
			if t.wasAtBase = true; t.shape.owns != nil {
				t.removed.note(sign{file: o.File, role: t.shape.owns(t.text, o)})
			}
			return t.removed.role == code.Declared
		})
	}
	// Most are still where they were, which spares the search of the rest.
	after := s.finder(func(t *trace) bool { return t.wasAtBase })
	for _, file := range s.Change.Diff() {
		if file.NewPath != "" && tree.IsCode(file.NewPath) && !tree.IsTest(file.NewPath) {
			after.Search(file.NewPath, []byte(file.New.Source), keep)
		}
	}
}

// componentIn returns the identifier that a file defines by its own name, or nil.
func (s *survey) componentIn(file string) *trace {
	if extension := path.Ext(file); extension == ".vue" || extension == ".svelte" || extension == ".astro" || extension == ".razor" {
		return s.traces[sought{text: stemOf(file), shape: identifiers}]
	}
	return nil
}

// wasOfProduct is false for a test's own names, and for a field or variable such as `userId`, which any code may have.
func (t *trace) wasOfProduct(s sign) bool {
	isCommon := s.role < code.Declared && t.shape == identifiers && !code.IsShouted(t.text)
	return s.role >= code.Set && !isCommon && !tree.IsTest(s.file)
}

func keep(t *trace, o code.Occurrence) bool {
	if !t.isAt(o) {
		return false
	}
	// A test may outlive a name of the project's, to see that it stays gone. One that declares the name is where it went.
	if (t.wasOfProduct(t.removed) || t.wasOfProduct(t.earlier)) && tree.IsTest(o.File) && o.Role() != code.Declared {
		t.testedIn = o.File
		return false
	}
	t.keptIn = o.File
	return true
}

// search reads the head's tests, or the rest of its code, until the picked names are found.
func (s *survey) search(inTests bool, picks func(*trace) bool) {
	if !inTests {
		s.searchPaths(picks)
	}
	finder := s.finder(picks)
	if finder.IsDone() {
		return
	}
	var files []string
	for file := range s.Tree.Files("") {
		if tree.IsTest(file) == inTests && tree.IsCode(file) {
			files = append(files, file)
		}
	}
	err := s.Tree.ReadEach(files, func(i int, content []byte) bool {
		finder.Search(files[i], content, keep)
		return !finder.IsDone()
	})
	s.isWhole = s.isWhole && err == nil
}

// searchPaths keeps what is known by the name of its file or folder.
func (s *survey) searchPaths(picks func(*trace) bool) {
	bySpelling := map[string][]*trace{}
	for _, t := range s.traces {
		if t.keptIn == "" && picks(t) && t.shape != flags && t.shape.owns != nil {
			for _, spelling := range t.shape.spellings(t.text) {
				spelling = strings.TrimPrefix(spelling, "/")
				bySpelling[spelling] = append(bySpelling[spelling], t)
			}
		}
	}
	if len(bySpelling) == 0 {
		return
	}
	for file := range s.Tree.Files("") {
		for part := range strings.SplitSeq(file, "/") {
			for _, t := range bySpelling[stemOf(part)] {
				if t.keptIn == "" && tree.Within(file, t.folder) && (t.shape == keys || tree.IsCode(file)) {
					t.keptIn = file
				}
			}
		}
	}
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}
