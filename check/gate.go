package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

const (
	lowestScore = 2
	// maxLowPenalty keeps polish alone from leaving green.
	maxLowPenalty = 20
)

// Score returns the health score of a set of findings, and the points lost before its floor. Occurrences of one fault cost once.
func Score(findings []finding.Finding) (score, penalty int) {
	points := map[string]int{}
	for _, f := range findings {
		cause := f.Cause()
		points[cause] = max(points[cause], f.Severity.Points())
	}
	lows := 0
	for _, cost := range points {
		if cost == finding.Low.Points() {
			lows += cost
		} else {
			penalty += cost
		}
	}
	penalty += min(lows, maxLowPenalty)
	return max(100-penalty, lowestScore), penalty
}

// scoreOf is Score for the findings in so many files. Without any there is no score.
func scoreOf(findings []finding.Finding, files int) (score *int, penalty int) {
	points, penalty := Score(findings)
	if files == 0 {
		return nil, penalty
	}
	return &points, penalty
}

// Gate is one condition for passing.
type Gate struct {
	// Name is "max-drop", "min-score", "fail-on" or "gate-analysis".
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Detail is a clause that gives the figure and the limit.
	Detail string `json:"detail"`
	// Source is the file that sets the gate, and "" for an option or the default.
	Source string `json:"source,omitempty"`

	// causes are the findings that count against it.
	causes []finding.Finding
}

// applyPolicy returns the gates that a policy sets. With a base, only new findings count against max-drop and fail-on.
func applyPolicy(policy config.Gates, counted []finding.Finding, score *int, base *Base) []Gate {
	gates, answerable, adjective := []Gate{}, counted, ""
	if base != nil {
		answerable, adjective = slices.DeleteFunc(slices.Clone(counted), func(f finding.Finding) bool { return f.Status != finding.New }), "new "
		gates = append(gates, dropGate(atLeast(answerable, finding.Med), policy.MaxDrop))
	}
	if policy.MinScore != nil {
		gate := scoreGate(score, *policy.MinScore, counted)
		if policy.Ratchet != nil && *policy.Ratchet && !gate.Passed {
			gate.ratchet(score, base, atLeast(answerable, finding.Med))
		}
		gates = append(gates, gate)
	}
	if policy.FailOn != "" {
		gates = append(gates, severityGate(answerable, policy.FailOn, adjective))
	}
	return gates
}

// gates applies the session's policy to all findings, and each subfolder's gates to those in it.
func (s *session) gates(counted []finding.Finding, score *int, base *Base) []Gate {
	own := s.Policy.Gates
	if s.Options.Files != nil && score == nil {
		// None of the files that were named is an instruction file, which says nothing of the repository.
		own.MinScore = nil
	}
	gates := applyPolicy(own, counted, score, base)
	for i := range gates {
		if gates[i].Source = s.Policy.Sources[gates[i].Name]; gates[i].Source != "" && s.Options.Policy != "" {
			gates[i].Detail += " (set by `" + gates[i].Source + "`)"
		}
	}
	for _, folder := range s.Policy.Folders {
		if !slices.ContainsFunc(s.Selected(s.Head), func(doc *load.Document) bool { return tree.Within(doc.Path, folder.Dir) }) {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(counted), func(f finding.Finding) bool { return !tree.Within(f.File, folder.Dir) })
		folderScore, _ := Score(inside)
		// Without a limit of its own, the folder is held to the run's.
		folder.MaxDrop = cmp.Or(folder.MaxDrop, own.MaxDrop)
		for _, gate := range applyPolicy(folder.Gates, inside, &folderScore, base) {
			if gate.Name != "max-drop" || folder.MaxDrop != own.MaxDrop {
				gate.Source = tree.Join(folder.Dir, config.FileName)
				gate.Detail = fmt.Sprintf("in `%s/`, %s (set by `%s`)", folder.Dir, gate.Detail, gate.Source)
				gates = append(gates, gate)
			}
		}
	}
	return gates
}

// setGates gives a result its verdict, and marks the findings for which a gate failed.
func (r *Result) setGates(gates []Gate) {
	r.Gates, r.Passed = gates, true
	fails := map[string]bool{}
	for _, gate := range gates {
		if !gate.Passed {
			r.Passed = false
			for _, f := range gate.causes {
				fails[f.Fingerprint] = true
			}
		}
	}
	for i, f := range r.Findings {
		r.Findings[i].FailsGate = fails[f.Fingerprint]
	}
}

func dropGate(added []finding.Finding, maxDrop *int) Gate {
	limit, allowed := 0, "none"
	if maxDrop != nil && *maxDrop != 0 {
		limit, allowed = *maxDrop, display.Number(*maxDrop)
	}
	_, drop := Score(added)
	gate := Gate{Name: "max-drop", Passed: drop <= limit, Detail: "this change adds no high or med finding", causes: added}
	if drop > 0 {
		gate.Detail = fmt.Sprintf("new high and med findings cost %d points, and a change may lose %s", drop, allowed)
	}
	return gate
}

func scoreGate(score *int, least int, counted []finding.Finding) Gate {
	if score == nil {
		return Gate{Name: "min-score", Detail: fmt.Sprintf("there are no instruction files to score; the minimum is %d", least)}
	}
	return Gate{Name: "min-score", Passed: *score >= least, Detail: fmt.Sprintf("the score is %d; the minimum is %d", *score, least), causes: counted}
}

// ratchet lets a change pass below the minimum, unless it adds high or med findings or deletes the last instruction file.
func (g *Gate) ratchet(score *int, base *Base, added []finding.Finding) {
	switch {
	case base == nil:
		g.Detail += "; with a base, a change that adds no high or med finding would pass"
	case score == nil && base.Score != nil:
	case len(added) > 0:
		g.causes = added
		g.Detail += "; below it, a change may add no high or med finding"
	default:
		g.Passed = true
		g.Detail += "; this change passes all the same, as it adds no high or med finding"
	}
}

func severityGate(findings []finding.Finding, severity finding.Severity, adjective string) Gate {
	noun := adjective + map[finding.Severity]string{finding.High: "high ", finding.Med: "high or med "}[severity] + "finding"
	causes := atLeast(findings, severity)
	if len(causes) == 0 {
		return Gate{Name: "fail-on", Passed: true, Detail: "there is no " + noun}
	}
	return Gate{Name: "fail-on", Detail: "the check found " + display.Count(len(causes), noun) + ", and allows none", causes: causes}
}

func atLeast(findings []finding.Finding, severity finding.Severity) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity.Points() < severity.Points() })
}
