package symbols

import (
	"path"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// record is what is known of one name.
type record struct {
	name
	// mayBeStale is false where no mention could be found false from history.
	mayBeStale bool
	// keptIn is a file of the head that still has the name.
	keptIn string
	// atBase is a changed file that had it at the base, in any role.
	atBase string
	// removed is the best definition that the change took out, and earlier the best in history.
	removed, earlier *definition
}

// isMissing is true for a name that neither side of the change has.
func (r *record) isMissing() bool { return r.mayBeStale && r.keptIn == "" && r.atBase == "" }

// definition is a place that defined a name.
type definition struct {
	file string
	role code.Role
	// until is the step that replaced that version of the file, and nil for the base's.
	until *tree.Step
}

func (d *definition) isSurerThan(other *definition) bool {
	if other == nil {
		return true
	}
	if inTest := code.IsTest(d.file); inTest != code.IsTest(other.file) {
		return !inTest
	}
	return d.role > other.role
}

// survey looks up the names of both sides of a change together, since the code is read only once.
type survey struct {
	*claim.World
	records map[name]*record
	// mentions are those that are held to history.
	mentions []mention
	// isSearched is false where nothing could be false, so that the code was not read for every name. isWhole is false if reading failed.
	isSearched, isWhole bool
}

var surveyOf = claim.Once(func(head *claim.World) *survey {
	s := &survey{World: head, records: map[name]*record{}, isWhole: true}
	hasOldFiles := head.Tree.Repo().MayHaveOldFiles()
	if head.Base == nil && !hasOldFiles {
		return s
	}
	s.collect(head)
	if head.Base != nil {
		s.collect(head.Base)
	}
	if len(s.records) == 0 {
		return s
	}
	if head.Base != nil {
		s.readChange()
	}
	// Where the code is not on disk, searching it may mean fetching it, so history must first show that it is worth it.
	s.isSearched = hasOldFiles && (head.Tree.IsOnDisk() || head.History().HasOldFiles())
	s.search(false, func(r *record) bool { return s.isSearched && r.mayBeStale || r.removed != nil })
	if s.isSearched && !s.pick((*record).isMissing).isEmpty() && head.History().HasOldFiles() {
		s.readHistory()
	}
	s.search(true, func(r *record) bool { return r.removed != nil || r.earlier != nil })
	return s
})

func (s *survey) collect(side *claim.World) {
	for _, page := range side.Pages {
		if !page.AboutRepository || s.OnlyMemory && !page.Doc.IsMemory() {
			continue
		}
		for _, sym := range extract(page) {
			if s.records[sym.name] == nil {
				s.records[sym.name] = &record{name: sym.name}
			}
			if m := (mention{Page: page, Claim: sym}); !isOfOtherProgram(m) && isHeldToHistory(m) {
				s.records[sym.name].mayBeStale, s.mentions = true, append(s.mentions, m)
			}
		}
	}
}

// readChange notes what the changed files held at the base.
func (s *survey) readChange() {
	all := s.pick(func(*record) bool { return true })
	mayBeSurer := func(r *record) bool {
		return r.removed == nil || r.removed.role < code.Declaration || code.IsTest(r.removed.file)
	}
	visit := func(r *record, o *code.Occurrence) {
		if !code.IsTest(o.File) && r.sort.keeps(o) {
			r.atBase = o.File
		}
		r.note(&r.removed, &definition{file: o.File, role: r.sort.defines(o)})
	}
	for _, file := range s.Change.Diff() {
		if file.OldPath == "" || !code.IsCode(file.OldPath) {
			continue
		}
		all.visit(file.OldPath, []byte(file.Old.Source), mayBeSurer, visit)
		for _, r := range all.componentsIn(file.OldPath) {
			r.atBase = file.OldPath
			r.note(&r.removed, &definition{file: file.OldPath, role: code.Declaration})
		}
	}
}

// note keeps the surest definition. In a test only a declaration is one, since tests are full of made-up strings.
func (*record) note(best **definition, found *definition) {
	isDefinition := found.role == code.Declaration || found.role >= code.Key && !code.IsTest(found.file)
	if isDefinition && found.isSurerThan(*best) && code.IsOwn(found.file) {
		*best = found
	}
}

// search looks for the picked names that are not yet found, in the head's tests or in the rest of its code.
func (s *survey) search(inTests bool, picks func(*record) bool) {
	isOpen := func(r *record) bool { return r.keptIn == "" }
	names := s.pick(func(r *record) bool { return isOpen(r) && picks(r) })
	if names.isEmpty() {
		return
	}
	var files []string
	for file := range s.Tree.Files("") {
		if code.IsTest(file) != inTests {
			continue
		}
		// Many things are known by the name of their file or folder.
		for _, r := range slices.Concat(names.bySpelling[stemOf(file)], names.bySpelling[path.Base(tree.Parent(file))]) {
			if isOpen(r) && r.sort != flags && (code.IsCode(file) || r.sort == keys) {
				r.keptIn = file
				names.drop(r)
			}
		}
		if code.IsCode(file) {
			files = append(files, file)
		}
	}
	keep := func(r *record, o *code.Occurrence) {
		// A test that merely uses a name outlives it; one that declares it is where it went.
		isTestsOwn := r.removed != nil && code.IsTest(r.removed.file)
		if r.sort.keeps(o) && (!inTests || isTestsOwn || r.sort.defines(o) == code.Declaration) {
			r.keptIn = o.File
			names.drop(r)
		}
	}
	err := s.Tree.ReadEach(files, func(i int, content []byte) bool {
		names.visit(files[i], content, isOpen, keep)
		return !names.isEmpty()
	})
	s.isWhole = s.isWhole && err == nil
}
