package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
)

// Claim is one thing that an instruction file asserts about the repository, and what became of it.
type Claim struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Ref is the reference as written, and Kind its sort, such as "path" or "command".
	Ref  string `json:"ref"`
	Kind string `json:"kind"`
	// Verdict is "true", "false" or "unchecked".
	Verdict string `json:"verdict"`
	// Sought says what was looked for and where, and Reason gives the evidence or the guard that decided.
	Sought string `json:"sought"`
	Reason string `json:"reason"`
}

// ClaimCounts says how many claims got each verdict.
type ClaimCounts struct {
	True      int `json:"true"`
	False     int `json:"false"`
	Unchecked int `json:"unchecked"`
}

// Why lists the claims of an instruction file in the order of its text, or for a line above 0 those on that line.
// The file is a path on disk, absolute or from options.Dir. It is an error if it is no instruction file.
func Why(ctx context.Context, options Options, file string, line int) ([]Claim, error) {
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.why(ctx, file, line)
}

func countClaims(s *session) ClaimCounts {
	counts := s.CountClaims()
	return ClaimCounts{True: counts[claim.True], False: counts[claim.False], Unchecked: counts[claim.Unchecked]}
}

// why judges the session, and explains the claims of one file, or of one line if that is above 0.
func (s *session) why(ctx context.Context, file string, line int) ([]Claim, error) {
	if err := s.Judge(ctx); err != nil {
		return nil, err
	}
	doc, err := s.instructionFile(file)
	if err != nil {
		return nil, err
	}
	if lines := doc.Text.LineCount(); line > lines {
		return nil, fmt.Errorf("%s has %s, so there is no line %d", doc.Path, display.Count(lines, "line"), line)
	}
	// For one line, the words that may be no claim at all are listed too.
	outcomes := slices.DeleteFunc(slices.Clone(s.Head.Claims), func(o *claim.Outcome) bool { return o.Page.Doc != doc || line == 0 && !o.IsListed() })
	slices.SortStableFunc(outcomes, func(a, b *claim.Outcome) int { return cmp.Or(a.Start-b.Start, cmp.Compare(a.Kind, b.Kind)) })
	claims := []Claim{}
	for _, o := range outcomes {
		if at, _ := doc.Text.Position(o.Start); line == 0 || line == at {
			claims = append(claims, Claim{
				File: doc.Path, Line: at, Ref: secret.Mask(o.Page.TextAt(o.Spot)), Kind: o.Kind, Verdict: string(o.Verdict),
				Sought: secret.Mask(o.Sought()), Reason: secret.Mask(o.Reason() + s.whyUnreported(o, at)),
			})
		}
	}
	return claims, context.Cause(ctx)
}

// whyUnreported ends the reason of a false claim that a check does not count.
func (s *session) whyUnreported(o *claim.Outcome, line int) string {
	if o.Verdict != claim.False {
		return ""
	}
	isIts := func(f finding.Finding) bool {
		return f.File == o.Page.Doc.Path && f.Line == line && f.Subject == secret.Mask(cmp.Or(o.Report.Subject, o.Subject))
	}
	switch {
	case !slices.ContainsFunc(s.Head.Findings, isIts):
		return " (not reported on this line: its rule is off here, or it is counted with another finding)"
	case !slices.ContainsFunc(s.Head.Counted(), isIts):
		return " (dismissed)"
	}
	return ""
}

func (s *session) instructionFile(name string) (*load.Document, error) {
	abs := name
	if !filepath.IsAbs(name) {
		abs = filepath.Join(s.Repo.Root, s.Repo.Prefix, name)
	}
	p := s.Head.Tree.Rel(realPath(abs))
	if doc := s.Head.Project.At(p); doc != nil && s.Head.Document(doc.Path) == doc {
		return doc, nil
	}
	if i := slices.IndexFunc(s.Head.Project.LeftOut, func(left load.LeftOut) bool { return left.Path == p }); i >= 0 {
		return nil, fmt.Errorf("%s is not checked: %s", name, s.Head.Project.LeftOut[i].Reason)
	}
	switch _, kind := s.Head.Tree.Resolve(p); kind {
	case tree.Missing:
		return nil, fmt.Errorf("%s does not exist, or git ignores it", name)
	case tree.Outside:
		return nil, fmt.Errorf("%s lies outside the repository; add --user for your own files", name)
	}
	return nil, fmt.Errorf("%s is not an instruction file; `claudevet context` lists those, and `include` in .claudevet.yml adds others", name)
}
