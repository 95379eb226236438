package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/internal/lazy"
)

// Permission is a rule in `allow`, `deny` or `ask`.
type Permission struct {
	Literal
	List string
}

var permissionLists = []string{"allow", "deny", "ask"}

const mcpPrefix = "mcp__"

func (r *reader) permissions(v *value) {
	for key, rules := range v.members() {
		if !slices.Contains(permissionLists, key) || !rules.is(list) {
			continue
		}
		written := map[string]bool{}
		for _, rule := range rules.texts() {
			r.Permissions, written[rule.Value] = append(r.Permissions, Permission{rule, key}), true
		}
		for _, rule := range rules.items {
			r.permission(key, rule, written)
		}
	}
}

// deadRule says why a rule has no effect. right is the rule that was meant, if that is known.
type deadRule struct {
	cause, advice, right string
	// skipped is unset for a rule that is read and matches nothing.
	skipped bool
	// minor is set where a newer release may give the rule a meaning. unless is as in Fault.
	minor  bool
	unless string
}

func (r *reader) permission(listName string, rule *value, written map[string]bool) {
	dead := &deadRule{cause: "a rule must be a string, not " + rule.kind.String(), advice: "write `Tool` or `Tool(pattern)`", skipped: true}
	if rule.is(text) {
		dead = judgeRule(listName, rule.Value)
	}
	if dead == nil || dead.right != "" && isCovered(listName, dead.right, written) {
		return
	}
	// One habit of writing tends to fill a list, and costs once. A lost `allow` only brings a question.
	f := at(rule, Fault{Subject: listName + " " + dead.cause, Cause: dead.cause, Advice: dead.advice, Minor: listName == "allow" || dead.minor, Unless: dead.unless})
	if dead.right != "" {
		if f.Advice = "write `" + dead.right + "`"; r.source[rule.Start:rule.End] == rule.Value {
			f.Fix = rule.becomes(dead.right)
		}
	}
	name := "this `" + listName + "` rule"
	if rule.is(text) {
		name = fmt.Sprintf("the `%s` rule `%s`", listName, rule.Value)
	}
	if dead.skipped {
		r.lose(OfPermission, name+" is skipped", f)
	} else {
		r.lose(OfPermission, name+" matches nothing", f)
	}
}

// isCovered reports whether a list also has a rule, or one for all that its tool does.
func isCovered(listName, rule string, written map[string]bool) bool {
	tool, rest, _ := strings.Cut(rule, "(")
	// What may not be read may not be written either.
	isUnreadable := listName == "deny" && tool == "Edit" && written["Read("+rest]
	return isUnreadable || written[rule] || written[tool] || written[tool+"(*)"] || written[tool+"(**)"]
}

func judgeRule(listName, rule string) *deadRule {
	// JSON has no comments, so people head a part of the list with a string.
	if rule == "" || strings.ContainsAny(rule[:1], "#/_-=") {
		return nil
	}
	tool, rest, hasPattern := strings.Cut(rule, "(")
	pattern, closed := strings.CutSuffix(rest, ")")
	switch {
	case hasPattern && !closed || !hasPattern && strings.Contains(rule, ")"):
		return unclosedRule(tool, rest)
	case hasPattern && pattern == "":
		return &deadRule{cause: "its brackets are empty", right: tool, skipped: true}
	case strings.HasPrefix(tool, mcpPrefix) && hasPattern && (listName == "allow" || !strings.Contains(pattern, ":")):
		return &deadRule{cause: "a rule for an MCP tool takes no such pattern", right: tool, skipped: true}
	case listName == "allow" && strings.Contains(tool, "*") && !isServerWildcard(tool):
		return &deadRule{cause: "in `allow`, a `*` in a tool's name may only follow `mcp__SERVER__`", advice: "name each tool or server", skipped: true}
	}
	if dead := judgeTool(tool, rule); dead != nil || !hasPattern {
		return dead
	}
	if tool == "WebFetch" && pattern != "*" && (!strings.HasPrefix(pattern, "domain:") || strings.Contains(pattern, "://")) {
		return webFetchRule(pattern)
	}
	return judgeForm(listName, rule)
}

