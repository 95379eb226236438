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

// Ranked returns a project's row in a table. The occurrences of one fault count once.
func (p *SurveyedMemory) Ranked() RankedMemory {
	faults := map[string]bool{}
	for _, f := range p.Findings {
		faults[f.Fingerprint] = true
	}
	return RankedMemory{p.StoredMemory, p.FileCount, p.Bytes, p.Index, p.Score, len(faults), p.Error}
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
		ranked = append(ranked, p.Ranked())
	}
	slices.SortStableFunc(ranked, func(a, b RankedMemory) int { return cmp.Or(b.FileCount-a.FileCount, b.Bytes-a.Bytes) })
	return ranked, nil
}
