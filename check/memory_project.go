package check

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// ScoredMemory is a StoredMemory with its size and score.
type ScoredMemory struct {
	StoredMemory
	FileCount int `json:"files"`
	Bytes     int `json:"bytes"`
	// Index is nil where the folder has none.
	Index *MemoryIndex `json:"index"`
	// Score is nil if the memory could not be checked, and Error then says why.
	Score *int `json:"score"`
}

// SurveyedMemory is a StoredMemory, judged against its project. Its paths are absolute.
type SurveyedMemory struct {
	ScoredMemory
	// Penalty is the points lost before the score's floor.
	Penalty   int                 `json:"penalty"`
	Findings  []finding.Finding   `json:"findings"`
	Dismissed []finding.Dismissed `json:"dismissed"`

	// root is that of the repository, once judged. A session names the files in it by relative paths.
	root   string
	files  []File
	claims map[claim.Verdict]int
	// overlay is what stood in for the files on disk when the project was judged, by absolute path.
	overlay map[string][]byte
}

// RankedMemory is a project's row in a table.
type RankedMemory struct {
	ScoredMemory
	Findings int `json:"findings"`
}

// Ranked counts the occurrences of one fault once.
func (p *SurveyedMemory) Ranked() RankedMemory {
	faults := map[string]bool{}
	for _, f := range p.Findings {
		faults[f.Fingerprint] = true
	}
	return RankedMemory{p.ScoredMemory, len(faults)}
}

func newProject(m StoredMemory) *SurveyedMemory {
	p := &SurveyedMemory{Findings: []finding.Finding{}, Dismissed: []finding.Dismissed{}}
	p.StoredMemory, p.FileCount = m, len(m.Files)+len(m.Skipped)
	for _, doc := range cmp.Or(m.memory, &load.Memory{}).Documents() {
		p.Bytes += len(doc.Raw)
	}
	return p
}

// hasRepository is false of a session that was started in the home folder or above, which is no project worth listing.
// A folder that was named by itself is judged against the current one, as `memory review` and `check` judge it.
func (p *SurveyedMemory) hasRepository() bool {
	home, _ := os.UserHomeDir()
	isNamed := p.Project == p.Dir
	return isNamed || p.Path != "" && !tree.Within(filepath.ToSlash(home), filepath.ToSlash(p.Path))
}

// inProject does some work with options that open the memory in its project, or in an empty folder where there is none.
func (p *SurveyedMemory) inProject(options Options, work func(Options) error) (err error) {
	options.Dir, options.User, options.Overlay = p.Path, true, map[string][]byte{}
	if !options.namesMemory() {
		options.MemoryDir = filepath.FromSlash(p.Dir)
	}
	for file, content := range p.overlay {
		options.Overlay[strings.TrimPrefix(file, p.root+"/")] = content
	}
	if !p.hasRepository() {
		if options.Dir, err = os.MkdirTemp("", "claudevet-"); err != nil {
			return err
		}
		defer os.Remove(options.Dir)
	}
	return work(options)
}

func (p *SurveyedMemory) judge(ctx context.Context, options Options) error {
	s, err := judgeMemory(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	isFirstLook := p.root == ""
	p.root = filepath.ToSlash(s.Repo.Root)
	m := &load.Memory{}
	for _, found := range s.Head.Project.Memories {
		if cmp.Or(p.absolute(found.Dir), p.root) == p.Dir {
			m = found
		}
	}
	p.takeFiles(s, m)
	p.takeFindings(s.findingsIn(m))
	p.countClaims(s.Head.Claims, m)
	if isFirstLook && len(p.files) == 0 {
		return errors.New("the project's configuration leaves its memory out")
	}
	return nil
}

// takeFiles keeps what a judged session read of the memory, and what it skipped.
func (p *SurveyedMemory) takeFiles(s *session, m *load.Memory) {
	p.files, p.Skipped = nil, nil
	for _, doc := range m.Documents() {
		file := describeFile(doc)
		file.Path, file.Folder = p.absolute(doc.Path), p.Dir
		p.files = append(p.files, file)
	}
	slices.SortFunc(p.files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	if p.Index = describeIndex(m); p.Index != nil {
		p.Index.Path = p.absolute(p.Index.Path)
	}
	for _, left := range s.Skipped() {
		if left.File = cmp.Or(p.absolute(left.File), p.Dir); tree.Within(left.File, p.Dir) {
			p.Skipped = append(p.Skipped, left)
		}
	}
	// A project that is gone has a finding that says so.
	if !p.hasRepository() && !p.Gone {
		p.Skipped = append(p.Skipped, finding.Skipped{File: p.Dir, Reason: "no single project folder was found for it, so its paths and commands are unchecked"})
	}
}

func (p *SurveyedMemory) takeFindings(findings []finding.Finding, dismissed []finding.Dismissed) {
	lacksRepository := func(f finding.Finding) bool { return strings.HasPrefix(f.Rule, "stale-") && !p.hasRepository() }
	p.Findings = slices.DeleteFunc(findings, lacksRepository)
	p.Dismissed = slices.DeleteFunc(dismissed, func(d finding.Dismissed) bool { return lacksRepository(d.Finding) })
	for i := range p.Findings {
		p.place(&p.Findings[i])
		// What a line names may be in the folder that was not found.
		p.Findings[i].SureFix = p.Findings[i].SureFix && p.Path != ""
	}
	for i := range p.Dismissed {
		p.place(&p.Dismissed[i].Finding)
	}
	// There is no point in repairing what is about to be archived whole, so that question comes first.
	const gone = "memory-project-gone"
	slices.SortStableFunc(p.Findings, func(a, b finding.Finding) int { return trueFirst(a.Rule == gone, b.Rule == gone) })
	p.Score, p.Penalty = scoreOf(p.Findings, len(p.files))
}

func (p *SurveyedMemory) countClaims(outcomes []*claim.Outcome, m *load.Memory) {
	p.claims = map[claim.Verdict]int{}
	for _, o := range outcomes {
		switch {
		case !o.IsListed() || !isIn(m, o.Page.Doc):
		case o.Verdict == claim.False && !p.hasRepository():
			p.claims[claim.Unchecked]++
		default:
			p.claims[o.Verdict]++
		}
	}
}

// place gives a finding absolute paths, which mean the same beside another project's.
func (p *SurveyedMemory) place(f *finding.Finding) {
	f.File = p.absolute(f.File)
	for i, place := range f.Related {
		f.Related[i].File = p.absolute(place.File)
	}
	for i, e := range f.Edits {
		f.Edits[i].File, f.Edits[i].To = p.absolute(e.File), p.absolute(e.To)
	}
}

func (p *SurveyedMemory) absolute(file string) string {
	if file == "" || tree.IsAbs(file) {
		return file
	}
	return tree.Join(p.root, file)
}

// owns reports whether a file is in the memory folder, or a link in it leads there.
func (p *SurveyedMemory) owns(file string) bool {
	return p.memory != nil && (tree.Within(file, p.Dir) || slices.ContainsFunc(p.memory.Documents(), func(doc *load.Document) bool { return doc.Path == file }))
}
