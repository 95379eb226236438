package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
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

	column int
}

// ClaimCounts says how many claims got each verdict.
type ClaimCounts struct {
	True      int `json:"true"`
	False     int `json:"false"`
	Unchecked int `json:"unchecked"`
}

// Why lists the claims of an instruction file in the order of its text, or for a line above 0 those on that line.
// The finding of a rule that judges no claims is listed as a false one, whose Kind is the rule.
// The file is a path on disk, absolute or from options.Dir. It is an error if it is no instruction file.
func Why(ctx context.Context, options Options, file string, line int) ([]Claim, error) {
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.explains = true
	if err := s.Judge(ctx); err != nil {
		return nil, err
	}
	doc, err := s.instructionFile(file)
	if err != nil {
		return nil, err
	}
	if lines := doc.Text.LineCount(); line > max(lines, 1) {
		return nil, fmt.Errorf("%s has %s, so there is no line %d", doc.Path, display.Count(lines, "line"), line)
	}
	claims := s.explain(doc)
	slices.SortStableFunc(claims, func(a, b Claim) int { return cmp.Or(a.Line-b.Line, a.column-b.column, cmp.Compare(a.Kind, b.Kind)) })
	return slices.DeleteFunc(claims, func(c Claim) bool { return line != 0 && c.Line != line }), context.Cause(ctx)
}

// explain words what each rule made of a file.
func (s *session) explain(doc *load.Document) []Claim {
	// fates holds what ends the reason of each finding: nothing for one that counts.
	claims, fates := []Claim{}, map[occurrence]string{}
	for _, f := range s.Head.Findings {
		if f.File != doc.Path {
			continue
		}
		fate := ""
		if s.Head.Dismissals.Find(&f) != nil {
			fate = " (dismissed)"
		}
		fates[occurrence{rules.IdentityOf(&f), f.Line}] = fate
		if rule := rules.Find(f.Rule); rule.Check != nil {
			claims = append(claims, Claim{
				File: f.File, Line: f.Line, column: f.Column, Ref: f.Ref, Kind: f.Rule, Verdict: string(claim.False), Sought: rule.Summary, Reason: f.Message + fate,
			})
		}
	}
	for _, rule := range rules.All {
		for _, o := range s.Head.claimsByRule[rule.ID] {
			if o.Page.Doc != doc {
				continue
			}
			c := Claim{File: doc.Path, Ref: secret.Mask(o.Page.TextAt(o.Spot)), Kind: o.Kind, Verdict: string(o.Verdict), Sought: secret.Mask(o.Sought()), Reason: secret.Mask(o.Reason())}
			c.Line, c.column = doc.Text.Position(o.Start)
			switch fate, isReported := fates[occurrence{identityOf(rule.ID, o), c.Line}]; {
			case o.Verdict != claim.False:
			case isReported:
				c.Reason += fate
			case s.Policy.Severity(rule.ID, doc.Path) == config.Off || !s.ruleRuns(rule):
				c.Reason += fmt.Sprintf(" (not reported: the rule `%s` is off here)", rule.ID)
			default:
				c.Reason += " (not reported on this line: it is counted with another finding)"
			}
			claims = append(claims, c)
		}
	}
	return claims
}

// occurrence is a fault on one line.
type occurrence struct {
	rules.Identity
	line int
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
