package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
)

// FolderGates are the gates that a subfolder's configuration sets for its own files.
type FolderGates struct {
	Dir string
	Gates
}

// Nest makes the configuration of a subfolder hold for the files there. Deeper folders must come later.
func (c *Config) Nest(inner *Config) {
	dir := path.Dir(inner.Path)
	inside := func(globs Globs) Globs {
		return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return !strings.HasPrefix(glob+"/", dir+"/") })
	}
	c.Include, c.Exclude = append(c.Include, inside(inner.Include)...), append(c.Exclude, inside(inner.Exclude)...)
	c.Includes = append(c.Includes, inner.Includes...)
	if len(inner.Rules)+len(inner.Locked) > 0 {
		c.Overrides = append(c.Overrides, Override{Files: Globs{dir}, Rules: inner.Rules, locked: inner.Locked})
	}
	for _, o := range inner.Overrides {
		c.Overrides = append(c.Overrides, Override{Files: inside(o.Files), Rules: o.Rules})
	}
	for _, entry := range inner.Ignore {
		if len(entry.File) == 0 {
			entry.File = Globs{dir}
		}
		// Left without files, it would cover them all.
		if entry.File = inside(entry.File); len(entry.File) > 0 {
			c.Layered = append(c.Layered, entry)
		}
	}
	if inner.MinScore != nil || inner.MaxDrop != nil || inner.FailOn != "" {
		c.Folders = append(c.Folders, FolderGates{dir, inner.Gates})
	}
}

// Underlay adds the dismissals and the locks of an organisation's policy.
func (c *Config) Underlay(org *Config) {
	c.Layered, c.Forbidden = slices.Clone(c.Layered), org.Locked
	for _, entry := range org.Ignore {
		entry.In, entry.ByPolicy = org.Path, true
		c.Layered = append(c.Layered, entry)
	}
}

// Over lays the policy over an organisation's, which it may tighten but not loosen. It names the settings that would have loosened it.
// The function usual gives a rule's own severity.
func (p Policy) Over(org *Config, usual func(rule string) finding.Severity) (merged Policy, refused []string) {
	p.Sources = maps.Collect(maps.All(p.Sources))
	// yields reports whether the organisation's value of a key applies.
	yields := func(key string, orgSets, ownSets bool, stricter func() int) bool {
		if !orgSets || ownSets && stricter() > 0 {
			return false
		}
		if p.Sources[key] = org.Path; ownSets && stricter() < 0 {
			refused = append(refused, key)
		}
		return true
	}
	if yields("min-score", org.MinScore != nil, p.MinScore != nil, func() int { return *p.MinScore - *org.MinScore }) {
		p.MinScore = org.MinScore
	}
	if yields("ratchet", org.MinScore != nil || org.Ratchet != nil, p.Ratchet != nil, func() int { return rank(org.Ratchet) - rank(p.Ratchet) }) {
		p.Ratchet = org.Ratchet
	}
	if yields("max-drop", org.MaxDrop != nil, p.MaxDrop != nil, func() int { return *org.MaxDrop - *p.MaxDrop }) {
		p.MaxDrop = org.MaxDrop
	}
	if yields("fail-on", org.FailOn != "", p.FailOn != "", func() int { return org.FailOn.Points() - p.FailOn.Points() }) {
		p.FailOn = org.FailOn
	}
	if yields("gate-analysis", org.GateAnalysis != nil, p.GateAnalysis != nil, func() int { return rank(p.GateAnalysis) - rank(org.GateAnalysis) }) {
		p.GateAnalysis = org.GateAnalysis
	}
	if yields("token-budget", org.TokenBudget > 0, p.TokenBudget > 0, func() int { return org.TokenBudget - p.TokenBudget }) {
		p.TokenBudget = org.TokenBudget
	}
	p.StaleDays, p.Model = cmp.Or(p.StaleDays, org.StaleDays), cmp.Or(p.Model, org.Model)
	p.Budget, p.Timeout = cmp.Or(p.Budget, org.Budget), cmp.Or(p.Timeout, org.Timeout)

	// Leaving a file out would dismiss all that is in it, so it is still held to the locked rules.
	if len(org.Locked) > 0 {
		p.onlyLocked, p.Exclude = p.Exclude, nil
	}
	p.Include, p.Exclude = slices.Concat(p.Include, org.Include), slices.Concat(p.Exclude, org.Exclude)
	p.under = &org.Policy
	return p, append(refused, p.dropLowered(&org.Policy, usual)...)
}

func rank(on *bool) int {
	if on != nil && *on {
		return 1
	}
	return 0
}

// dropLowered removes the severities that lie below the organisation's, or for a locked rule below the usual one.
func (p *Policy) dropLowered(org *Policy, usual func(rule string) finding.Severity) (refused []string) {
	keep := func(rules map[string]finding.Severity) map[string]finding.Severity {
		kept := map[string]finding.Severity{}
		for _, rule := range slices.Sorted(maps.Keys(rules)) {
			least := org.Rules[rule]
			if slices.Contains(org.Locked, rule) {
				least = cmp.Or(least, usual(rule))
			}
			if rules[rule].Points() < least.Points() {
				refused = append(refused, fmt.Sprintf("%s: %s", rule, rules[rule]))
			} else {
				kept[rule] = rules[rule]
			}
		}
		return kept
	}
	p.Rules, p.Overrides = keep(p.Rules), slices.Clone(p.Overrides)
	for i := range p.Overrides {
		p.Overrides[i].Rules = keep(p.Overrides[i].Rules)
	}
	return refused
}

// forbids reports whether an organisation's policy locks a rule, so that the repository cannot dismiss it at all.
func (p *Policy) forbids(rule string) bool {
	return p.under != nil && slices.Contains(p.under.Locked, rule)
}

// Locks reports whether the dismissals of a rule in a file count only once they are merged.
func (p *Policy) Locks(rule, file string) bool {
	return slices.Contains(p.Locked, rule) ||
		slices.ContainsFunc(p.Overrides, func(o Override) bool { return slices.Contains(o.locked, rule) && o.Files.Match(file) })
}
