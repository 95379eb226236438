package finding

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

// Dismissed is a finding that the repository has set aside.
type Dismissed struct {
	Finding
	Reason string `json:"reason"`
	// Added is set when the change under test brought the dismissal.
	Added bool `json:"added"`
}

// LineAtRisk is an instruction line that a change may have made untrue. It is no finding, and gates nothing.
type LineAtRisk struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the line, with credentials masked.
	Text string `json:"text"`
	// ChangedFiles and Terms are what put the line here, the most telling first. Terms are spelled as in the line.
	ChangedFiles []string `json:"changed_files"`
	Terms        []string `json:"terms"`
	// Strong is set where the evidence is rare enough to interrupt someone: under one ordinary commit in ten has such a line.
	Strong bool `json:"strong"`
	// Cleared is set where Claude's review has read the line and found no fault.
	Cleared bool `json:"cleared,omitempty"`
}
