package memoryreport

import (
	"regexp"
	"strings"
)

// Match is a line of memory that holds a text.
type Match struct {
	// Project and Path are those of the StoredMemory, and File is the name of the StoredFile.
	Project string `json:"project"`
	Path    string `json:"path,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Column and EndColumn are the 1-based byte positions in Text of its first match, the end exclusive.
	Column    int    `json:"column"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"`
}

// Search returns the lines that hold a text, in any case.
func Search(stored []StoredMemory, text string) []Match {
	// Unlike lowering both texts, a pattern keeps the positions right in every script.
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
	matches := []Match{}
	for _, m := range stored {
		for _, file := range m.Files {
			for i, line := range strings.Split(file.Content, "\n") {
				if at := pattern.FindStringIndex(line); at != nil {
					matches = append(matches, Match{Project: m.Project, Path: m.Path, File: file.Name, Line: i + 1, Column: at[0] + 1, EndColumn: at[1] + 1, Text: line})
				}
			}
		}
	}
	return matches
}
