package toolchain

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "make",
	Tasks: &List{
		Family: "make", Noun: "target", Kin: filesWith(makeInactive, "makefile", ".mk", ".mak", "cmakelists"), Proven: true, OwnFolder: true, Implies: makeNeedsNoRule,
		Format: &Format{Names: []string{"Makefile", "GNUmakefile"}, Inactive: makeInactive, Parse: func(p *Parser) {
			(&makefile{Parser: p, variables: map[string][]string{}}).parse(p.Path)
		}},
	},
	Flags: Flags{
		Plain: " -b -m -B --always-make -d --debug -e --environment-overrides -i --ignore-errors -k --keep-going -L --check-symlink-times" +
			" -n --just-print --dry-run --recon -O --output-sync -q --question -r --no-builtin-rules -R --no-builtin-variables -s --silent --quiet" +
			" --no-silent -S --no-keep-going --stop --trace -w --print-directory --no-print-directory --warn-undefined-variables ",
		Valued:  " -I --include-dir -o --old-file --assume-old -W --what-if --new-file --assume-new ",
		Counted: " -j --jobs -l --load-average --max-load ", Folder: " -C --directory ",
	},
	Read: func(l *Line) {
		targets := l.operands(l.Args)
		// More words than that are a sentence that starts with "make".
		if len(targets) > 3 || l.MayBeSentence && len(targets) > 1 {
			targets, l.MayBeProgram = targets[:1], true
		}
		l.names(l.Tool.Tasks, targets...)
	},
}, "gmake")

// makeNeedsNoRule is true of any file, and of a program that a built-in rule makes from its source.
func makeNeedsNoRule(m *Manifests, dir, target string) bool {
	file := tree.Join(dir, target)
	_, kind := m.Tree.Resolve(file)
	return kind != tree.Missing || strings.ContainsAny(target, "./") || m.hasFile(file, ".c", ".cc", ".cpp", ".C", ".o", ".s", ".S", ".f", ".F", ".p", ".m", ".y", ".l", ".sh")
}

type makefile struct {
	*Parser
	// variables holds every value that a variable is given, since any branch may be the one taken.
	variables map[string][]string
	// inRule is set where a line that starts with a tab is part of a recipe.
	inRule bool
}

var (
	makeAssignment = newPattern(`^(?:(?:export|override|private)\s+)*([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)`)
	makeReference  = newPattern(`\$[({][^(){}]*[)}]`)
)

const (
	makeInactive = "\t#"
	// makeHarmless start the lines that define no target, whatever follows.
	makeHarmless vocab.Words = " ifeq ifneq ifdef ifndef else endif export unexport undefine $(info $(warning $(error "
	// With one of makeUnread, make finds rules or sources where this reader does not look.
	makeUnread vocab.Words = " vpath VPATH MAKEFILES .DEFAULT .SUFFIXES .RECIPEPREFIX "
)

// parse reads assignments, includes and rules. Any other line leaves the manifest open.
func (m *makefile) parse(file string) {
	inDefine := false
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(m.text(file))) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 || line[0] == '\t' && m.inRule {
			continue
		}
		switch first := fields[0]; {
		case inDefine || first == "define":
			inDefine = first != "endef"
		case first == "include" || first == "-include" || first == "sinclude":
			for name := range strings.FieldsSeq(m.expand(strings.Join(fields[1:], " "))) {
				m.include(name)
			}
		default:
			m.Open = m.Open || usesUnreadFeature(line)
			m.statement(strings.TrimSpace(line), first)
		}
	}
}

func usesUnreadFeature(line string) bool {
	// These functions count anywhere, since a target may have the same name.
	if strings.Contains(line, "(eval") || strings.Contains(line, "{eval") || strings.Contains(line, "(guile") {
		return true
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n:=+?", r) })
	onlyClearsSuffixes := len(words) == 1 && words[0] == ".SUFFIXES"
	return !onlyClearsSuffixes && slices.ContainsFunc(words, makeUnread.Has)
}

func (m *makefile) statement(line, first string) {
	if match := makeAssignment().FindStringSubmatch(line); match != nil {
		name, value := match[1], match[3]
		if match[2] == "!=" {
			value = "$(shell)"
		}
		m.variables[name], m.inRule = append(m.variables[name], value), false
		return
	}
	if makeHarmless.Has(first) {
		return
	}
	targets, needs, isRule := strings.Cut(m.expand(line), ":")
	m.inRule = isRule
	// An escape or a wildcard in a target is not followed.
	m.Open = m.Open || !isRule || strings.ContainsAny(targets, `\*?[`)
	if !isRule {
		return
	}
	for target := range strings.FieldsSeq(targets) {
		start, end := strings.IndexAny(target, "%"+unknownValue), strings.LastIndexAny(target, "%"+unknownValue)
		switch {
		case target == ".PHONY":
			for name := range strings.FieldsSeq(needs) {
				m.Inert[name] = true
			}
		case start < 0:
			m.add(target)
		case target != "%" && start == 0 && end == len(target)-1:
			m.Open = true
		default:
			m.Patterns = append(m.Patterns, target[:start]+"%"+target[end+1:])
		}
	}
}

// unknownValue stands in a line for what a function or an unknown variable gives.
const unknownValue = "\x00"

// expand puts in the variables that have one value, and unknownValue for all else.
func (m *makefile) expand(text string) string {
	// Deeper or longer than this, a variable refers to itself.
	const deepest, longest = 8, 1 << 14
	for depth := 0; strings.Contains(text, "$") && depth < 2*deepest; depth++ {
		room := longest - len(text)
		text = makeReference().ReplaceAllStringFunc(text, func(reference string) string {
			name := reference[2 : len(reference)-1]
			if pattern, isGlob := strings.CutPrefix(name, "wildcard "); isGlob {
				return pattern
			}
			values := m.variables[name]
			if len(values) != 1 || depth >= deepest || len(values[0]) > room {
				return unknownValue
			}
			room -= len(values[0])
			return values[0]
		})
	}
	return strings.ReplaceAll(text, "$", unknownValue)
}

func (m *makefile) include(name string) {
	file := tree.Join(tree.Parent(m.Path), name)
	switch last := strings.LastIndex(name, unknownValue); {
	case last >= 0:
		// What follows the variable may be enough to find the file, but not to be sure of it.
		m.Open = true
		if end, isPath := strings.CutPrefix(name[last+1:], "/"); isPath && end != "" {
			for _, candidate := range m.Tree.Ending(end) {
				m.parse(candidate)
			}
		}
	case strings.Contains(name, "*"):
		folder, _ := doublestar.SplitPattern(file)
		for candidate := range m.Tree.Files(tree.Join(folder)) {
			if doublestar.MatchUnvalidated(file, candidate) {
				m.parse(candidate)
			}
		}
	case strings.Contains(name, ".env") && m.Tree.Stat(file) == tree.Missing: // someone's own variables
	default:
		m.parse(file)
	}
}
