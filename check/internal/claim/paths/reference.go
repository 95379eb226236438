package paths

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// place is where a reference stands, which says how surely it is one.
type place uint8

const (
	// inSpan is a code span that holds nothing else.
	inSpan place = iota
	inProse
	inLink
	inDrawing
	// asProgram is a file that a command runs, and asArgument any other that it names.
	asProgram
	asArgument
	// inListing is a word in a code block or a span of unknown language.
	inListing
	// inSource is a word in a block of a programming or markup language.
	inSource
)

// reference is a path as a text writes it.
type reference struct {
	*claim.Spot
	place place
	// name is clean, and starts with "../" at most.
	name string
	// under is the folder that a preceding `cd` or a drawing puts it in.
	under string
	// pathEnd is where the path ends, before any line number, fragment or pattern.
	pathEnd int
	// isFolder is set by a trailing slash, dotted by a leading "./" or "../", and rooted by a leading "/".
	isFolder, dotted, rooted bool
	// bundled is set by a variable that stands for the folder of the skill or plugin.
	bundled bool
	// braced marks one of several paths that are written as one.
	braced bool
	// glob is the pattern below the folder, and template the path with a placeholder that follows it instead.
	glob, template string
	// written marks what a command creates, changes or removes.
	written bool
	// entered marks the folder of a `cd`.
	entered bool
}

// path returns the name below the folder that the reference stands in.
func (r *reference) path() string {
	if r.under == "" {
		return r.name
	}
	return r.under + "/" + r.name
}

func (r *reference) isFile() bool { return !r.isFolder && vocab.LooksLikeFile(r.name) }

// isSpecific is false for a bare name, which many files may have.
func (r *reference) isSpecific() bool {
	return strings.Contains(r.path(), "/") || r.place == inLink || r.dotted
}

// isDistinctive is false for a name of one word, such as `index.ts`, which any project may have.
func (r *reference) isDistinctive() bool { return len(vocab.SplitName(path.Base(r.name))) > 1 }

// looksLikePath is false for a name with neither a known extension nor a trailing slash.
func (r *reference) looksLikePath() bool { return r.isFolder || vocab.LooksLikeFile(r.name) }

// Beyond these a word is not taken for a path.
const (
	longestPath     = 400
	maxAlternatives = 16
)

// Variables that stand for the repository's root, and for a skill's or plugin's folder.
const (
	rootVariables   vocab.Words = " $CLAUDE_PROJECT_DIR ${CLAUDE_PROJECT_DIR} "
	bundleVariables vocab.Words = " $CLAUDE_SKILL_DIR ${CLAUDE_SKILL_DIR} $CLAUDE_PLUGIN_ROOT ${CLAUDE_PLUGIN_ROOT} {baseDir} "
)

