package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var deadExclude = &Rule{
	ID: "dead-exclude", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A pattern in `claudeMdExcludes` cannot match, so the file that it means still loads.",
	Explanation: "The patterns are matched against the absolute paths of files. A relative pattern such as `legacy/CLAUDE.md`, one that starts with `~`, " +
		"and one that names a folder do nothing. A pattern that could match on another machine stays quiet.",
	Example: `-- .claude/settings.json --
{"claudeMdExcludes": ["legacy/CLAUDE.md"]}
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Settings == nil {
			return
		}
		for _, pattern := range doc.Settings.Excludes {
			why, better := whyExcludeIsDead(p, pattern.Value)
			if why == "" {
				continue
			}
			quoted := load.Quote(better)
			p.ReportAt(doc, pattern.Start, pattern.End, finding.Finding{
				Ref: pattern.Value, Message: fmt.Sprintf("`%s` excludes nothing: %s", pattern.Value, why), Suggestion: "write `" + better + "`",
				// Without a folder in it, the better pattern would take every file of that name.
				Edits: []finding.Edit{replace(doc, pattern.Start, pattern.End, quoted[1:len(quoted)-1])}, SureFix: strings.Count(better, "/") > 1 && pattern.Value[0] != '~' && pattern.Value[0] != '.',
			})
		}
	}),
}

func whyExcludeIsDead(p *Pass, pattern string) (why, better string) {
	isAbsolute := pattern == "" || pattern == "**" || strings.HasPrefix(pattern, "**/") || strings.ContainsAny(pattern[:1], `/\{(!@`) || len(pattern) > 1 && pattern[1] == ':'
	if better = pattern; !isAbsolute {
		for _, lead := range []string{"./", "~/", "*/"} {
			better = strings.TrimPrefix(better, lead)
		}
		why, better = "patterns are matched against absolute paths", "**/"+better
	}
	covers := func(pattern string) bool {
		return slices.ContainsFunc(p.Documents, func(doc *load.Document) bool { return p.Covers(pattern, doc.FoundAt()) })
	}
	if below := strings.TrimSuffix(better, "/") + "/**"; pattern != "" && !strings.HasSuffix(better, "*") && !covers(better) && (strings.HasSuffix(better, "/") || covers(below)) {
		return "patterns are matched against the absolute paths of files, not folders", below
	}
	return why, better
}
