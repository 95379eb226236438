package session

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/secret"
)

func (s *Session) judgeOnce(ctx context.Context) (err error) {
	if s.Head.Project, err = load.Discover(s.Head.Tree, s.Discovery); err != nil {
		return err
	}
	if s.Base != nil {
		if s.Base.Project, err = load.Discover(s.Base.Tree, s.Discovery); err != nil {
			return fmt.Errorf("at the base: %w", err)
		}
	}
	claims := s.claims()
	var baseErr error
	var ranking risk.Ranking
	var sides sync.WaitGroup
	if s.Base != nil {
		sides.Go(func() { ranking = risk.Rank(s.Change.Diff(), s.Selected(s.Head)) })
		sides.Go(func() { baseErr = s.applyRules(s.Base, &rules.Input{Claims: sync.OnceValue(claims.AtBase)}) })
	}
	err = s.applyRules(s.Head, &rules.Input{Claims: sync.OnceValue(claims.AtHead)})
	sides.Wait()
	if err = cmp.Or(context.Cause(ctx), err, baseErr); err != nil {
		return err
	}
	s.Fixed = []finding.Finding{}
	if s.Base != nil {
		s.compare()
	}
	s.AtRisk = s.linesAtRisk(ranking)
	return nil
}

func (s *Session) applyRules(to *Side, input *rules.Input) error {
	input.Project, input.Now, input.StaleDays, input.TokenBudget = to.Project, s.Options.Now, s.Policy.StaleDays, s.Policy.TokenBudget
	input.MemoryChanged, input.Survey = to.Tree.LastChanged(memory.Paths(to.Project)), s.Options.Survey
	if s.Options.User {
		input.HasTool = func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil
		}
	}
	outputs, failures := make([]rules.Output, len(rules.All)), make([]error, len(rules.All))
	var group sync.WaitGroup
	for i, rule := range rules.All {
		if !s.ruleRuns(rule) {
			continue
		}
		group.Go(func() {
			outputs[i], failures[i] = runRule(rule, input)
			if rule.Off {
				outputs[i].Findings = slices.DeleteFunc(outputs[i].Findings, func(f finding.Finding) bool { return s.Policy.Severity(f.Rule, f.File) == "" })
			}
		})
	}
	group.Wait()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	var found []finding.Finding
	for _, output := range outputs {
		found, to.Unchecked = append(found, output.Findings...), append(to.Unchecked, output.Unchecked...)
	}
	to.Findings = s.Finish(to, found)
	to.Dismissals = dismissal.Read(to.Config, s.Personal, s.Selected(to))
	return nil
}

func (s *Session) ruleRuns(rule *rules.Rule) bool {
	return s.Policy.Enables(rule.ID) || !rule.Off && s.Policy.Rules[rule.ID] != config.Off
}

// runRule turns a panic into an error, so that a broken rule neither passes for a silent one nor skips the cleaning up.
func runRule(rule *rules.Rule, input *rules.Input) (output rules.Output, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the rule %s crashed at %s: %s; please report this, and set the rule to `off` meanwhile", rule.ID, panicSite(), secret.Mask(fmt.Sprint(cause)))
		}
	}()
	return rule.Run(input), nil
}

// panicSite names the line that panicked. Only a deferred function that has just recovered may call it.
func panicSite() string {
	const ownFrames = 2
	for skip := ownFrames; ; skip++ {
		pc, file, line, ok := runtime.Caller(skip)
		if !ok {
			return "an unknown place"
		}
		if !strings.HasPrefix(runtime.FuncForPC(pc).Name(), "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(file), line)
		}
	}
}
