package refs

import (
	"fmt"
	"slices"
	"strings"
	"sync"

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

var globsOn = claim.Once(func(on *claim.Page) []*pattern {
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
})

// matcherOf returns a test of whether a pattern matches a file below a folder.
var matcherOf = claim.Once(func(w *claim.World) func(home string, glob load.Glob) bool {
	var lock sync.Mutex
	index := load.NewGlobIndex(w.Tree)
	return func(home string, glob load.Glob) bool {
		lock.Lock()
		defer lock.Unlock()
		return index.Matches(home, glob)
	}
})

func resolveGlob(m globMention) claim.Resolution {
	switch {
	case matcherOf(m.World)(m.Doc.Home, m.Claim.glob):
		return claim.Holds("").Because("it matches a file")
	case mayMatchUnseen(m):
		return claim.Unknown("it is for files that git does not list here")
	case namesMissingPath(m), m.Claim == blamedOn(m.Page):
		return claim.Missing(&claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportGlob(m) }})
	}
	// A spare pattern does no harm while another matches.
	return claim.NoClaim()
}

// blamedOn returns the pattern to report if none of a page's can match: one that names a missing path, or else the first. Else it returns nil.
var blamedOn = claim.Once(func(on *claim.Page) (blamed *pattern) {
	for _, p := range globsOn(on) {
		switch m := (globMention{Page: on, Claim: p}); {
		case matcherOf(on.World)(on.Doc.Home, p.glob), mayMatchUnseen(m):
			return nil
		case blamed == nil, namesMissingPath(m):
			blamed = p
		}
	}
	return blamed
})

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

func reportGlob(m globMention) claim.Report {
	r := claim.Report{Message: fmt.Sprintf("`%s` matches no file", m.Claim.Ref), Suggestion: "correct the pattern, or remove it"}
	if blamedOn(m.Page) != nil {
		r.Message += ", so this file never loads"
	}
	better := mend(m)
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
