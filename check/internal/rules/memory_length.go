package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/internal/textfile"
)

const longestTopic = 50

var memoryLongTopic = &Rule{
	ID: "memory-long-topic", Kind: finding.Quality, Severity: finding.Low,
	Summary:     "A memory topic file is longer than 50 lines.",
	Explanation: "Claude reads the whole file for one fact in it. Frontmatter does not count.\n\nCut it down to what the code does not say, or split it by subject.",
	Example: memoryExampleIndex + `- [Orders](orders.md) - how to query them
-- .claude/agent-memory/reviewer/orders.md (quoted) --
51 * "- note {N}\n"
`,
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		for _, topic := range folder.Topics {
			if body := textfile.New(topic.Body()); body.LineCount() > longestTopic && topic.Mark == "" {
				p.Report(topic.Document, finding.Finding{
					Message:     fmt.Sprintf("this topic has %d lines, and Claude reads them all for one fact; the advice is %d", body.LineCount(), longestTopic),
					Suggestion:  "cut it down to what the code does not say, or split it by subject",
					TokensSaved: textfile.Tokens(body.Source[body.LineStart(longestTopic+1):]),
				})
			}
		}
	}),
}
