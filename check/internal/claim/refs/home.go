package refs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// This file judges the paths from the home folder that the user's own files name. In a team's files they are each reader's own business.

type homeReference struct {
	claim.Spot
	// below is the path from the home folder.
	below string
	isRun bool
}

type homeMention = claim.Mention[*homeReference]

// HomePaths is a path that starts with "~/" or "$HOME/".
var HomePaths = &claim.Kind[*homeReference]{
	Name: "path", Extract: homePathsOn, Resolve: resolveHomePath,
	Sought: func(m homeMention) string { return "`" + m.Claim.below + "` in your home folder" },
	Hedges: []claim.Hedge{{UpTo: claim.Unlisted, Own: prose.AnyHedge, Around: claim.Doubts}},
}

// homePath takes what follows up to a space or a mark of punctuation, so that a pattern or a blank in it is seen and ruled out.
var homePath = lazy.Regexp("(?:^|[\\s(\"'])((?:~|\\$HOME|\\$\\{HOME\\})/([^\\s`\"'(),;:]+))")

func homePathsOn(on *claim.Page) []*homeReference {
	isPersonal := on.Doc.User || on.Doc.IsMemory() && tree.IsAbs(on.Doc.Path)
	if !isPersonal || on.Doc.Shipped || on.Project.InHome("") == "" {
		return nil
	}
	var found []*homeReference
	for piece, text := range on.Source.Pieces(claim.Prose, claim.Span, claim.Command) {
		for _, at := range homePath().FindAllStringSubmatchIndex(text, -1) {
			below := strings.TrimRight(text[at[4]:at[5]], ".!?")
			start, end := piece.Start+at[2], piece.Start+at[4]+len(below)
			r := &homeReference{Spot: claim.Spot{Start: start, End: end, Block: piece.Block, Subject: "~/" + below}, below: below, isRun: runs(piece, start)}
			// A command's other arguments are as often what it makes, and a longer span may be a path with spaces.
			isWhole := piece.Form == claim.Prose || r.isRun || end-start == len(text) || piece.Form == claim.Span && isProgram(r)
			if isWhole && below != "" && !strings.ContainsAny(below, `*?{}[]<>$%…\`) && !strings.Contains(below, "..") {
				found = append(found, r)
			}
		}
	}
	return found
}

// runs reports whether a piece is a command that runs the file whose name starts at an offset.
func runs(piece *claim.Piece, start int) bool {
	if piece.Form != claim.Command {
		return false
	}
	return start == piece.Start || slices.ContainsFunc(piece.Uses.Files, func(file toolchain.File) bool {
		// The word may open with a quotation mark.
		return file.Role == toolchain.Run && (file.Start == start || file.Start == start-1)
	})
}

func isProgram(r *homeReference) bool {
	isInFolderOfPrograms := vocab.Words(" bin scripts ").Has(path.Base(path.Dir(r.below))) && !strings.HasSuffix(r.below, "/")
	return r.isRun || isInFolderOfPrograms || path.Ext(r.below) == ".sh"
}

func resolveHomePath(m homeMention) claim.Resolution {
	disk, file := m.Tree.WithIgnored(), m.Project.InHome(m.Claim.below)
	if _, kind := disk.Resolve(file); kind != tree.Missing {
		return claim.Holds("~/" + m.Claim.below)
	}
	if !isProgram(m.Claim) {
		_, folder := disk.Resolve(tree.Parent(file))
		// Programs write their settings, logs and caches when they first need them.
		isDocument := vocab.IsProse(m.Claim.below) || vocab.IsSource(m.Claim.below)
		if folder != tree.Dir || !isDocument || strings.HasPrefix(m.Claim.below, ".") {
			return claim.Unknown("it is not there, but may be made later or lie on another machine")
		}
	}
	fault := claim.Unlisted.Fault(fmt.Sprintf("`%s` does not exist on this machine", m.Text()), "correct the path, or remove the reference")
	// People do give their own programs names of one letter.
	isMadeUp := vocab.HasPlaceholder(m.Claim.below) && len(path.Base(m.Claim.below)) > 1
	return claim.Missing(fault.WeakIf(!isProgram(m.Claim)).
		Unless(isMadeUp, "placeholder", "it holds a made-up name").
		Unless(isOnAnotherMachine(m.Doc.Markdown, m.Claim.Block), "other-machine", "the text around it speaks of another machine"))
}

const machineWords vocab.Words = " ssh server servers remote host vm vps container docker cluster wsl windows linux mac macos laptop desktop machine pi nas "

func isOnAnotherMachine(text *markdown.Document, block *markdown.Block) bool {
	around := prose.Key(text.Of(block) + " " + text.Of(block.Lead) + " " + text.Of(block.Heading))
	return slices.ContainsFunc(strings.Fields(around), machineWords.Has)
}
