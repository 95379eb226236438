package fix

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/report"
)

// maxFollowUps bounds a chain of fixes of which each repairs what the one before brought to light.
const maxFollowUps = 3

// trial is what some fixes would do.
type trial struct {
	fixes []Fix
	// asked is set where the user sees the changes before they are taken.
	asked bool
	// own is the fixes' changes alone, and draft those of the whole plan with them.
	own, draft *draft
	result     *check.Result
	// objection is a clause that says why the fixes cannot be taken, or "".
	objection string
	// exposes is set where the objection is that something private would get out.
	exposes bool
	// traded are the low findings that a lone fix brings in return for a worse one.
	traded []finding.Finding
}

// try holds fixes first to the rules, and then to what must stay private.
func (p *Plan) try(ctx context.Context, fixes []Fix, asked bool) (*trial, error) {
	t, err := p.tryOnRules(ctx, fixes, asked)
	if err != nil {
		return nil, err
	}
	if exposure := p.exposure(ctx, t); exposure != "" {
		t.objection, t.exposes = exposure, true
	}
	return t, context.Cause(ctx)
}

// tryOnRules applies the first fix, and those of the others that do not get in each other's way.
// A lone fix that brings findings takes their fixes along: a file moves, and the references to it follow.
func (p *Plan) tryOnRules(ctx context.Context, fixes []Fix, asked bool) (*trial, error) {
	t := &trial{asked: asked, own: newDraft(), draft: p.draft, result: p.After}
	mayFollow := func(f finding.Finding) bool { return p.fixable(f) && (asked || p.needsNoQuestion(f)) }
	for round := 0; ; round++ {
		applied, objection := p.apply(t, fixes)
		if round == 0 {
			t.fixes = applied
		} else {
			t.fixes[0] = slices.Concat(t.fixes[0], slices.Concat(applied...))
		}
		if objection != "" {
			t.objection = cmp.Or(t.objection, objection)
			return t, nil
		}
		var err error
		if t.result, err = p.check(ctx, t.draft); err != nil {
			return nil, err
		}
		added, defect := t.judge(p.After)
		t.objection = cmp.Or(objectionTo(added), defect)
		if len(added) == 0 || len(t.fixes) > 1 {
			return t, nil
		}
		followUps, lasting := where(added, mayFollow), slices.DeleteFunc(slices.Clone(added), mayFollow)
		if round == maxFollowUps || len(followUps) == 0 || len(lasting) > 0 && !t.outweighs(lasting) {
			if defect == "" && t.outweighs(added) {
				t.objection, t.traded = "", added
			}
			return t, nil
		}
		fixes = report.ByFault(followUps)
	}
}

// outweighs reports whether findings are all low, and together cost less than the fault that the lone fix repairs.
func (t *trial) outweighs(added []finding.Finding) bool {
	if slices.ContainsFunc(added, func(f finding.Finding) bool { return f.Severity != finding.Low }) {
		return false
	}
	return len(report.ByFault(added))*finding.Low.Points() < t.fixes[0][0].Severity.Points()
}

// apply adds edits to the files that the trial's last check read.
func (p *Plan) apply(t *trial, fixes []Fix) (applied []Fix, objection string) {
	sources := t.result.Sources()
	maps.DeleteFunc(sources, func(_ string, raw []byte) bool { return raw == nil })
	set := edit.NewSet(sources)
	for i, fix := range fixes {
		if err := set.Add(editsOf(fix)); err == nil {
			applied = append(applied, fix)
		} else if i == 0 {
			return nil, "its edit does not apply: " + err.Error()
		}
	}
	changes := set.Changes()
	for _, c := range changes {
		objection = cmp.Or(objection, p.obstacle(c))
	}
	t.own, t.draft = t.own.with(changes), t.draft.with(changes)
	return applied, objection
}

