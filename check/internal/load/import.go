package load

import (
	"cmp"
	"path"

	"github.com/claudevet/claudevet/internal/secret"
)

// Import is an `@` reference in a file whose imports Claude Code follows.
type Import struct {
	// Start and End bound the reference in the source, from its `@`.
	Start, End int
	// Target is the path that Claude Code looks for.
	Target string
	// Document is what the import loads, or nil.
	Document *Document
	// Missing is set on what is surely meant as an import and names nothing, however it is read.
	Missing bool
	// Fault says why an import of something that exists does not load, and Meant is that thing's path.
	Fault ImportFault
	Meant string
	// Fix is the text to put between Start and End so that Meant loads, or "".
	Fix string
	// Alone is set on a failing import that has its line or list item to itself.
	Alone bool
}

// ImportFault is a reason for which an import does not load the file that it means.
type ImportFault uint8

// The faults of an import.
const (
	ImportSound ImportFault = iota
	// ImportGlued has a character directly before its `@`.
	ImportGlued
	// ImportTrailing has punctuation that becomes part of the name.
	ImportTrailing
	// ImportSpelling is written in a way that Claude Code does not read: quotes, spaces, backslashes and the like.
	ImportSpelling
	ImportCase
	// ImportBase is relative to another folder than the importing file's.
	ImportBase
	// ImportInHTML stands in an HTML or XML block.
	ImportInHTML
	ImportExtension
	ImportFolder
	ImportGlob
	ImportTooDeep
)

// Wanted is the path of what the import is meant to load.
func (i Import) Wanted() string { return cmp.Or(i.Meant, i.Target) }

// Problem says why the import does not load what it means, or returns "".
func (i Import) Problem() string {
	switch i.Fault {
	case ImportGlued:
		return "an `@` starts an import only after white space"
	case ImportTrailing:
		return "the punctuation after it becomes part of the name"
	case ImportSpelling:
		return "Claude Code does not read a name that is written this way"
	case ImportCase:
		return "the file's name has other capitals or accents, which only some disks overlook"
	case ImportBase:
		return "an import is relative to the file that holds it"
	case ImportInHTML:
		return "imports are not read in an HTML or XML block"
	case ImportExtension:
		return "Claude Code skips `" + path.Ext(i.Meant) + "` files"
	case ImportFolder:
		return "a folder cannot be imported"
	case ImportGlob:
		return "a glob is not expanded"
	case ImportTooDeep:
		return "it is a fifth hop of imports, and Claude Code stops after four"
	}
	if i.Missing {
		return "there is no such file"
	}
	return ""
}

// Exposes reports whether Claude Code sends a file of credentials through this import, wherever that file exists.
func (i Import) Exposes() bool {
	return i.Fault == ImportSound && !i.Missing && secret.IsStore(i.Target) && importable(i.Target)
}
