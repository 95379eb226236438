package lists

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
)

// count is a number in a sentence that names a folder, and that was the number of its members at the base.
type count struct {
	claim.Spot
	folder   string
	was, now int
}

type countMention = claim.Mention[*count]

// Counts are the counts of a folder's members which the change puts out of date. The number may fit by chance, so they are low.
var Counts = &claim.Kind[*count]{
	Name: "count", Scope: claim.AboutRepository, Extract: countsOn,
	Sought: func(m countMention) string { return "the number of entries in " + folderName(m.Claim.folder) },
	Resolve: func(m countMention) claim.Resolution {
		message := fmt.Sprintf("this counts %d in %s, and after this change there are %d", m.Claim.was, folderName(m.Claim.folder), m.Claim.now)
		return claim.Missing(claim.Plausible.Fault(message, "drop the number, or bring it up to date"))
	},
}

var (
	numberWords   = []string{"three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}
	numberPattern = lazy.Regexp(`(?i)(?:^|[\s(*])(\d{1,3}|` + strings.Join(numberWords, "|") + `)\** \pL`)
)

func countsOn(on *claim.Page) (found []*count) {
	if on.Base == nil {
		return nil
	}
	for _, folder := range paths.FoundOn(on) {
		before, after := on.Sentence(folder.Spot)
		if folder.Namesakes > 0 || on.Tree.Stat(folder.Path) != tree.Dir || !numberPattern().MatchString(before+" "+after) {
			continue
		}
		was, now := sizesOf(on.Base, folder.Path), sizesOf(on.World, folder.Path)
		start := folder.Start - len(before)
		for _, at := range numberPattern().FindAllStringSubmatchIndex(on.Doc.Text.Source[start:folder.End+len(after)], -1) {
			c := &count{Spot: claim.Spot{Start: start + at[2], End: start + at[3], Block: folder.Block, Subject: "count of " + folder.Path}, folder: folder.Path}
			if c.was, c.now = valueOf(on.TextAt(&c.Spot)), now.bySort[was.sort]; c.was == was.bySort[was.sort] && c.was >= fewestMembers && c.now != c.was {
				found = append(found, c)
			}
		}
	}
	return found
}

func valueOf(number string) int {
	if n, err := strconv.Atoi(number); err == nil {
		return n
	}
	return slices.Index(numberWords, strings.ToLower(number)) + fewestMembers
}

// sizes counts a folder's members by their sort, and names the commonest.
type sizes struct {
	bySort map[string]int
	sort   string
}

func sizesOf(w *claim.World, folder string) sizes {
	s := sizes{bySort: map[string]int{}}
	for _, name := range w.Tree.List(folder) {
		if p := tree.Join(folder, name); isMember(p) {
			sort := sortOf(w, p)
			if s.bySort[sort]++; s.bySort[sort] > s.bySort[s.sort] {
				s.sort = sort
			}
		}
	}
	return s
}
