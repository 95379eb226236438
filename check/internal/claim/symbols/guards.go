package symbols

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

type symbolCase = claim.Case[*symbol]

func guard(called, why string, upTo claim.Evidence, applies func(symbolCase) bool) claim.Guard[*symbol] {
	return claim.Guard[*symbol]{Name: called, Why: why, UpTo: upTo, Applies: applies}
}

func definitionOf(c symbolCase) *definition {
	_, r := recordOf(c.Mention)
	return cmp.Or(r.removed, r.earlier)
}

const toolPrefixes vocab.Words = " NODE NPM PNPM YARN BUN DENO MIX RAILS RACK BUNDLE RUST CARGO CGO JAVA GRADLE MAVEN DOTNET ASPNETCORE PYTHON PYTEST PIP UV" +
	" GIT GITHUB GH RUNNER DOCKER COMPOSE XDG LC LD "

var guards = []claim.Guard[*symbol]{
	guard("written-later", "the change wrote this line too, so it may mean something else", claim.RemovedByChange, func(c symbolCase) bool {
		return c.Loss.Step == nil && !c.SaidAtBase(c.Text())
	}),
	guard("said-gone", "the line was edited since, and speaks of something that is gone", claim.RemovedByChange, func(c symbolCase) bool {
		line := c.LineAt(&c.Claim.Spot)
		return (c.Says().Has(prose.Gone) || prose.PastCues.In(prose.PlainWords(line))) && !c.SaidBefore(c.Loss, line)
	}),
	guard("listed-as-gone", "the heading above it was edited since, and speaks of what is gone", claim.RemovedByChange, func(c symbolCase) bool {
		return c.Says().Around.Has(prose.Gone) && !c.SaidBefore(c.Loss, c.Doc.Markdown.Of(c.Claim.Block.Heading))
	}),
	guard("weak-definition", "a key or a string may be a library's, so only a name in a code span is held to it", claim.RemovedByChange, func(c symbolCase) bool {
		return definitionOf(c).role < code.Variable && c.Claim.form != claim.Span
	}),
	guard("product-name", "in running text such a word may be a product's name", claim.RemovedByChange, func(c symbolCase) bool {
		isDeclared := definitionOf(c).role == code.Declaration || code.IsShouted(c.Claim.text)
		return c.Claim.form == claim.Prose && !isDeclared
	}),
	guard("own-sample", "the sample defines that name for itself", claim.RemovedByChange, func(c symbolCase) bool {
		return c.Claim.InCode() && !c.IsProjectGuide() && c.Claim.isDefinedIn("sample."+c.Claim.Block.Lang)(c.Doc.Markdown.Of(c.Claim.Block))
	}),
	guard("example", "it is an example in a file that may be written for any project", claim.RemovedEarlier, func(c symbolCase) bool {
		return !c.IsProjectGuide() && c.Says().Has(prose.Example|prose.Quoted)
	}),
	guard("sample-code", "only a sample defined it, and the text may have its own in mind", claim.RemovedByChange, func(c symbolCase) bool {
		file := definitionOf(c).file
		isBesideIt := c.Doc.Home != "" && tree.Within(file, c.Doc.Home)
		return code.IsSample(file) && !isBesideIt
	}),
	guard("foreign-receiver", "it is a member of something else: a shell's function has no receiver", claim.RemovedByChange, func(c symbolCase) bool {
		return strings.HasSuffix(c.Doc.Text.Source[:c.Claim.Start], ".") && strings.HasSuffix(definitionOf(c).file, "sh")
	}),
	guard("tool-variable", "a toolchain or a runner reads that variable, whether or not the code does", claim.RemovedByChange, func(c symbolCase) bool {
		prefix, _, _ := strings.Cut(c.Claim.text, "_")
		return toolPrefixes.Has(prefix)
	}),
	guard("placeholder", "the name is a made-up one", claim.RemovedByChange, func(c symbolCase) bool {
		return slices.ContainsFunc(vocab.SplitName(c.Claim.text), vocab.Words(" foo bar baz my your some example ").Has)
	}),
	guard("other-program", otherProgram, claim.RemovedByChange, func(c symbolCase) bool { return isOfOtherProgram(c.Mention) }),
}

const otherProgram = "nothing shows the program to be this project's own"

// isOfOtherProgram is true for a flag or subcommand of a program that is not seen to be the project's.
func isOfOtherProgram(m mention) bool {
	program := m.Claim.program
	// A runner or a script passes its flags on, and a flag may stand alone.
	isNamed := isPlainWord(program) && !toolchain.IsProgram(program) || m.Claim.sort == subcommands
	return isNamed && !ownPrograms(m.World).Get(program, func() bool { return isOwnProgram(m.World, program) })
}

var ownPrograms = claim.Once(func(*claim.World) *lazy.Map[string, bool] { return &lazy.Map[string, bool]{} })

var programManifests = []string{"package.json", "pyproject.toml", "Cargo.toml", "go.mod", "setup.py", "composer.json"}

// isOwnProgram reports whether a file, a folder or a manifest's own entry has a program's name.
func isOwnProgram(w *claim.World, program string) bool {
	const mostManifests = 20
	entries := []string{`"` + program + `": "./`, `"` + program + `": "dist`, `"` + program + `": "bin`, "\n" + program + ` = "`, `name = "` + program + `"`, `"name": "` + program + `"`, "/" + program + "\n"}
	return len(w.Tree.Named(program)) > 0 || slices.ContainsFunc(programManifests, func(name string) bool {
		files := w.Tree.Named(name)
		return slices.ContainsFunc(files[:min(len(files), mostManifests)], func(file string) bool {
			text := w.FileText(file).Source
			return strings.Contains(text, program) && slices.ContainsFunc(entries, func(entry string) bool { return strings.Contains(text, entry) })
		})
	})
}

// isHeldToHistory is false for a loose mention in a file of which little shows that it is about this repository.
// Libraries' manuals are full of those, and sooner or later the project will have used each name for something of its own.
func isHeldToHistory(m mention) bool {
	isPlain := m.Claim.sort.isUnmistakable && m.Doc.Type != load.SkillFile && !m.Claim.InCode() || m.Claim.sort == subcommands
	return isPlain || m.IsProjectGuide() || m.Doc.IsMemory() || paths.IsAboutThisTree(m.Page, 1)
}
