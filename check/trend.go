package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/trend"
)

// DefaultTrendPoints is how many commits a trend scores unless asked otherwise.
const DefaultTrendPoints = 10

// TrendPoint is the score of one commit.
type TrendPoint = trend.Point

// Trend scores at most so many commits, oldest first. They are spread evenly over the first parents of the head, from the
// one that brought instruction files. Today's configuration judges them all, so the line moves only when the repository does.
//
// Of the options it uses Dir, Head, Config, StaleDays, Now and the Checkout's access.
func Trend(ctx context.Context, options Options, points int) ([]TrendPoint, error) {
	return trend.Score(ctx, options.forSession(), points)
}
