// Package kits recognises the skills, commands and subagents that a team installed rather than wrote. It goes by evidence, never by a kit's name.
package kits

import (
	"fmt"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// bulk is the fewest skills, commands and subagents that make a kit. The smallest kits seen have eight, and teams add a few at a time.
const bulk = 8

// Evidence says why a page looks installed, or returns "". For a page that the change adds or edits, it does not depend on history.
func Evidence(p *claim.Page) string {
	if p.Doc.User || p.Doc.Shipped || tree.IsAbs(p.Doc.Path) {
		return ""
	}
	if lock := lockOf(p); lock != "" {
		return fmt.Sprintf("listed in `%s`", lock)
	}
	unit := unitOf(p)
	if unit == nil || len(units(p.World)) < bulk || paths.TiesOf(p).IsAboutProject() || paths.TiesOf(unit).IsAboutProject() {
		return ""
	}
	if p.Base == nil {
		return arrival(p)
	}
	if old := p.AtBase(); old != nil {
		if old.Doc.Text.Source != p.Doc.Text.Source {
			return ""
		}
		return Evidence(old)
	}
	if added := addedByChange(p.World); added.isKit() && unit.AtBase() == nil {
		return fmt.Sprintf("among %d that this change adds at once", added.size)
	}
	return ""
}

// IsCertain reports whether more than their number shows a page's fellows to be installed: a record that lists it,
// or references to files that never came along.
func IsCertain(p *claim.Page) bool { return lockOf(p) != "" || allUnits(p.World).isForeign() }

var allUnits = claim.Once(func(w *claim.World) verdict { return units(w).judge(paths.TiesOf) })

// unitOf returns the skill, command or subagent that a page is or belongs to, or nil.
func unitOf(p *claim.Page) *claim.Page {
	switch p.Doc.Type {
	case load.Skill, load.Command, load.Subagent:
		return p
	case load.SkillFile:
		return p.PageAt(tree.Join(p.Doc.Bundle, "SKILL.md"))
	}
	return nil
}

// batch is skills, commands and subagents that came together.
type batch []*claim.Page

var units = claim.Once(func(w *claim.World) (all batch) {
	for _, p := range w.Pages {
		// An installer puts files where they load, so misplaced ones are no sign of a kit.
		if unitOf(p) == p && !p.Doc.User && !p.Doc.Shipped && p.Doc.Flaw != load.WrongPlace {
			all = append(all, p)
		}
	}
	return all
})

var addedByChange = claim.Once(func(w *claim.World) verdict {
	var all batch
	for _, p := range units(w) {
		if p.AtBase() == nil {
			all = append(all, p)
		}
	}
	return all.judge(paths.TiesOf)
})

// verdict counts a batch's files, those that name a path of this project, and those that name files which never came along.
type verdict struct{ size, own, dangling int }

func (b batch) judge(tiesOf func(*claim.Page) paths.Ties) verdict {
	v := verdict{size: len(b)}
	for _, p := range b {
		switch ties := tiesOf(p); {
		case ties.Found > 0:
			v.own++
		case ties.Missing > 0:
			v.dangling++
		}
	}
	return v
}

// isKit allows a quarter to name files of the project, since a kit's examples hit on real paths by chance.
func (v verdict) isKit() bool { return v.size >= bulk && v.own*4 <= v.size }

func (v verdict) isForeign() bool { return v.dangling*4 >= v.size }

// batches judges what each step of history touched. Under nil are the files that are as old as the history at hand.
var batches = claim.Once(func(w *claim.World) map[*tree.Step]verdict {
	touched := map[*tree.Step]batch{}
	for _, p := range units(w) {
		versions := w.History().Versions(p.Doc.Path)
		for _, version := range versions {
			touched[version.Until] = append(touched[version.Until], p)
		}
		if len(versions) == 0 {
			touched[nil] = append(touched[nil], p)
		}
	}
	verdicts := map[*tree.Step]verdict{}
	for step, pages := range touched {
		if len(pages) >= bulk {
			verdicts[step] = pages.judge(paths.TiesOverTime)
		}
	}
	return verdicts
})

// arrival asks that every step which touched a page was one in bulk, as the installing and the updating of a kit are.
func arrival(p *claim.Page) string {
	// A reference that once resolved here was written here.
	if paths.TiesOverTime(p).Found > paths.TiesOf(p).Found {
		return ""
	}
	versions := p.History().Versions(p.Doc.Path)
	if len(versions) == 0 {
		// A first commit, or a shallow clone's, holds the team's files too, so it takes more: references to what never came along.
		if all := batches(p.World)[nil]; all.isKit() && all.isForeign() {
			return fmt.Sprintf("among %d that name other projects' files and none of this one's", all.size)
		}
		return ""
	}
	for _, version := range versions {
		if !batches(p.World)[version.Until].isKit() {
			return ""
		}
	}
	last := versions[0].Until
	return fmt.Sprintf("among %d that came at once %s", batches(p.World)[last].size, p.NewLoss(p.Doc.Path, last).Cause())
}
