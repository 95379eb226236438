package check

import (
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

// SurveyedMemory is a StoredMemory, judged against its project. Its paths are absolute.
type SurveyedMemory struct {
	StoredMemory
	FileCount int `json:"files"`
	Bytes     int `json:"bytes"`
	// Index is nil where the folder has none.
	Index *MemoryIndex `json:"index"`
	// Score is nil if the memory could not be checked, and Error then says why. Penalty is the points lost before the score's floor.
	Score     *int                `json:"score"`
	Penalty   int                 `json:"penalty"`
	Findings  []finding.Finding   `json:"findings"`
	Dismissed []finding.Dismissed `json:"dismissed"`

	// root is that of the repository, once judged. A session names the files in it by relative paths.
	root      string
	documents []*load.Document
	claims    map[claim.Verdict]int
	// overlay is what stood in for the files on disk when the project was judged, by absolute path.
	overlay map[string][]byte
}

// files returns a judged project's memory files, by absolute path.
func (p *SurveyedMemory) files() map[string]*load.Document {
	documents := map[string]*load.Document{}
	for _, doc := range p.documents {
		documents[p.absolute(doc.Path)] = doc
	}
	return documents
}

func newProject(m StoredMemory) *SurveyedMemory {
	p := &SurveyedMemory{StoredMemory: m, FileCount: len(m.Files) + len(m.Skipped), Findings: []finding.Finding{}, Dismissed: []finding.Dismissed{}}
	for _, file := range m.Files {
		p.Bytes += len(file.Content)
	}
	return p
}

// hasRepository is false of a session that was started in the home folder or above, which is no project worth listing.
func (p *SurveyedMemory) hasRepository() bool {
	home, _ := os.UserHomeDir()
	return p.Path != "" && !tree.Within(filepath.ToSlash(home), filepath.ToSlash(p.Path))
}

// sessionOptions open the memory in its project, or in an empty folder where there is none to check its references against.
func (p *SurveyedMemory) sessionOptions(options Options, empty string) Options {
	options.Dir, options.User, options.MemoryDir = empty, p.Project != p.Dir, filepath.FromSlash(p.Dir)
	if p.hasRepository() {
		options.Dir = p.Path
	}
	if p.memory.Origin == "codex" {
		options.MemoryDir, options.Runtime = "", "codex"
	}
	options.Overlay = map[string][]byte{}
	for file, content := range p.overlay {
		options.Overlay[p.relative(file)] = content
	}
	return options
}

func (p *SurveyedMemory) judge(ctx context.Context, shared Options, empty string) error {
	s, err := openSession(ctx, p.sessionOptions(shared, empty))
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Judge(ctx); err != nil {
		return err
	}
	isFirstLook := p.root == ""
	p.root = filepath.ToSlash(s.Repo.Root)
	if p.takeOutcome(s); isFirstLook && len(p.documents) == 0 {
		return errors.New("the project's configuration leaves its memory out")
	}
	return nil
}

// takeOutcome keeps what a judged session says of the memory.
func (p *SurveyedMemory) takeOutcome(s *session) {
	p.documents, p.Index, p.Score, p.Skipped = nil, nil, nil, nil
	for _, m := range s.Head.Project.Memories {
		if p.absolute(m.Dir) == p.Dir {
			p.documents, p.Index = memoryDocuments(m), describeIndex(m)
		}
	}
	documents := p.files()
	counts := func(f *finding.Finding) bool {
		needsRepository := f.Kind == finding.Stale && !strings.HasPrefix(f.Rule, "memory-")
		return documents[p.absolute(f.File)] != nil && (p.hasRepository() || !needsRepository)
	}
	p.countClaims(s.Head.Claims, documents)
	findings, dismissed := s.Dismiss(nil)
	p.Findings, p.Dismissed = []finding.Finding{}, []finding.Dismissed{}
	for _, f := range findings {
		if counts(&f) {
			// What a line names may be in the folder that was not found.
			f.SureFix = f.SureFix && p.Path != ""
			p.Findings = append(p.Findings, p.placed(f))
		}
	}
	for _, d := range dismissed {
		if counts(&d.Finding) {
			d.Finding = p.placed(d.Finding)
			p.Dismissed = append(p.Dismissed, d)
		}
	}
	// There is no point in repairing what is about to be archived whole, so that question comes first.
	slices.SortStableFunc(p.Findings, func(a, b finding.Finding) int { return trueFirst(a.Rule == goneRule, b.Rule == goneRule) })
	for _, left := range s.Skipped() {
		if left.File == "" {
			p.Skipped = append(p.Skipped, finding.Skipped{File: p.Dir, Reason: left.Reason})
		} else if left.File = p.absolute(left.File); tree.Within(left.File, p.Dir) {
			p.Skipped = append(p.Skipped, left)
		}
	}
	// A project that is gone has a finding that says so, and a folder that was named by itself belongs to none.
	if !p.hasRepository() && !p.Gone && p.Project != p.Dir {
		p.Skipped = append(p.Skipped, finding.Skipped{File: p.Dir, Reason: "no single project folder was found for it, so its paths and commands are unchecked"})
	}
	if p.Index != nil {
		p.Index.Path = p.absolute(p.Index.Path)
	}
	score, penalty := Score(p.Findings)
	if p.Penalty = penalty; len(p.documents) > 0 {
		p.Score = &score
	}
}

func (p *SurveyedMemory) countClaims(outcomes []*claim.Outcome, documents map[string]*load.Document) {
	p.claims = map[claim.Verdict]int{}
	for _, o := range outcomes {
		switch {
		case !o.IsListed() || documents[p.absolute(o.Page.Doc.Path)] == nil:
		case o.Verdict == claim.False && !p.hasRepository():
			p.claims[claim.Unchecked]++
		default:
			p.claims[o.Verdict]++
		}
	}
}

const goneRule = "memory-project-gone"

// placed returns a finding with absolute paths, which mean the same beside another project's.
func (p *SurveyedMemory) placed(f finding.Finding) finding.Finding {
	f.File, f.Related, f.Edits = p.absolute(f.File), slices.Clone(f.Related), slices.Clone(f.Edits)
	for i, place := range f.Related {
		f.Related[i].File = p.absolute(place.File)
	}
	for i, e := range f.Edits {
		f.Edits[i].File, f.Edits[i].To = p.absolute(e.File), p.absolute(e.To)
	}
	return f
}

func (p *SurveyedMemory) absolute(file string) string {
	if file == "" || tree.IsAbs(file) {
		return file
	}
	return tree.Join(p.root, file)
}

func (p *SurveyedMemory) relative(file string) string { return strings.TrimPrefix(file, p.root+"/") }

// partOf returns the files of an overlay that are in the memory folder, or that a link in it leads to.
func (p *SurveyedMemory) partOf(overlay map[string][]byte) map[string][]byte {
	if p.memory == nil {
		return nil
	}
	own, linked := map[string][]byte{}, map[string]bool{}
	for _, doc := range memoryDocuments(p.memory) {
		linked[doc.Path] = true
	}
	for file, content := range overlay {
		if linked[file] || tree.Within(file, p.Dir) {
			own[file] = content
		}
	}
	return own
}
