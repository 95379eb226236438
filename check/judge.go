package check

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/parallel"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Judge discovers each side's files, runs the rules on them, and marks the findings that are new.
func (s *session) Judge(ctx context.Context) error {
	var beside sync.WaitGroup
	defer beside.Wait()
	world := s.emptyWorld()
	if s.Head.Tree.IsOnDisk() && !s.Options.onlyMemory {
		beside.Go(func() { lookAhead(world) })
	}
	if err := s.discover(); err != nil {
		return err
	}
	var ranking risk.Ranking
	beside.Go(func() { ranking = s.rankLines() })
	err := s.judgeSides(ctx, s.withPages(world))
	if beside.Wait(); err == nil {
		s.AtRisk = s.linesAtRisk(ranking)
	}
	return err
}

// lookAhead works out what nearly every check needs, while discovery leaves a core idle. A panic comes again in the rule that needs it.
func lookAhead(world *claim.World) {
	_ = parallel.Catch(func() {
		world.Tree.Named("")
		packages.Now(world)
	})
}

func (s *session) discover() (err error) {
	if s.Head.Project, err = load.Discover(s.Head.Tree, s.Discovery); err != nil || s.Base == nil {
		return err
	}
	var diff sync.WaitGroup
	defer diff.Wait()
	diff.Go(func() { s.Change.Diff() })
	if s.Base.Project, err = load.Discover(s.Base.Tree, s.Discovery); err != nil {
		return fmt.Errorf("at the base: %w", err)
	}
	return nil
}

func (s *session) judgeSides(ctx context.Context, world *claim.World) error {
	var baseErr error
	var sides sync.WaitGroup
	if s.Base != nil {
		sides.Go(func() { baseErr = s.applyRules(s.Base, world.Base) })
	}
	err := s.applyRules(s.Head, world)
	sides.Wait()
	if err = cmp.Or(context.Cause(ctx), err, baseErr); err != nil {
		return err
	}
	s.Fixed = []finding.Finding{}
	if s.Base != nil {
		s.compare()
	}
	s.discount(world)
	return nil
}

func (s *session) applyRules(to *side, world *claim.World) error {
	input := &rules.Input{}
	if world.Base != nil {
		input.Base = world.Base.Project
	}
	input.Project, input.Now, input.StaleDays, input.TokenBudget = to.Project, s.Options.Now, s.Policy.StaleDays, s.Policy.TokenBudget
	input.MemoryChanged = func() map[string]time.Time { return to.Tree.LastChanged(memory.Paths(to.Project)) }
	input.Survey = s.Options.survey
	if s.Options.User {
		input.HasTool = func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil
		}
	}
	outputs, failures := make([]rules.Output, len(rules.All)), make([]error, len(rules.All))
	outcomes := make([][]*claim.Outcome, len(rules.All))
	workers := runtime.GOMAXPROCS(0)
	if s.Repo.MayHaveOldFiles() || s.Options.Checkout != nil {
		// About this many rules wait for history or a fetch at once.
		workers += 16
	}
	parallel.With(workers, len(rules.All), func(i int) {
		rule := rules.All[i]
		if !s.ruleRuns(rule) {
			if s.explains && rule.Check == nil {
				_, outcomes[i], failures[i] = runRule(rule, input, world)
			}
			return
		}
		outputs[i], outcomes[i], failures[i] = runRule(rule, input, world)
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	var found []finding.Finding
	to.claimsByRule = map[string][]*claim.Outcome{}
	for i, rule := range rules.All {
		found, to.Unchecked = append(found, outputs[i].Findings...), append(to.Unchecked, outputs[i].Unchecked...)
		to.claimsByRule[rule.ID] = outcomes[i]
	}
	to.Findings, to.Claims = s.Finish(to, found), slices.Concat(outcomes...)
	to.Dismissals = dismissal.Read(to.Config, s.Personal, s.Selected(to), ruleIDs())
	return nil
}

func (s *session) ruleRuns(rule *rules.Rule) bool {
	return s.Policy.Enables(rule.ID) || s.Policy.Rules[rule.ID] != config.Off
}

// runRule has the engine judge a rule's kinds of claim, or runs its own check. A panic in either is an error that names the rule.
func runRule(rule *rules.Rule, input *rules.Input, world *claim.World) (output rules.Output, outcomes []*claim.Outcome, err error) {
	err = parallel.Catch(func() {
		if rule.Check != nil {
			output = rule.Run(input)
			return
		}
		byKind := make([][]*claim.Outcome, len(rule.Claims))
		world.Tree.Repo().Each(len(rule.Claims), func(i int) { byKind[i] = rule.Claims[i].Judge(world) })
		outcomes = slices.Concat(byKind...)
		output = rule.ReportClaims(outcomes)
	})
	if err != nil {
		err = fmt.Errorf("the rule %s %w; please report this, and set the rule to `off` meanwhile", rule.ID, err)
	}
	return output, outcomes, err
}

// emptyWorld returns what the head's claims are judged against.
func (s *session) emptyWorld() *claim.World {
	if s.Base == nil {
		world := claim.NewWorld(s.Head.Tree, nil, nil)
		world.OnlyMemory = s.Options.onlyMemory
		return world
	}
	return claim.NewWorld(s.Head.Tree, s.Base.Tree, s.Change)
}

func (s *session) withPages(world *claim.World) *claim.World {
	return world.With(s.Head.Project, cmp.Or(s.Base, &side{}).Project)
}

// countClaims counts the verdicts on the claims of the files that are reported.
func countClaims(s *session) ClaimCounts {
	counts := map[claim.Verdict]int{}
	for _, o := range s.Head.Claims {
		if o.IsListed() && s.Selects(o.Page.Doc) {
			counts[o.Verdict]++
		}
	}
	return ClaimCounts{True: counts[claim.True], False: counts[claim.False], Unchecked: counts[claim.Unchecked]}
}

func (s *session) rankLines() risk.Ranking {
	if s.Base == nil {
		return risk.Ranking{}
	}
	// A dismissal repeats the words of its line, and changes nothing that the line says.
	isConfig := func(file tree.FileDiff) bool {
		return path.Base(file.Path()) == config.FileName || file.Path() == s.Head.Config.Path
	}
	return risk.Rank(slices.DeleteFunc(slices.Clone(s.Change.Diff()), isConfig), s.Selected(s.Head))
}

// linesAtRisk leaves out the lines on which the change brought a finding, dismissed or not.
func (s *session) linesAtRisk(ranking risk.Ranking) []risk.Line {
	reported := map[finding.Place]bool{}
	for _, f := range s.Head.Findings {
		if f.Status == finding.New {
			reported[finding.Place{File: f.File, Line: f.Line}] = true
		}
	}
	return ranking.Lines(func(file string, line int) bool { return reported[finding.Place{File: file, Line: line}] })
}
