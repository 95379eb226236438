package memoryreport

import (
	"cmp"
	"context"
	"slices"

	"github.com/claudevet/claudevet/check/internal/session"
)

// Ranked is a StoredMemory with its size and score.
type Ranked struct {
	StoredMemory
	FileCount int `json:"files"`
	Bytes     int `json:"bytes"`
	// Index is nil where the folder has none.
	Index *Index `json:"index"`
	// Score is nil if the memory could not be checked, and Error then says why.
	Score    *int   `json:"score"`
	Findings int    `json:"findings"`
	Error    string `json:"error,omitempty"`
}

// Rank scores each of ReadStored against its project, and ranks them by files and then size.
func Rank(ctx context.Context, options session.Options) ([]Ranked, error) {
	survey, err := readSurvey(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := survey.judge(ctx, survey.Projects); err != nil {
		return nil, err
	}
	ranked := []Ranked{}
	for _, p := range survey.Projects {
		ranked = append(ranked, Ranked{p.StoredMemory, p.FileCount, p.Bytes, p.Index, p.Score, len(p.Findings), p.Error})
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Or(b.FileCount-a.FileCount, b.Bytes-a.Bytes) })
	return ranked, nil
}
