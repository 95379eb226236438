package review

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
)

// lookUp answers, for a reviewer that cannot see the machine, whether the programs and paths in a file's code are there. Nothing is run.
func lookUp(docs []*load.Document) []string {
	const most = 200
	answers := map[string]bool{}
	for _, doc := range docs {
		for _, block := range doc.Markdown.Blocks {
			for _, span := range block.Spans {
				if (span.Kind == markdown.Code || block.IsCode()) && len(answers) < most {
					lookUpCode(doc.Markdown.In(span), answers)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(answers))
}

func lookUpCode(code string, answers map[string]bool) {
	starts := true
	for word := range strings.FieldsSeq(code) {
		switch word = strings.Trim(word, "`\"'"); {
		case slices.Contains([]string{"$", "|", "&&", "||", ";", "sudo"}, word):
			starts = true
			continue
		case strings.ContainsAny(word, "*<{$"):
		case strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "/") && strings.Count(word, "/") > 1 && !strings.HasPrefix(word, "//"):
			if _, err := os.Stat(expandHome(word)); err == nil {
				answers[word+": exists"] = true
			} else if os.IsNotExist(err) {
				answers[word+": does not exist"] = true
			}
		case starts && isProgramName(word):
			if _, err := exec.LookPath(word); err == nil {
				answers[word+": on PATH"] = true
			} else {
				answers[word+": not on PATH"] = true
			}
		}
		starts = false
	}
}

func isProgramName(word string) bool {
	return word != "" && 'a' <= word[0] && word[0] <= 'z' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_+.") == ""
}