func unclosedRule(tool, rest string) *deadRule {
	dead := &deadRule{cause: "a rule must end at its closing bracket", advice: "write `Tool(pattern)`", skipped: true}
	switch rest = strings.TrimSpace(rest); {
	case rest == "":
	case strings.HasSuffix(rest, ")"):
		dead.right = tool + "(" + rest
	case strings.HasSuffix(rest, ")*"):
		dead.right = tool + "(" + strings.TrimSuffix(rest, ")*") + "*)"
	case !strings.Contains(rest, ")"):
		dead.right = tool + "(" + rest + ")"
	}
	return dead
}

func isServerWildcard(tool string) bool {
	server, _, hasTool := strings.Cut(strings.TrimPrefix(tool, mcpPrefix), "__")
	return strings.HasPrefix(tool, mcpPrefix) && hasTool && !strings.Contains(server, "*")
}

func judgeTool(tool, rule string) *deadRule {
	isLower := tool != "" && unicode.IsLower(rune(tool[0])) && !strings.Contains(tool, "_")
	if right := meant(tool, tools); right != "" {
		return &deadRule{cause: fmt.Sprintf("the tool is called `%s`", right), right: right + rule[len(tool):], skipped: isLower}
	}
	if isLower {
		return &deadRule{cause: "a rule starts with the name of a tool", advice: "write `Bash(COMMAND)` for a command, and `Read(PATH)` or `Edit(PATH)` for a file", skipped: true}
	}
	return nil
}

func webFetchRule(pattern string) *deadRule {
	dead := &deadRule{cause: "`WebFetch` takes `domain:` and a host", advice: "write `WebFetch(domain:HOST)`", skipped: true}
	host := strings.TrimPrefix(pattern, "domain:")
	if _, rest, ok := strings.Cut(host, "://"); ok {
		host = rest
	}
	if host, path, _ := strings.Cut(host, "/"); strings.Contains(host, ".") && strings.Trim(path, "*") == "" {
		dead.right = "WebFetch(domain:" + host + ")"
	}
	return dead
}

// deadForm is a way to write a permission rule that has no effect. Its `right` and `unless` may use the groups of `form`.
type deadForm struct {
	// form matches the whole rule, and except those among them that do work.
	form, except func() *regexp.Regexp
	// guardsOnly leaves `allow` alone.
	guardsOnly bool
	deadRule
}

const adviceOnSeveral = "write a rule for each path"

