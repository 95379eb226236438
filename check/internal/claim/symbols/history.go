package symbols

import (
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// These bound the old files that are read to a part of the time that history itself takes.
const (
	fewestOldFiles, mostOldFiles = 200, 600
	commitsPerOldFile            = 5
	bytesPerOldFile              = 10 << 10
)

// readHistory looks for definitions of the missing names in the files as they were when the names were written.
func (s *survey) readHistory() {
	since, clues := map[*record]int{}, newClues()
	for _, m := range s.mentions {
		r := s.records[m.Claim.name]
		if m.World != s.Oldest() || !r.isMissing() {
			continue
		}
		if step := m.WhenWritten(m.Text()); step != nil {
			since[r] = max(since[r], step.Age)
			clues.add(m, step)
		}
	}
	names := s.pick(func(r *record) bool { _, dated := since[r]; return dated })
	limit := min(max(fewestOldFiles, s.History().Start.Age/commitsPerOldFile), mostOldFiles)
	versions := clues.likeliest(s.World, limit)
	var current tree.Version
	// The newest definition is the one whose end is the name's end.
	note := func(r *record, role code.Role) {
		found := &definition{file: current.Path, role: role, until: current.Until}
		if r.note(&r.earlier, found); r.earlier != nil && r.earlier.role == role && found.until.Age < r.earlier.until.Age {
			r.earlier = found
		}
	}
	wasWrittenBy := func(r *record) bool { return current.Until.Age < since[r] }
	spent := 0
	s.History().ReadEach(versions, func(i int, content []byte) bool {
		current, spent = versions[i], spent+len(content)
		names.visit(current.Path, content, wasWrittenBy, func(r *record, o *code.Occurrence) { note(r, r.sort.defines(o)) })
		for _, r := range names.componentsIn(current.Path) {
			note(r, code.Declaration)
		}
		return spent < limit*bytesPerOldFile
	})
}
