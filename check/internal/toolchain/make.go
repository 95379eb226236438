package toolchain

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var _ = register(&Tool{
	Name: "make", Noun: "target",
	Format: &Format{Names: []string{"GNUmakefile", "Makefile"}, Parse: func(p *Parser) { parseMakefile(p, p.Path) }},
	Flags:  Flags{Valued: " -j --jobs ", Folder: " -C --directory ", Opaque: " -f --file --makefile -t -l --help -h --version "},
	Read: func(l *Line) {
		targets := l.operands(l.Args, false)
		// More words than that are a sentence that starts with "make".
		if len(targets) > 3 || l.MayBeSentence && len(targets) > 1 {
			targets, l.MayBeProgram = targets[:1], true
		}
		for _, target := range targets {
			l.task(target)
		}
	},
	// Any file is a target.
	Implies: func(m *Manifests, dir, target string) bool {
		_, kind := m.Tree.Resolve(tree.Join(dir, target))
		return kind != tree.Missing || strings.ContainsAny(target, "./")
	},
})

func parseMakefile(p *Parser, file string) {
	for line := range strings.Lines(strings.ReplaceAll(p.text(file), "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || line[0] == '\t':
		case fields[0] == "include" || fields[0] == "-include" || fields[0] == "sinclude":
			for _, name := range fields[1:] {
				includeMakefiles(p, tree.Join(tree.Parent(p.Path), name))
			}
		case strings.Contains(line, "$(eval") || strings.HasPrefix(line, ".DEFAULT:"):
			p.Open = true
		default:
			targets, rest, hasColon := strings.Cut(line, ":")
			isAssignment := strings.Contains(targets, "=") || strings.HasPrefix(strings.TrimLeft(rest, ":"), "=")
			if hasColon && !isAssignment {
				addMakeTargets(p, targets)
			}
		}
	}
}

func includeMakefiles(p *Parser, name string) {
	switch {
	case strings.Contains(name, ".env"): // variables only
	case strings.Contains(name, "*") && !strings.Contains(name, "$"):
		folder, _ := doublestar.SplitPattern(name)
		for file := range p.Tree.Files(tree.Join(folder)) {
			if doublestar.MatchUnvalidated(name, file) {
				parseMakefile(p, file)
			}
		}
	default:
		parseMakefile(p, name)
	}
}

func addMakeTargets(p *Parser, targets string) {
	if start := strings.IndexByte(targets, '$'); start >= 0 {
		// A variable may stand for any target, unless it is one part of a longer name.
		after := strings.TrimSpace(targets[max(start, strings.LastIndexAny(targets, ")}"))+1:])
		if strings.ContainsAny(after, " \t") {
			after = ""
		}
		targets = targets[:start] + "%" + after
	}
	for target := range strings.FieldsSeq(targets) {
		if strings.Contains(target, "%") {
			p.Patterns = append(p.Patterns, target)
		} else {
			p.Tasks[target] = ""
		}
	}
}