// deadForms is tried in order. testdata/cases/config shows each in the real Claude Code.
var deadForms = []deadForm{
	{form: lazy.Regexp(`^Bash\(:\*\)$`), deadRule: deadRule{cause: "`:*` needs a command before it", right: "Bash", skipped: true}},
	// After more words the colon may be part of a script's name, as in `npm run test:* --watch`.
	{form: lazy.Regexp(`^Bash\(((?:git )?[^\s*]+):\*(.+)\)$`), deadRule: deadRule{cause: "`:*` is a wildcard only at the end, and elsewhere needs a colon in the command", right: "Bash($1 *$2)"}},
	{form: lazy.Regexp(`^Bash\(\^`), deadRule: deadRule{cause: "a rule is no regular expression", advice: "write the command from its start, with `*` for any text"}},
	{form: lazy.Regexp(`^Bash\(command: ?([^*].*)\)$`), deadRule: deadRule{cause: "`command:` is taken for part of the command", right: "Bash($1)"}},
	// In `rm -rf /*:*`, the plain star is what was meant.
	{form: lazy.Regexp(`^Bash\(.*\*.*:\*\)$`), except: lazy.Regexp(`^Bash\([^*]* [~./]*\*:\*\)$`), deadRule: deadRule{cause: "before a closing `:*`, a star stands only for itself", advice: "end the rule in `*` without the colon"}},
	{form: lazy.Regexp(`^Bash\(((?:(?:cat|head|tail|less) )?\S+/):\*\)$`), deadRule: deadRule{cause: "`:*` matches only after a space, and so no file in that folder", right: "Bash($1*)"}},
	{form: lazy.Regexp(`^(Read|Edit)\(.*:\*\)$`), deadRule: deadRule{cause: "`:*` is only for Bash", advice: "write a glob such as `src/**`", skipped: true}},
	{form: lazy.Regexp(`^(?:Write|MultiEdit|NotebookEdit)(\(.*\))$`), except: anyPath, guardsOnly: true, deadRule: deadRule{cause: "only `Edit` rules are held against these paths", right: "Edit$1"}},
	{form: lazy.Regexp(`^Glob(\(.*\))$`), except: anyPath, guardsOnly: true, deadRule: deadRule{cause: "only `Read` rules are held against these paths", right: "Read$1"}},
	{form: lazy.Regexp(`^(Read|Edit)\((?:file_path:|path:| ) *(.+?) *\)$`), deadRule: deadRule{cause: "all that stands in the brackets is taken for the path", right: "$1($2)"}},
	{form: lazy.Regexp(`^(Read|Edit)\(["'](.+)["']\)$`), deadRule: deadRule{cause: "its quotes are taken for part of the path", right: "$1($2)"}},
	{form: lazy.Regexp(`^(Read|Edit)\(\$\{?HOME\}?(/.*)\)$`), deadRule: deadRule{cause: "variables are not filled in", right: "$1(~$2)"}},
	{form: lazy.Regexp(`^(Read|Edit)\(\$\{?CLAUDE_PROJECT_DIR\}?(/.*)\)$`), deadRule: deadRule{cause: "variables are not filled in", right: "$1($2)"}},
	{form: lazy.Regexp(`^(Read|Edit)\((\$[A-Z_]+/|\$\{\w+\}/|%[A-Z_]+%)`), deadRule: deadRule{cause: "variables are not filled in", advice: "start with `~/` for the home folder, or `/` for the project's"}},
	{form: lazy.Regexp(`^(Read|Edit)\(.*\{.*,.*\}`), deadRule: deadRule{cause: "braces are plain characters in a path", advice: adviceOnSeveral}},
	{form: lazy.Regexp(`^(Read|Edit)\([^\[]*(\*|\.\w+) ?[,|]`), deadRule: deadRule{cause: "a rule takes one path", advice: adviceOnSeveral}},
	{form: lazy.Regexp(`^(Read|Edit)\([^/]*\\[\w*][^/]*\)$`), deadRule: deadRule{cause: "a backslash does not part folders", advice: "write `/` between folders"}},
	{form: lazy.Regexp(`^(Read|Edit)\(/(Users|home|root|etc|usr|var|opt|proc|sys|System|Library)(/.*)\)$`), guardsOnly: true, deadRule: deadRule{cause: "a path with one slash starts at the project's folder", right: "$1(//$2$3)", unless: "$2"}},
	{form: lazy.Regexp(`^(?:Shell|Terminal|Exec|run_shell_command)(\(.*\))$`), deadRule: deadRule{cause: "the tool is called `Bash`", right: "Bash$1", minor: true}},
}

var anyPath = lazy.Regexp(`^\w+\(\*\)$`)

func judgeForm(listName, rule string) *deadRule {
	for _, dead := range deadForms {
		groups := dead.form().FindStringSubmatchIndex(rule)
		if groups == nil || dead.guardsOnly && listName == "allow" || dead.except != nil && dead.except().MatchString(rule) {
			continue
		}
		dead.right = string(dead.form().ExpandString(nil, dead.right, rule, groups))
		dead.unless = string(dead.form().ExpandString(nil, dead.unless, rule, groups))
		return &dead.deadRule
	}
	return nil
}
