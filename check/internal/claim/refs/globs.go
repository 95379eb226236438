package refs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// This file judges the patterns in the `paths` of a rule or skill.

type pattern struct {
	claim.Spot
	glob load.Glob
}

type globMention = claim.Mention[*pattern]

// Globs is a pattern that says when a file loads.
var Globs = &claim.Kind[*pattern]{
	Name: "glob", Extract: globsOn, Resolve: resolveGlob,
	Sought: func(m globMention) string { return "a file that matches `" + tree.Join(m.Doc.Home, m.Claim.Ref) + "`" },
}

func globsOn(on *claim.Page) []*pattern {
	doc := on.Doc
	loadsByScope := doc.Scope != nil && doc.Flaw == load.NoFlaw && doc.Limit == "" && (doc.Loads == load.OnDemand || doc.Type == load.OtherAgent)
	if !loadsByScope || doc.Shipped || doc.User || tree.IsAbs(doc.Home) {
		return nil
	}
	var found []*pattern
	for _, glob := range doc.Scope.Globs {
		if why, _ := glob.Unmatchable(); glob.Negated() || why != "" {
			continue
		}
		start, end, spelt := doc.FindGlob(glob)
		if !spelt {
			start = doc.Text.LineStart(glob.Line)
			end = start
		}
		found = append(found, &pattern{claim.Spot{Start: start, End: end, Subject: glob.Text, Ref: glob.Text}, glob})
	}
	return found
}

func resolveGlob(w *claim.World, mentions []globMention) []claim.Resolution {
	files := load.NewGlobIndex(w.Tree)
	resolutions := make([]claim.Resolution, 0, len(mentions))
	for len(mentions) > 0 {
		n := slices.IndexFunc(mentions, func(m globMention) bool { return m.Page != mentions[0].Page })
		if n < 0 {
			n = len(mentions)
		}
		resolutions, mentions = append(resolutions, resolveFile(files, mentions[:n])...), mentions[n:]
	}
	return resolutions
}

// resolveFile judges one file's patterns together, since a spare pattern does no harm while another matches.
func resolveFile(files *load.GlobIndex, mentions []globMention) []claim.Resolution {
	resolutions := make([]claim.Resolution, len(mentions))
	var unmatched, dead []int
	for i, m := range mentions {
		switch {
		case files.Matches(m.Doc.Home, m.Claim.glob):
			resolutions[i] = claim.Holds("").Because("it matches a file")
		case mayMatchUnseen(m):
			resolutions[i] = claim.Unknown("it is for files that git does not list here")
		case namesMissingPath(m):
			unmatched, dead = append(unmatched, i), append(dead, i)
		default:
			resolutions[i], unmatched = claim.NoClaim(), append(unmatched, i)
		}
	}
	neverLoads := len(unmatched) == len(mentions)
	if neverLoads && len(dead) == 0 {
		dead = unmatched[:1]
	}
	for _, i := range dead {
		// The index is not for concurrent use, so the report is worded now.
		r := reportGlob(mentions[i], files, neverLoads)
		resolutions[i] = claim.Missing(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return r }})
	}
	return resolutions
}

func namesMissingPath(m globMention) bool {
	fixed, _ := m.Claim.glob.Fixed()
	isAnchored := strings.Contains(strings.TrimRight(m.Claim.Ref, "/"), "/")
	return fixed != "" && isAnchored && m.Tree.Stat(tree.Join(m.Doc.Home, fixed)) == tree.Missing
}

func mayMatchUnseen(m globMention) bool {
	fixed, _ := m.Claim.glob.Fixed()
	folder := tree.Join(m.Doc.Home, fixed)
	if resolved, kind := m.Tree.Resolve(folder); kind == tree.Submodule || kind == tree.Outside || resolved != folder {
		return true
	}
	return slices.ContainsFunc(m.Claim.glob.Samples(), func(sample string) bool {
		return m.Tree.Ignored(tree.Join(m.Doc.Home, sample), false) || m.Tree.Ignored(tree.Join(m.Doc.Home, sample), true)
	})
}

func reportGlob(m globMention, files *load.GlobIndex, neverLoads bool) claim.Report {
	r := claim.Report{Message: fmt.Sprintf("`%s` matches no file", m.Claim.Ref), Suggestion: "correct the pattern, or remove it"}
	if neverLoads {
		r.Message += ", so this file never loads"
	}
	better := mend(m, files)
	if better.cause != "" {
		r.Message += ": " + better.cause
	}
	if better.text == "" {
		return r
	}
	r.Suggestion, r.MovedTo, r.Unsure = "write `"+better.text+"`", better.movedTo, !better.isSure
	if text, ok := m.Doc.RespellGlob(m.Claim.glob, better.text); ok && m.Claim.End > m.Claim.Start {
		r.Fixes = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: text}}
	}
	return r
}
