package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/memoryreport"
)

// The types that describe memory.
type (
	// MemoryReview is the state of a project's memory. Its JSON form is the report of `memory review`; lists are never null.
	MemoryReview = memoryreport.Review
	// MemoryFolder is the size of one memory.
	MemoryFolder = memoryreport.Folder
	// MemoryIndex is the size of an index, with what is cut, as Claude Code measures it.
	MemoryIndex = memoryreport.Index
	// MemoryCategory is one rule's findings in memory.
	MemoryCategory = memoryreport.Category
	// MemoryLine is a line of a memory file, with credentials masked.
	MemoryLine = memoryreport.Line
	// MemoryMatch is a line of memory that holds a text.
	MemoryMatch = memoryreport.Match
	// StoredMemory is one project's memory on this machine.
	StoredMemory = memoryreport.StoredMemory
	// StoredFile is a memory file: its path from the memory folder, and its content with credentials masked.
	StoredFile = memoryreport.StoredFile
	// RankedMemory is a StoredMemory with its size and score.
	RankedMemory = memoryreport.Ranked
)

// ReviewMemory checks a project as Run does, and reports on its memory. With MemoryDir or Codex's runtime, it reports on that memory alone.
func ReviewMemory(ctx context.Context, options Options) (*MemoryReview, error) {
	return memoryreport.Check(ctx, options.forSession(), options.Analysis)
}

// StoredMemories reads the memory of every project under the config directory, ordered by name; or else MemoryDir, or Codex's memory.
func StoredMemories(ctx context.Context, options Options) ([]StoredMemory, error) {
	return memoryreport.ReadStored(ctx, options.forSession())
}

// ListMemories scores each of StoredMemories against its project, and ranks them by files and then size.
func ListMemories(ctx context.Context, options Options) ([]RankedMemory, error) {
	return memoryreport.Rank(ctx, options.forSession())
}

// SearchMemories returns the lines that hold a text, in any case.
func SearchMemories(stored []StoredMemory, text string) []MemoryMatch {
	return memoryreport.Search(stored, text)
}
