package refs

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

type aliasMention = claim.Mention[*claim.Spot]

// Aliases are the imports in a sample of JavaScript that start with an alias from tsconfig.json, such as "@/lib/api".
// Samples make modules up, so one is reported only where the repository shows what was meant, and is low.
var Aliases = &claim.Kind[*claim.Spot]{
	Name: "alias", Scope: claim.ProjectGuides, Extract: aliasesOn, Resolve: resolveAlias,
	Sought: func(m aliasMention) string { return "the module `" + strings.Join(modulesMeant(m), "` or `") + "`" },
	Hedges: []claim.Hedge{{UpTo: claim.Plausible, Own: claim.Doubts, Around: prose.Gone | prose.Banned | prose.Outside}},
}

var quotedAlias = lazy.Regexp(`^["']([@~#$][\w-]*/[\w./-]+)["']`)

func aliasesOn(on *claim.Page) (found []*claim.Spot) {
	for piece, text := range on.Source.Pieces(claim.Code) {
		if !strings.Contains(text, "import") {
			continue
		}
		for at := range len(text) {
			isImported := (text[at] == '"' || text[at] == '\'') && vocab.EndsWith(text[:at], "from ", "import ", "import(", "require(")
			if !isImported {
				continue
			}
			if match := quotedAlias().FindStringSubmatch(text[at:]); match != nil {
				start := piece.Start + at + 1
				found = append(found, &claim.Spot{Start: start, End: start + len(match[1]), Block: piece.Block, Subject: match[1]})
			}
		}
	}
	return found
}

// aliasFolders maps each alias, such as "@/", to the folders that it stands for in any package.
var aliasFolders = claim.Once(func(w *claim.World) map[string][]string {
	folders := map[string][]string{}
	for _, name := range []string{"tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json"} {
		for _, file := range w.Tree.Ending(name) {
			var config struct {
				CompilerOptions struct {
					BaseURL string
					Paths   map[string][]string
				}
			}
			plain, err := hujson.Standardize([]byte(w.FileText(file).Source + "\n"))
			if err != nil || json.Unmarshal(plain, &config) != nil {
				continue
			}
			for pattern, targets := range config.CompilerOptions.Paths {
				for _, target := range targets {
					if alias, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix && strings.HasSuffix(target, "/*") {
						folders[alias] = append(folders[alias], tree.Join(tree.Parent(file), config.CompilerOptions.BaseURL, path.Dir(target)))
					}
				}
			}
		}
	}
	return folders
})

// modulesMeant returns the paths, without an extension, that an import may stand for.
func modulesMeant(m aliasMention) (modules []string) {
	alias, rest, _ := strings.Cut(strings.TrimSuffix(m.Text(), ".js"), "/")
	for _, folder := range aliasFolders(m.World)[alias+"/"] {
		modules = append(modules, tree.Join(folder, rest))
	}
	return modules
}

// moduleEndings complete an import to a file.
var moduleEndings = []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".d.ts", ".vue", ".json", "/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.d.ts", "/package.json"}

func resolveAlias(m aliasMention) claim.Resolution {
	modules := modulesMeant(m)
	if len(modules) == 0 {
		return claim.NoClaim()
	}
	for _, module := range modules {
		for _, ending := range moduleEndings {
			if found, kind := m.Tree.Resolve(module + ending); kind != tree.Missing && kind != tree.Dir {
				return claim.Holds(found)
			}
		}
	}
	sign := signOfMeaning(m, modules)
	if sign == "" || vocab.HasPlaceholder(m.Text()) || m.Tree.Ignored(modules[0]+".ts", false) || m.Tree.Ignored(modules[0]+"/index.ts", false) {
		return claim.Unknown("it may be generated, or made up for the sample")
	}
	return claim.Missing(claim.Plausible.Fault(fmt.Sprintf("`%s` imports nothing: %s", m.Text(), sign), "import a module that exists"))
}

// signOfMeaning says what shows a missing module to be meant as a real one, or returns "".
func signOfMeaning(m aliasMention, modules []string) string {
	if i := slices.IndexFunc(modules, m.Exists); i >= 0 {
		return fmt.Sprintf("`%s/` has no index file", modules[i])
	}
	_, rest, _ := strings.Cut(strings.TrimSuffix(m.Text(), ".js"), "/")
	for _, ending := range moduleEndings {
		if others := m.Tree.Ending(rest + ending); len(others) == 1 && strings.Contains(rest, "/") {
			return fmt.Sprintf("there is no `%s`, but there is `%s`", modules[0], others[0])
		}
	}
	return ""
}
