package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// RunForWriter is Run for whoever has just made a change. It adds a low finding for each name that the change wrote into
// the instructions and that occurs nowhere. No rule may call such a name false, but its writer knows at once what was meant.
// The score and the gates leave these findings out.
func RunForWriter(ctx context.Context, options Options) (*Result, error) {
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	r, err := run(ctx, s, nil)
	if err != nil || s.Base == nil {
		return r, err
	}
	for _, f := range s.Head.Dismissals.Remaining(s.Finish(s.Head, s.unresolvedNames())) {
		isReported := func(other finding.Finding) bool {
			return other.File == f.File && other.Line == f.Line && other.Ref == f.Ref
		}
		if !slices.ContainsFunc(r.Findings, isReported) {
			f.Severity = finding.Low
			r.Findings = append(r.Findings, f)
		}
	}
	slices.SortStableFunc(r.Findings, byPlace)
	return r, context.Cause(ctx)
}

// unresolvedNames returns a raw finding for each unchecked claim that is new, plainly stated, and without any trace in the repository.
func (s *session) unresolvedNames() []finding.Finding {
	byTrace := map[string][]finding.Finding{}
	for rule, outcomes := range s.Head.claimsByRule {
		for _, o := range outcomes {
			if !isPlainlyStated(o) {
				continue
			}
			ref := o.Page.TextAt(o.Spot)
			if trace := traceOf(ref, s.Head.Tree); trace != "" && !s.baseSays(ref) {
				byTrace[trace] = append(byTrace[trace], unresolvedFinding(rule, o))
			}
		}
	}
	if err := dropFoundInCode(s.Head.Tree, byTrace); err != nil {
		return nil // what could not be searched may hold any of them
	}
	found := slices.Concat(slices.Collect(maps.Values(byTrace))...)
	slices.SortFunc(found, byPlace)
	return found
}

// isPlainlyStated reports whether an unchecked claim stands between backticks in a sentence that says, of this project, that it exists.
func isPlainlyStated(o *claim.Outcome) bool {
	if o.Verdict != claim.Unchecked || o.Guard != "" || o.InCode() || !o.Page.IsProjectGuide() {
		return false
	}
	return strings.HasSuffix(o.Page.Doc.Text.Source[:o.Start], "`") && !o.Page.Reading(o.Spot).Has(prose.AnyHedge)
}

var (
	// severalWords is a name such as `loadUser`, `load_user()` or `MAX_SIZE`. A single word or a dotted name is too often a library's.
	severalWords = lazy.Regexp(`^([A-Za-z0-9]*[a-z0-9][A-Z][A-Za-z0-9]*|[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)+)(\(\))?$`)
	// fileInFolder leaves out bare names, which may be any project's, and paths with a placeholder or from the top of the disk.
	fileInFolder = lazy.Regexp(`^(\w[\w-]*/)+\w[\w.-]*$`)
)

// traceOf returns the text by which code would show that a reference means something, and "" if it is not worth asking about.
func traceOf(ref string, t *tree.Tree) string {
	switch {
	case severalWords().MatchString(ref):
		return strings.TrimSuffix(ref, "()")
	case fileInFolder().MatchString(ref) && vocab.IsSource(ref) && !tree.IsOutput(ref) && !t.Ignored(ref, false):
		return path.Base(path.Dir(ref)) + "/" + path.Base(ref)
	}
	return ""
}

func (s *session) baseSays(ref string) bool {
	return slices.ContainsFunc(s.Base.Project.Documents, func(doc *load.Document) bool { return strings.Contains(doc.Text.Source, ref) })
}

// dropFoundInCode deletes the traces that the code holds, in its text or in the name of a file.
func dropFoundInCode(t *tree.Tree, byTrace map[string][]finding.Finding) error {
	if len(byTrace) == 0 {
		return nil
	}
	var code []string
	for file := range t.Files("") {
		maps.DeleteFunc(byTrace, func(trace string, _ []finding.Finding) bool { return strings.Contains(file, trace) })
		if tree.IsCode(file) {
			code = append(code, file)
		}
	}
	return t.ReadEach(code, func(_ int, content []byte) bool {
		maps.DeleteFunc(byTrace, func(trace string, _ []finding.Finding) bool { return bytes.Contains(content, []byte(trace)) })
		return len(byTrace) > 0
	})
}

func unresolvedFinding(rule string, o *claim.Outcome) finding.Finding {
	ref := o.Page.TextAt(o.Spot)
	line, column := o.Page.Doc.Text.Position(o.Start)
	return finding.Finding{
		Rule: rule, Kind: finding.Stale, Source: finding.FromRule, Status: finding.New,
		File: o.Page.Doc.Path, Line: line, Column: column, EndColumn: column + o.End - o.Start,
		Ref: ref, Subject: cmp.Or(o.Subject, ref), Message: fmt.Sprintf("`%s` was not found in this repository", ref),
	}
}
