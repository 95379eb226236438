package refs

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// mended is a pattern that matches in the place of one that does not.
type mended struct {
	text, cause, movedTo string
	isSure               bool
}

func mend(m globMention) mended {
	home, text := m.Doc.Home, m.Claim.Ref
	matches := func(text string) bool { return matcherOf(m.World)(home, load.NewGlob(text, load.MaxExpansions)) }
	if escaped := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text); escaped != text && matches(escaped) {
		return mended{text: escaped, isSure: true, cause: "brackets stand for one of the characters between them"}
	}
	if inner, ok := strings.CutPrefix(text, home+"/"); ok && home != "" && matches(inner) {
		return mended{text: inner, isSure: true, cause: fmt.Sprintf("patterns here are relative to `%s/`", home)}
	}
	fixed, rest := m.Claim.glob.Fixed()
	if fixed == "" || m.Exists(tree.Join(home, fixed)) {
		return mended{}
	}
	if lost := m.LossOf(tree.Join(home, fixed)); lost != nil {
		cause := fmt.Sprintf("`%s` %s", lost.Path, lost.Fate())
		if moved := lost.MovedTo(); moved != "" && tree.Within(moved, home) && matches(tree.Relative(home, moved)+rest) {
			return mended{text: tree.Relative(home, moved) + rest, cause: cause, movedTo: moved, isSure: lost.IsSureMove()}
		}
		return mended{cause: cause}
	}
	const mostNamesakes = 20
	var others []string
	namesakes := m.Tree.Named(path.Base(fixed))
	for _, other := range namesakes[:min(len(namesakes), mostNamesakes)] {
		// The folder may have gone down or up as a whole; any other `src` is a stranger.
		way := tree.Relative(home, other)
		wentDown, wentUp := strings.HasSuffix(way, "/"+fixed), strings.Contains(way, "/") && strings.HasSuffix(fixed, "/"+way)
		if tree.Within(other, home) && (wentDown || wentUp) && matches(way+rest) {
			others = append(others, way+rest)
		}
	}
	return mended{text: claim.Sole(others)}
}
