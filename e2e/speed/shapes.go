//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// shape is a made-up repository that has many of one thing. Its last commit is the change to check.
type shape struct {
	// usual is a size at which large real repositories lie.
	usual int
	// write fills the first commit, and adds the second.
	write func(h history, size int)
}

var shapes = map[string]shape{
	"moves":    {500, writeMoves},
	"packages": {200, writePackages},
	"rules":    {100, writeRules},
	"skills":   {100, writeSkills},
	"symbols":  {500, writeSymbols},
	"scripts":  {200, writeScripts},
}

var vocabulary = strings.Fields("account basket cache courier discount entry export invoice ledger locale message order parcel price queue receipt " +
	"refund report route session shelf stock supplier tax tenant ticket total upload voucher warehouse")

// phrase is the same for a seed on every run. Few words make many near matches, which is the hard case for finding repeats.
func phrase(seed, length int) string {
	random, words := rand.New(rand.NewPCG(uint64(seed), uint64(length))), make([]string, length)
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

func source(n int) string {
	return fmt.Sprintf("export function first%[1]d() {}\nexport function second%[1]d() {}\nexport function third%[1]d() {}\n", n)
}

// mention writes instruction files of twenty lines, one for each number below size.
func mention(h history, size int, line func(n int) string) {
	const linesEach = 20
	for first := 0; first < size; first += linesEach {
		var text strings.Builder
		for n := first; n < min(first+linesEach, size); n++ {
			text.WriteString(line(n) + "\n")
		}
		h.write(fmt.Sprintf("areas/a%d/CLAUDE.md", first/linesEach), text.String())
	}
}

// writeCode puts five pieces in a file, so that even the tenfold change is compared in full.
func writeCode(h history, size int, piece func(n int) string) {
	for first := 0; first < size; first += 5 {
		h.write(fmt.Sprintf("src/part%d.ts", first), piece(first)+piece(first+1)+piece(first+2)+piece(first+3)+piece(first+4))
	}
}

func harmlessChange(h history) {
	h.commit()
	h.write("NOTES.txt", "Nothing names this file.\n")
}

// writeMoves also edits every other file that it moves, so that content must be compared. Twenty times as many stay.
func writeMoves(h history, size int) {
	for n := range 21 * size {
		h.write(fmt.Sprintf("src/m%d/part%d.ts", n%100, n), source(n))
	}
	mention(h, size, func(n int) string { return fmt.Sprintf("- The %s is in `src/m%d/part%d.ts`.", phrase(n, 3), n%100, n) })
	h.commit()
	for n := range size {
		h.remove(fmt.Sprintf("src/m%d/part%d.ts", n%100, n))
		h.write(fmt.Sprintf("lib/m%d/part%d.ts", n%100, n), source(n)+strings.Repeat("// moved\n", n%2))
	}
}

func writePackages(h history, size int) {
	h.write("package.json", `{"workspaces": ["packages/*"]}`)
	h.write("pnpm-lock.yaml", "")
	h.write("CLAUDE.md", "- Always "+phrase(0, 7)+".\n")
	for n := range size {
		dir := fmt.Sprint("packages/p", n)
		h.write(dir+"/package.json", fmt.Sprintf(`{"name": "p%d", "scripts": {"build": "tsc", "test": "vitest"}}`, n))
		h.write(dir+"/CLAUDE.md", fmt.Sprintf("- Build with `pnpm --filter p%d build`, and always run `pnpm test` before you push.\n"+
			"- Start at `src/index.ts`. Helpers are in `shared/text.ts`, and tests match `src/**/*.spec.ts`.\n- Never %s.\n", n, phrase(n, 6)))
		for _, name := range append(vocabulary[:8:8], "index") {
			h.write(dir+"/src/"+name+".ts", source(n))
		}
	}
	harmlessChange(h)
}

// writeRules gives each rule a pattern that matches, and one that matches nothing at any depth.
func writeRules(h history, size int) {
	for n := range size {
		h.write(fmt.Sprintf(".claude/rules/r%d.md", n), fmt.Sprintf("---\npaths: [\"src/m%[1]d/**/*.ts\", \"**/*.e%[1]d\"]\n---\n- Always %s.\n- Never %s.\n", n, phrase(n, 7), phrase(n, 6)))
		for _, name := range vocabulary[:10] {
			h.write(fmt.Sprintf("src/m%d/%s.ts", n, name), source(n))
		}
	}
	harmlessChange(h)
}

func writeSkills(h history, size int) {
	for n := range size {
		h.write(fmt.Sprintf("src/part%d.ts", n), source(n))
		h.write(fmt.Sprintf(".claude/skills/s%d/SKILL.md", n),
			fmt.Sprintf("---\ndescription: Use when the %s.\n---\n- Always %s.\n- Read `src/part%d.ts`, then use /s%d.\n", phrase(n, 9), phrase(n, 7), n, (n+1)%size))
	}
	harmlessChange(h)
}

func writeSymbols(h history, size int) {
	mention(h, size, func(n int) string { return fmt.Sprintf("- Call `second%d()` for the %s.", n, phrase(n, 3)) })
	for _, offset := range []int{0, size} {
		if offset > 0 {
			h.commit()
		}
		writeCode(h, size, func(n int) string { return source(offset + n) })
	}
}

// writeScripts removes every script, flag, variable and dependency that the instructions name.
func writeScripts(h history, size int) {
	mention(h, size, func(n int) string {
		return fmt.Sprintf("- For the %s, set `SHOP_KEY_%[2]d` and run `npm run task%[2]d` with `--level-%[2]d`. It uses `library-%[2]d`.", phrase(n, 3), n)
	})
	for _, offset := range []int{0, size} {
		if offset > 0 {
			h.commit()
		}
		var scripts, dependencies []string
		for n := offset; n < offset+size; n++ {
			scripts, dependencies = append(scripts, fmt.Sprintf(`"task%d": "node cli.js"`, n)), append(dependencies, fmt.Sprintf(`"library-%d": "1"`, n))
		}
		writeCode(h, size, func(n int) string {
			return fmt.Sprintf("program.option('--level-%[1]d')\nconst key%[1]d = process.env.SHOP_KEY_%[1]d\n", offset+n)
		})
		h.write("package.json", fmt.Sprintf("{\"scripts\": {\n%s\n},\n\"dependencies\": {\n%s\n}}\n", strings.Join(scripts, ",\n"), strings.Join(dependencies, ",\n")))
	}
}
