package testresult

import (
	"reflect"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

// Markup holds a piece of each language that a report is read in: HTML, Markdown, GitHub's own, and a terminal's.
const Markup = "</script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\"></details><!-- " +
	"[link](https://example.com) ![image](x) www.example.com @octocat #12 **bold** | $x$ :tada: {{script}} {0} \x1b[31m\u202e\r\n" +
	"# heading\n::error::command\n```\n`open"

// Saturated is Reviewed with the text added to each of its strings and files, as a stranger's JSON report could have it.
// What chooses between the ways of showing something, such as a finding's status, stays.
func Saturated(text string) *check.Result {
	r := Reviewed()
	r.Repository, r.Dir, r.Head = "owner/name", "dir", Commit(1)
	r.Notes = append(r.Notes, finding.Note{File: "CLAUDE.md", Line: 1, New: true})
	r.Dismissed = append(r.Dismissed, finding.Dismissed{Finding: r.Dismissed[0].Finding, Added: true})
	r.AtRisk = []finding.LineAtRisk{{File: "CLAUDE.md", Line: 2, Text: "a line", ChangedFiles: []string{"a.go"}, Terms: []string{"line"}}}
	saturate(reflect.ValueOf(r), text, map[any]bool{})
	return r
}

// saturate notes what it has changed, since lists are shared.
func saturate(v reflect.Value, text string, done map[any]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		saturate(v.Elem(), text, done)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Name != "Status" && field.Name != "Source" && field.Name != "Op" {
				saturate(value, text, done)
			}
		}
	case reflect.Slice:
		if raw, ok := reflect.TypeAssert[[]byte](v); ok {
			v.SetBytes(append(raw, text...))
			return
		}
		for i := range v.Len() {
			saturate(v.Index(i), text, done)
		}
	case reflect.String:
		if place := v.Addr().Interface(); !done[place] {
			done[place] = true
			v.SetString(text + v.String())
		}
	}
}
