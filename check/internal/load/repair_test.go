package load

import "testing"

func TestIndentingADescriptionIsSureOnlyIfItSwallowsNoKey(t *testing.T) {
	for entry, want := range map[string]bool{
		"description: Reviews SQL.\nUse after a query changes.\n":                 true,
		"description: Reviews SQL.\n<example>\nuser: is this slow?\n</example>\n": true,
		"description: Reviews SQL.\nUse after a query changes.\nversion: 2\n":     false,
		"description: \"Reviews SQL.\"\nUse after a query changes.\n":             false,
		"model: opus\nUse after a query changes.\n":                               false,
	} {
		if _, sure := repairEntry(entry); sure != want {
			t.Errorf("%q: sure is %v", entry, sure)
		}
	}
}
