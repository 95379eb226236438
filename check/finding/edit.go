package finding

// Edit is one change to one file.
//
// Positions and texts refer to the file as decoded: UTF-8, no byte-order mark, lines ending in "\n".
// Whoever applies an edit restores the file's own encoding and line ends.
type Edit struct {
	Op   Op     `json:"op"`
	File string `json:"file"`
	// Line and Column (1-based, in bytes) say where Old starts.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Old is the text to replace. It may span lines, and is empty for an insertion.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// To is the destination of a Move.
	To string `json:"to,omitempty"`
}

// Op is what an Edit does.
type Op string

// The operations.
const (
	// Replace puts New in the place of Old.
	Replace Op = "replace"
	// Append adds the lines in New to the end of the file.
	Append Op = "append"
	// Create writes New to a file that does not exist yet.
	Create Op = "create"
	// Remove deletes the file.
	Remove Op = "remove"
	// Move renames the file to To.
	Move Op = "move"
	// MakeExecutable sets the file's execute bit, and leaves its content alone.
	MakeExecutable Op = "make-executable"
)