// readPaths returns the paths that a word names, as copies of r: none, one, or several for braces.
func readPaths(r reference, word string, start int, block *markdown.Block) []*reference {
	if len(word) > longestPath || strings.Contains(word, "://") || isSubstitution(word) {
		return nil
	}
	skipped := r.readVariable(word)
	word, start = word[skipped:], start+skipped
	if rest, ok := strings.CutPrefix(word, "@"); ok && strings.Contains(rest, ".") && vocab.LooksLikeFile(rest) && rest[0] != '/' {
		word, start = rest, start+1
	}
	end := start + len(word)
	if i := strings.IndexAny(word, ":#"); i >= 0 {
		// A line number, a test's name or a heading may follow a file.
		if word = word[:i]; word == "" || !vocab.LooksLikeFile(word) {
			return nil
		}
	}
	r.pathEnd = start + len(word)
	if strings.Contains(word, `\`) && !strings.Contains(word, "/") && vocab.LooksLikeFile(word) {
		word = strings.ReplaceAll(word, `\`, "/")
	}
	var found []*reference
	alternatives := expandBraces(word)
	for _, alternative := range alternatives {
		one := r
		opensItem := block != nil && block.Item && start == block.Start+1
		if one.braced = len(alternatives) > 1; one.setPath(alternative, start) && one.mayBePath(opensItem) {
			found = append(found, one.at(start, end, block))
		}
	}
	return found
}

// readVariable notes where a variable at the start of a path makes it start, and returns its length with the slash.
func (r *reference) readVariable(word string) int {
	first, _, _ := strings.Cut(word, "/")
	if !strings.ContainsAny(first, "${") || !(rootVariables + bundleVariables).Has(first) {
		return 0
	}
	r.under, r.bundled = "", bundleVariables.Has(first)
	return min(len(first)+1, len(word))
}

// isSubstitution is true for a script of sed, Perl or an editor, such as "s/old/new/g".
func isSubstitution(word string) bool {
	command, rest, _ := strings.Cut(strings.TrimLeft(word, "0123456789,$%"), "/")
	if command != "s" && command != "y" && command != "tr" {
		return false
	}
	return strings.Count(rest, "/") >= 2 && strings.Trim(rest[strings.LastIndexByte(rest, '/')+1:], "0123456789gimpIre;") == ""
}

// at completes a reference with its spot.
func (r reference) at(start, end int, block *markdown.Block) *reference {
	r.Spot = &claim.Spot{Start: start, End: end, Block: block, Subject: r.name, Tentative: r.place != inLink && !isPlainPlace(&r) || !r.looksLikePath()}
	if r.place == inDrawing {
		r.Subject = r.path()
	}
	return &r
}

// expandBraces leaves braces without a comma, which mark a placeholder, and those of which only some choices need exist:
// extensions, and several groups.
func expandBraces(word string) []string {
	before, rest, _ := strings.Cut(word, "{")
	inner, after, closed := strings.Cut(rest, "}")
	isList := closed && strings.Contains(inner, ",") && strings.Count(inner, ",") < maxAlternatives
	someWillDo := strings.Contains(inner+after, "{") || strings.Contains(before, "*") || strings.HasSuffix(before, ".")
	if !isList || someWillDo {
		return []string{word}
	}
	var all []string
	for choice := range strings.SplitSeq(inner, ",") {
		all = append(all, before+strings.TrimSpace(choice)+after)
	}
	return all
}

// setPath reads the path that a text at an offset spells, and reports whether it spells one.
func (r *reference) setPath(text string, start int) bool {
	if text == "" || strings.ContainsAny(text[:1], "~$@-%") || strings.HasPrefix(text, "//") {
		return false
	}
	if text = r.cutPattern(text, start); text == "" || strings.ContainsAny(text, "\\^=\"'`|;&!") {
		return false
	}
	r.isFolder, r.rooted = strings.HasSuffix(text, "/") || r.entered, text[0] == '/'
	r.dotted = strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../")
	r.name = tree.Composed(strings.TrimPrefix(path.Clean(text), "/"))
	return strings.Trim(r.name, "./") != ""
}

// cutPattern returns the folders before a pattern or placeholder, which are all that it claims.
func (r *reference) cutPattern(text string, start int) string {
	ellipsesAsStars := strings.ReplaceAll(strings.ReplaceAll(text, "…", "***"), "...", "***")
	cut := strings.IndexAny(ellipsesAsStars, "*?{}<>$%")
	if cut < 0 {
		return text
	}
	folder := text[:strings.LastIndexByte(text[:cut], '/')+1]
	rest := text[len(folder):]
	hasNamedBlank := strings.Contains(rest, "{") && !strings.Contains(rest, ",")
	switch {
	case rest == "...":
	case strings.ContainsAny(rest, "<>$%…") || strings.Contains(rest, "...") || hasNamedBlank:
		r.template = rest
	default:
		r.glob = rest
	}
	if !r.braced {
		r.pathEnd = start + len(folder)
	}
	return folder
}

// mayBePath rules out the words that are far more often something else where they stand.
func (r *reference) mayBePath(opensItem bool) bool {
	nested := strings.Contains(r.name, "/")
	switch {
	case r.place == inDrawing:
		return true
	case r.rooted:
		// Most such words are routes or slash commands.
		return r.looksLikePath() && nested || r.place == inSpan && (opensItem || nested || r.isFile())
	case r.isFile():
		isBareExtension := r.name[0] == '.' && vocab.IsExtension(r.name[1:])
		return nested || r.dotted || r.place != inSource && !isBareExtension
	case r.isFolder:
		return r.place != inSource
	case r.place == inSpan:
		// A name with an extension that we do not know is more often code, but its past may show it to be a file.
		return nested || r.dotted || hasShortExtension(r.name)
	}
	return (nested || r.dotted) && (r.place == asProgram || r.place == asArgument)
}

func hasShortExtension(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return extension != "" && len(extension) <= 5 && len(extension)+1 < len(name) && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
}
