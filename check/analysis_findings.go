package check

import (
	"context"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/edit"
)

// finishReviewed treats Claude's findings as the rules' were treated, and takes their lines out of those at risk.
func (s *session) finishReviewed(found []finding.Finding) []finding.Finding {
	if found = s.Finish(s.Head, found); len(found) == 0 {
		return nil
	}
	s.lowerInstalled(found, s.withPages(s.emptyWorld()))
	byRules := s.Head.Counted()
	for i := range found {
		f := &found[i]
		isOnItsLines := func(other finding.Finding) bool {
			return other.Kind == finding.Stale && spans(f, other.File, other.Line)
		}
		if same := slices.IndexFunc(byRules, isOnItsLines); same >= 0 && len(f.Evidence) > 0 {
			f.CountsAs = byRules[same].Cause()
		}
	}
	s.AtRisk = slices.DeleteFunc(s.AtRisk, func(line risk.Line) bool {
		return slices.ContainsFunc(found, func(f finding.Finding) bool { return spans(&f, line.File, line.Line) })
	})
	return found
}

func spans(f *finding.Finding, file string, line int) bool {
	return f.File == file && f.Line <= line && line <= max(f.Line, f.EndLine)
}

// tryEdits runs the rules on the files as Claude's corrections would leave them, and withdraws each that brings a finding.
func (s *session) tryEdits(ctx context.Context, found []finding.Finding) error {
	edits := map[string][]finding.Edit{}
	for _, f := range found {
		edits[f.File] = append(edits[f.File], f.Edits...)
	}
	corrected, broken := map[string][]byte{}, map[string]bool{}
	for file, own := range edits {
		if len(own) == 0 {
			continue
		}
		if raw, err := edit.Apply(s.Head.Document(file).Raw, own); err != nil {
			broken[file] = true
		} else {
			corrected[file] = raw
		}
	}
	brought, err := s.findingsBroughtBy(ctx, corrected)
	for _, fresh := range brought {
		isCause := func(f finding.Finding) bool {
			return f.File == fresh.File && len(f.Edits) > 0 && strings.TrimSpace(fresh.Excerpt) != "" && strings.Contains(f.Edits[0].New, fresh.Excerpt)
		}
		if i := slices.IndexFunc(found, isCause); i >= 0 {
			withdrawEdit(&found[i])
		} else if fresh.Severity != finding.Low {
			broken[fresh.File] = true
		}
	}
	for i := range found {
		if broken[found[i].File] && len(found[i].Edits) > 0 {
			withdrawEdit(&found[i])
		}
	}
	return err
}

func withdrawEdit(f *finding.Finding) {
	f.Edits, f.Suggestion = nil, "correct it by hand; Claude's correction would bring another finding"
}

func (s *session) findingsBroughtBy(ctx context.Context, contents map[string][]byte) ([]finding.Finding, error) {
	if len(contents) == 0 {
		return nil, nil
	}
	trial := *s
	trial.Base, trial.Change, trial.Notes = nil, nil, nil
	trial.Head = &side{Tree: s.Head.Tree.With(contents), Config: s.Head.Config}
	if err := trial.Judge(ctx); err != nil {
		return nil, err
	}
	known := map[rules.Identity]bool{}
	for _, f := range s.Head.Findings {
		known[rules.IdentityOf(&f)] = true
	}
	return slices.DeleteFunc(trial.Head.Counted(), func(f finding.Finding) bool { return known[rules.IdentityOf(&f)] }), nil
}
