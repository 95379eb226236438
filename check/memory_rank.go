package check

import (
	"cmp"
	"context"
	"slices"
)

// RankedMemory is a StoredMemory with its size and score.
type RankedMemory struct {
	StoredMemory
	FileCount int `json:"files"`
	Bytes     int `json:"bytes"`
	// Index is nil where the folder has none.
	Index *MemoryIndex `json:"index"`
	// Score is nil if the memory could not be checked, and Error then says why.
	Score    *int   `json:"score"`
	Findings int    `json:"findings"`
	Error    string `json:"error,omitempty"`
}

// ListMemories scores each of StoredMemories against its project, and ranks them by files and then size.
func ListMemories(ctx context.Context, options Options) ([]RankedMemory, error) {
	survey, err := readSurvey(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := survey.judge(ctx, survey.Projects); err != nil {
		return nil, err
	}
	ranked := []RankedMemory{}
	for _, p := range survey.Projects {
		ranked = append(ranked, RankedMemory{p.StoredMemory, p.FileCount, p.Bytes, p.Index, p.Score, len(p.Findings), p.Error})
	}
	slices.SortStableFunc(ranked, func(a, b RankedMemory) int { return cmp.Or(b.FileCount-a.FileCount, b.Bytes-a.Bytes) })
	return ranked, nil
}
