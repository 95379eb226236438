package setup

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// tools are the built-in tools whose near misses are reported. Other names are not, since releases and plugins add tools.
var tools = strings.Fields(`Agent AskUserQuestion Bash Edit EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep Monitor NotebookEdit PowerShell
	Read Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Write`)

var toolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}

// triggers holds what the matchers of some other events are compared with.
var triggers = map[string][]string{
	"SessionStart": {"startup", "resume", "clear", "compact"},
	"PreCompact":   {"manual", "auto"},
	"PostCompact":  {"manual", "auto"},
}

const adviceOnConditions = "match the tool's name alone, and narrow a hook with `if`, as in `\"if\": \"Bash(git *)\"`"

// matcher reports the parts of a matcher that can never fire, and returns whether any part can.
func (r *reader) matcher(event string, matcher *value) bool {
	names, written := triggers[event], matcher.scalar()
	if slices.Contains(toolEvents, event) {
		names = tools
	}
	if names == nil || written == "" || written == "*" || len(written) > MaxCommand {
		return true
	}
	parts, judge := strings.FieldsFunc(written, func(c rune) bool { return c == '|' || c == ',' }), deadName
	// Only names and separators make a list that is compared exactly. Anything else is a regular expression.
	if strings.ContainsFunc(written, func(c rune) bool { return !isNameRune(c) && !strings.ContainsRune("|, ", c) }) {
		if isBrokenPattern(written) {
			r.lose(OfHook, "this group of hooks never runs", at(matcher, brokenPattern(event, written)))
			return false
		}
		parts, judge = alternatives(written), deadPattern
	}
	var dead []Fault
	for _, part := range parts {
		if f := judge(strings.TrimSpace(part), written, names); f != nil {
			f.Subject = event + " " + strings.TrimSpace(part)
			dead = append(dead, *f)
		}
	}
	if len(dead) == 0 {
		return true
	}
	loss, f := "this group of hooks never runs", at(matcher, dead[0])
	if len(dead) < len(parts) {
		loss = "part of this matcher never fires"
	}
	if right := respelt(written, names); right != written && r.source[matcher.Start:matcher.End] == written {
		f.Fix = matcher.becomes(right)
	}
	r.lose(OfHook, loss, f)
	return len(dead) < len(parts)
}

// respelt corrects each near miss in a list of names.
func respelt(matcher string, names []string) string {
	parts := strings.Split(matcher, "|")
	for i, part := range parts {
		parts[i] = cmp.Or(meant(part, names), part)
	}
	return strings.Join(parts, "|")
}

func isNameRune(c rune) bool {
	return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// deadName judges one name of a list.
func deadName(name, matcher string, names []string) *Fault {
	listed := strings.FieldsFunc(matcher, func(c rune) bool { return !isNameRune(c) })
	isForTools := slices.Equal(names, tools)
	server, tool, _ := strings.Cut(strings.TrimPrefix(name, mcpPrefix), "__")
	switch right := meant(name, names); {
	case right != "" && !slices.Contains(listed, right):
		return &Fault{Cause: fmt.Sprintf("a matcher is compared exactly, and `%s` is not `%s`", name, right), Advice: "write `" + right + "`"}
	case !isForTools && slices.Contains(tools, name):
		return &Fault{Cause: fmt.Sprintf("this event has no tool to compare `%s` with", name), Advice: "remove the matcher, or write one of " + quoted(names)}
	case isForTools && strings.Contains(name, " "):
		return &Fault{Cause: fmt.Sprintf("a matcher is compared with a tool's name, and none is called `%s`", name), Advice: "separate names with `|`, and narrow a hook with `if`"}
	case isForTools && strings.HasPrefix(name, mcpPrefix) && tool == "":
		pattern := mcpPrefix + server + "__.*"
		if server == "" {
			pattern = mcpPrefix + ".*"
		}
		return &Fault{Cause: fmt.Sprintf("a matcher is compared exactly, and `%s` is only the start of a tool's name", name), Advice: "write `" + pattern + "`"}
	}
	return nil
}

// isBrokenPattern reports whether JavaScript rejects a regular expression. What only Go lacks, such as a lookahead, passes.
func isBrokenPattern(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	failure, failed := errors.AsType[*syntax.Error](err)
	broken := []syntax.ErrorCode{syntax.ErrMissingRepeatArgument, syntax.ErrInvalidRepeatOp, syntax.ErrMissingParen, syntax.ErrUnexpectedParen}
	return failed && slices.Contains(broken, failure.Code) || strings.HasPrefix(pattern, "(?i)")
}

func brokenPattern(event, pattern string) Fault {
	f := Fault{Subject: event + " " + pattern, Cause: fmt.Sprintf("the matcher `%s` is no valid regular expression", pattern), Advice: "correct it; `.*` stands for any text"}
	if tool, _, ok := strings.Cut(pattern, "("); ok && slices.Contains(tools, tool) || strings.Contains(pattern, "*.") {
		f.Cause, f.Advice = fmt.Sprintf("a matcher sees only the tool's name, so `%s` matches nothing", pattern), adviceOnConditions
	}
	return f
}

// alternatives splits a regular expression at each `|` outside brackets.
func alternatives(pattern string) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '|':
			if depth == 0 {
				parts, start = append(parts, pattern[start:i]), i+1
			}
		}
	}
	return append(parts, pattern[start:])
}

// deadPattern judges one alternative of a regular expression.
func deadPattern(part, matcher string, names []string) *Fault {
	parsed, err := syntax.Parse(part, syntax.Perl)
	own, ownErr := regexp.Compile(part)
	whole, wholeErr := regexp.Compile(matcher)
	if errors.Join(err, ownErr, wholeErr) != nil || !slices.Equal(names, tools) || slices.ContainsFunc(tools, own.MatchString) {
		return nil
	}
	tool, _, hasBrackets := strings.Cut(part, "(")
	isPermissionRule := hasBrackets && slices.Contains(tools, tool)
	// Where another part fires for the tool, nothing is lost.
	if isPermissionRule && whole.MatchString(tool) || !isPermissionRule && canMatchName(parsed) {
		return nil
	}
	return &Fault{Cause: fmt.Sprintf("a matcher sees only the tool's name, so `%s` matches nothing", part), Advice: adviceOnConditions}
}

// canMatchName reports whether a regular expression can do without spaces, dots and the other characters that no tool's name has.
func canMatchName(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return !slices.ContainsFunc(re.Rune, func(c rune) bool { return !isNameRune(c) })
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canMatchName(sub) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, canMatchName)
	}
	return true
}
