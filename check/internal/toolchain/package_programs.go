package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// This file finds the programs that a project's JavaScript dependencies bring.

// programsOf holds well-known programs that are not named after their package.
var programsOf = map[string]string{
	"typescript": "tsc tsserver", "@typescript/native-preview": "tsgo", "@angular/cli": "ng", "@sveltejs/kit": "svelte-kit",
	"npm-run-all": "run-p run-s", "npm-run-all2": "run-p run-s npm-run-all", "@changesets/cli": "changeset", "@nestjs/cli": "nest",
	"@vue/cli-service": "vue-cli-service", "@graphql-codegen/cli": "graphql-codegen gql-gen", "@tauri-apps/cli": "tauri", "nuxt": "nuxi",
	"storybook": "sb", "commitizen": "cz git-cz", "aws-cdk": "cdk", "serverless": "sls", "firebase-tools": "firebase", "@capacitor/cli": "cap",
	"dependency-cruiser": "depcruise", "@arethetypeswrong/cli": "attw", "@11ty/eleventy": "eleventy", "@lhci/cli": "lhci", "vite-plus": "vp",
}

// packagePrograms is what is known of the programs that are installed with a repository's packages.
type packagePrograms struct {
	names map[string]bool
	// complete is set if there can be no others.
	complete bool
}

var (
	// lockedPrograms finds the lists of programs in the lockfiles of npm and Bun, and of Yarn since version 2.
	lockedPrograms = lazy.Regexp(`^(?:"bin": ?\{[^}]*|bin:\r?\n(?: {4}.*\n)*)`)
	programName    = lazy.Regexp(`([\w.-]+)"?: `)
)

// dependencyPrograms guesses from the names of the dependencies, which is cheap.
func dependencyPrograms(m *Manifests) map[string]bool {
	return m.programs.Get("by name", func() packagePrograms {
		names := map[string]bool{}
		for _, manifest := range m.All(PackageJSON) {
			for _, name := range manifest.programs {
				names[name] = true
			}
			for dependency := range manifest.Dependencies {
				scope, _, _ := strings.Cut(strings.TrimPrefix(dependency, "@"), "/")
				for _, name := range append(strings.Fields(programsOf[dependency]), path.Base(dependency), scope) {
					names[name], names[strings.TrimSuffix(name, "-cli")] = true, true
				}
			}
		}
		return packagePrograms{names: names}
	}).names
}

func lockfilePrograms(m *Manifests) packagePrograms {
	return m.programs.Get("by lockfile", func() packagePrograms {
		names := map[string]bool{}
		for _, lockfile := range (&Format{Names: []string{"bun.lock", "yarn.lock", "package-lock.json"}}).filesIn(m.Tree) {
			raw, _ := m.Tree.Read(lockfile) // one that cannot be read lists nothing, and so proves nothing
			for _, mark := range []string{`"bin":`, "bin:"} {
				for _, after := range strings.Split(string(raw), mark)[1:] {
					list := strings.TrimPrefix(lockedPrograms().FindString(mark+after), mark)
					for _, match := range programName().FindAllStringSubmatch(list, -1) {
						names[match[1]] = true
					}
				}
			}
		}
		return packagePrograms{names, len(names) > 0 || len(dependencyPrograms(m)) == 0}
	})
}

func comesWithPackage(m *Manifests, program string) bool {
	if UsualScripts.Has(program) || strings.Contains(program, ":") {
		return false
	}
	return dependencyPrograms(m)[program] || lockfilePrograms(m).names[program]
}

// isNoProgram reports whether a name is surely neither a dependency's program nor a well-known one of the system.
func isNoProgram(m *Manifests, name string) bool {
	const alsoOnPath vocab.Words = " tsc eslint prettier which "
	return !IsProgram(name) && !alsoOnPath.Has(name) && !comesWithPackage(m, name) && lockfilePrograms(m).complete
}
