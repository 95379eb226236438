package setup

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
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