// obstacle says why a file cannot be written as a change wants it. A check does not see ignored files, nor where links lead.
func (p *Plan) obstacle(c edit.Change) string {
	root := p.Before.Root
	// Writing in place is no way out: it would edit the file under its other name too, which no trial has seen.
	if c.To != "" && !bytes.Equal(c.Before, c.After) && atomicfile.IsHardLinked(archive.Place(root, c.From)) {
		return "`" + c.From + "` is a hard link, which replacing the file would split"
	}
	if c.To == "" || c.To == c.From {
		return ""
	}
	to := archive.Place(root, c.To)
	if archive.Occupied(archive.Place(root, c.From), to) {
		return "`" + c.To + "` is in the way"
	}
	for dir := filepath.Dir(to); len(dir) > len(root) && strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return "`" + c.To + "` would lie below a link"
		}
	}
	if name := filepath.FromSlash(c.To); !filepath.IsLocal(name) && (!filepath.IsAbs(name) || !p.looksOutside()) {
		return "`" + c.To + "` would lie outside the repository"
	}
	return ""
}

func (p *Plan) looksOutside() bool {
	return slices.ContainsFunc(p.Before.Files, func(f check.File) bool { return filepath.IsAbs(f.Path) })
}

type fault struct{ rule, file, subject string }

// unlisted is the subject of the finding that stands for those past the limit of one rule in one file.
const unlisted = "unlisted findings"

// judge returns the findings that are new or more frequent than before, and any other objection.
func (t *trial) judge(before *check.Result) (added []finding.Finding, defect string) {
	newPlace := t.own.places()
	earlier := func(f finding.Finding) fault { return fault{f.Rule, newPlace(f.File), f.Subject} }
	now := func(f finding.Finding) fault { return fault{f.Rule, f.File, f.Subject} }
	was, is := count(before.Findings, earlier), count(t.result.Findings, now)
	// Text that a fix moves to another file takes its faults along. One that also stays behind has become two.
	vacated, tie := map[fault][]fault{}, ties(t.fixes)
	for _, f := range before.Findings {
		if id, inGroup := earlier(f), (fault{f.Rule, tie(f.File), f.Subject}); is[id] == 0 && f.Subject != "" && !slices.Contains(vacated[inGroup], id) {
			vacated[inGroup] = append(vacated[inGroup], id)
		}
	}
	wasChecked := before.Sources()
	for _, f := range t.result.Findings {
		// A mended link leads to a document whose faults were there all along.
		if _, checked := wasChecked[f.File]; f.LinkedFrom != "" && !checked {
			continue
		}
		id, inGroup := now(f), fault{f.Rule, tie(f.File), f.Subject}
		if origins := vacated[inGroup]; is[id] > was[id] && len(origins) > 0 {
			was[id], was[origins[0]], vacated[inGroup] = was[id]+was[origins[0]], 0, origins[1:]
		}
		// Each fix there makes room for a finding that was not listed before.
		if was[fault{f.Rule, f.File, unlisted}] > 0 {
			continue
		}
		// An index that shrinks back under the cut passes through the warning that comes before it.
		if is[id] > was[id] && (f.Rule != "memory-near-limit" || was[fault{"memory-truncated", f.File, f.Subject}] == 0) {
			added = append(added, f)
		}
	}
	switch {
	case slices.ContainsFunc(t.fixes, func(fix Fix) bool { return is[earlier(fix[0])] >= was[earlier(fix[0])] }):
		defect = "its edit would not remove the finding"
	case len(t.result.Skipped) > len(before.Skipped):
		defect = "it would leave a file unchecked"
	}
	return added, defect
}

// objectionTo names the worst new finding, and of those one that cannot be repaired in turn.
func objectionTo(added []finding.Finding) string {
	if len(added) == 0 {
		return ""
	}
	f := slices.MaxFunc(added, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity.Points(), b.Severity.Points()), cmp.Compare(len(b.Edits), len(a.Edits)))
	})
	return fmt.Sprintf("it would bring a new finding in %s: %s (%s)", f.File, f.Message, f.Rule)
}

func count(findings []finding.Finding, identify func(finding.Finding) fault) map[fault]int {
	occurrences := map[fault]int{}
	for _, f := range findings {
		occurrences[identify(f)]++
	}
	return occurrences
}
