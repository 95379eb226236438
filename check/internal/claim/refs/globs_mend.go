package refs

import (
	"fmt"
	"path"
	"strings"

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
	var result mended
	if lost := m.LossOf(tree.Join(home, fixed)); lost != nil {
		result.cause = fmt.Sprintf("`%s` %s", lost.Path, lost.Fate())
		if moved := lost.MovedTo(); moved != "" && tree.Within(moved, home) && matches(tree.Relative(home, moved)+rest) {
			result.text, result.movedTo, result.isSure = tree.Relative(home, moved)+rest, moved, lost.IsSureMove()
		}
		return result
	}
	const mostNamesakes = 20
	namesakes := m.Tree.Named(path.Base(fixed))
	for _, other := range namesakes[:min(len(namesakes), mostNamesakes)] {
		if other = tree.Relative(home, other); isSameFolderAtOtherDepth(fixed, other) && matches(other+rest) {
			if result.text != "" {
				return mended{}
			}
			result.text = other + rest
		}
	}
	return result
}

// isSameFolderAtOtherDepth reports whether a folder may have gone down or up as a whole; any other `src` is a stranger.
func isSameFolderAtOtherDepth(old, other string) bool {
	wentDown := strings.HasSuffix(other, "/"+old)
	wentUp := strings.Contains(other, "/") && strings.HasSuffix(old, "/"+other)
	return !strings.HasPrefix(other, "../") && (wentDown || wentUp)
}
