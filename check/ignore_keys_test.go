package check

import (
	"testing"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
)

func TestIgnoreKeysDismissTheirFindingAlone(t *testing.T) {
	rule := Rules()[0].ID
	for _, text := range []string{"src/a.ts", "null", "1.5", "a, b: {c}", "app/[id]/*.md", "[x].md", "!x.md", `a"b\c`, "#é\u202e😀", "- x"} {
		target := finding.Finding{Rule: rule, File: text, Ref: text, Subject: text}
		entry := "ignore:\n  - {" + IgnoreKeys(target, nil) + ", reason: fine}\n"
		parsed, err := config.Parse(config.FileName, "", []byte(entry), ruleIDs())
		if err != nil {
			t.Fatalf("%s: %v", entry, err)
		}
		otherRef, otherFile := finding.Finding{Rule: rule, File: text, Ref: "other"}, finding.Finding{Rule: rule, File: "app/i/x.md", Ref: text}
		if got := parsed.Ignore[0]; !got.Covers(&target) || got.Covers(&otherRef) || got.Covers(&otherFile) {
			t.Errorf("%s does not single out %q", entry, text)
		}
	}
}
