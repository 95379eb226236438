// Package remark holds what a check says besides its findings.
package remark

// Skipped is something that was not checked.
type Skipped struct {
	// File is empty when what was skipped is not a file.
	File   string `json:"file,omitempty"`
	Reason string `json:"reason"`
	// New is set when the base had the file checked in full, or did not have it.
	New bool `json:"new,omitempty"`
}

// Note is a remark, about a place if File is set.
type Note struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// New is set when the change under test brought the note.
	New bool `json:"new,omitempty"`
}
