// Package check vets the files that instruct Claude Code against the repository that holds them.
package check

import (
	"context"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// reportVersion is the version of the JSON report.
const reportVersion = 1

// Run checks a repository. An error means that it could not; a failed gate is a Result that has not Passed.
func Run(ctx context.Context, options Options) (*Result, error) {
	options.expectsHistory = true
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return run(ctx, s, options.Analysis)
}

// run judges an open session and puts the result together.
func run(ctx context.Context, s *session, asked *AnalysisOptions) (*Result, error) {
	if err := s.Judge(ctx); err != nil {
		return nil, err
	}
	r := &Result{
		Version: reportVersion, Dir: s.Repo.Prefix, Head: s.Head.Tree.Commit(), Root: s.Repo.Root,
		Base: describeBase(s), History: historyOf(s.Repo), LaunchTokens: s.Head.Project.LaunchTokens,
		Files: describeFiles(s), Loaded: s.Head.Project.Loaded(), Claims: countClaims(s), Fixed: s.Fixed, Rerun: rerunOf(s),
		ReviewUnits: review.Units(s.Selected(s.Head)),
	}
	analysis, reviewed, err := s.review(ctx, asked)
	if err != nil {
		return nil, err
	}
	r.Analysis, r.AtRisk, r.Skipped = analysis, []finding.LineAtRisk{}, append(s.Skipped(), s.namedInVain()...)
	for _, line := range s.AtRisk {
		r.AtRisk = append(r.AtRisk, line.LineAtRisk)
	}
	r.Findings, r.Dismissed = s.Dismiss(reviewed)
	r.Notes = append([]finding.Note{}, slices.Concat(s.Notes, s.includeNotes(), s.DismissalNotes(analysis.isWhole()), headroomNotes(s))...)

	counted := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return r.Advisory(&f) })
	r.Score, r.Penalty = scoreOf(counted, len(r.Files))
	r.setGates(append(s.gates(counted, r.Score, r.Base), reviewGates(analysis)...))
	// Git calls that were cut short leave claims unchecked, which must not pass for a clean result.
	return r, context.Cause(ctx)
}

func describeBase(s *session) *Base {
	if s.Base == nil {
		return nil
	}
	base := &Base{Commit: s.Base.Tree.Commit(), LaunchTokens: s.Base.Project.LaunchTokens}
	base.Score, base.Penalty = scoreOf(s.Base.Counted(), len(s.Selected(s.Base)))
	return base
}

func describeFiles(s *session) []File {
	files, atLaunch := []File{}, map[*load.Document]int{}
	for _, sent := range s.Head.Project.Launch {
		atLaunch[sent.Document] += textfile.Tokens(sent.Text)
	}
	for _, doc := range s.Selected(s.Head) {
		file := describeFile(doc)
		file.LaunchTokens, file.Private = atLaunch[doc], !s.Options.User && s.Head.Tree.IsKeptOutOfGit(doc.Path)
		files = append(files, file)
	}
	return files
}

func describeFile(doc *load.Document) File {
	return File{
		Path: doc.Path, Type: string(doc.Type), Agent: doc.Agent, Loads: string(doc.Loads), Why: doc.Why, Folder: doc.Home, ImportChain: doc.ImportedBy.Chain(),
		Lines: doc.Text.LineCount(), Tokens: textfile.Tokens(doc.Text.Source), CutLine: doc.CutLine, Raw: doc.Raw,
	}
}

func historyOf(repo *tree.Repo) History {
	switch {
	case !repo.HasGit:
		return HistoryNone
	case repo.Shallow:
		return HistoryShallow
	}
	return HistoryFull
}
