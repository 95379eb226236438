package setup

import (
	"regexp"

	"github.com/claudevet/claudevet/internal/lazy"
)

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
