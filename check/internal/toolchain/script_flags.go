package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// ScriptFlags reads a script as the list of its long flags. It is open unless the script parses them itself and rejects all others.
var ScriptFlags = &Format{Parse: func(p *Parser) {
	text := p.text(p.Path)
	p.add("--help")
	switch {
	case isStrictArgparse(text):
		// argparse also takes any start of a flag.
		for _, match := range quotedFlag.all(text) {
			for flag := match[1]; len(flag) > len("--"); flag = flag[:len(flag)-1] {
				p.add(flag)
			}
			if strings.Contains(text, "BooleanOptionalAction") {
				p.add("--no-" + match[1][len("--"):])
			}
		}
	case isStrictShell(text):
		p.addMatches(LongFlag, shellComment().ReplaceAllString(text, ""))
	case isStrictParseArgs(text):
		for _, match := range parseArgsOption.all(text) {
			p.add("--"+match[1], "--no-"+match[1])
		}
	default:
		p.Open = true
		p.addMatches(LongFlag, text)
	}
}}

// LongFlag finds a flag such as `--dry-run`.
var LongFlag = newPattern(`(--[a-zA-Z][\w-]{0,60})`)

var (
	quotedFlag      = newPattern(`["'](--[\w-]{1,60})["']`)
	literalArgument = newPattern(`add_argument\(\s*(?:#.*\s*)?["'][\w-]*\w["']\s*[,)]`)
	argparseParser  = newPattern(`(\w+)\s*=\s*[\w.]*(?:ArgumentParser|add_parser|add_subparsers|_group)\(`)
	passedName      = newPattern(`[(,=]\s*(\w+)\s*[,)]`)
)

func isStrictArgparse(text string) bool {
	if !strings.Contains(text, "ArgumentParser(") || !strings.Contains(text, ".parse_args(") || vocab.HoldsAny(text, "parse_known", "parents=", "REMAINDER", "sys.argv", "prefix_chars") {
		return false
	}
	parsers := map[string]bool{}
	for _, match := range argparseParser.all(text) {
		parsers[match[1]] = true
	}
	// A function that is handed the parser may add to it.
	for _, match := range passedName.all(text) {
		if parsers[match[1]] {
			return false
		}
	}
	return len(literalArgument.all(text)) == strings.Count(text, "add_argument(")
}

var (
	shellComment    = newPattern(`(?m)^\s*#.*`)
	shellFlagBranch = newPattern(`(?m)^\s*(?:-\w\s*\|\s*)?--[\w-]+[^\n)]*\)`)
	shellRejection  = newPattern(`(?i)\n\s*-{0,2}\*\)[^;]{0,80}(?:unknown|unrecogni[sz]ed|invalid|unexpected) (?:option|flag|arg|param)`)
	shellWildFlag   = newPattern(`--[\w-]+\*`)
	shellOwnArgs    = newPattern(`\b(?:in|main|parse_args) "\$@"`)
)

func isStrictShell(text string) bool {
	if !strings.Contains(text, "esac") || !shellFlagBranch().MatchString(text) || !shellRejection().MatchString(text) || shellWildFlag().MatchString(text) {
		return false
	}
	handsOnArguments := vocab.HoldsAny(shellOwnArgs().ReplaceAllString(text, ""), "$@", "${@")
	return !handsOnArguments
}

var parseArgsOption = newPattern(`([\w-]+)["']?:\s*\{[^{}]*\btype:\s*["'](?:string|boolean)["']`)

// isStrictParseArgs is true of a script that gives Node's own parser its options in place.
func isStrictParseArgs(text string) bool {
	_, call, found := strings.Cut(text, "parseArgs({")
	call, _, _ = strings.Cut(call, "})")
	return found && strings.Contains(call, "options: {") && !vocab.HoldsAny(call, "strict: false", "...") && vocab.HoldsAny(text, `util"`, "util'")
}
