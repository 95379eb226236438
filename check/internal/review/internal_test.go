package review

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func FuzzEnvelope(f *testing.F) {
	names, _ := filepath.Glob("testdata/envelopes/*.json")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if o := readEnvelope(data, nil, nil); o.failure != "" && o.answer.Findings != nil || o.costUSD < 0 {
			t.Errorf("got %+v, want either an answer or a failure", o)
		}
	})
}

func FuzzSavedRun(f *testing.F) {
	data, _ := os.ReadFile("testdata/format-1/run-k3v7q2xa.json")
	f.Add(data)
	f.Add([]byte(`{"version": 1, "reviews": [{"findings": [{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := decodeRun(data)
		if err != nil {
			return
		}
		if status, cause := run.Status(); run.Version != formatVersion || (status == "complete") != (cause == "") {
			t.Errorf("format %d is %s (%s): %s", run.Version, status, cause, run.Summary())
		}
	})
}

func FuzzQuote(f *testing.F) {
	f.Add("Don’t  push\n to main. 日本語", 2, 19)
	f.Add("a a a", 1, 4)
	f.Fuzz(func(t *testing.T, source string, start, end int) {
		if start < 0 || end < start || end > len(source) || !utf8.ValidString(source) || !utf8.ValidString(source[start:end]) {
			return
		}
		quote, found := source[start:end], false
		for from, to := range newQuotable(source).find(quote) {
			if found = true; newQuotable(source[from:to]).plain != strings.TrimSpace(newQuotable(quote).plain) {
				t.Errorf("looking for %q found %q", quote, source[from:to])
			}
		}
		if !found && strings.ContainsAny(quote, "abcdefghijklmnopqrstuvwxyz") {
			t.Errorf("%q was not found in %q", quote, source)
		}
	})
}

// With reviewers that stop exactly at their allowance, no mix of prices takes the total past the budget.
func TestDispatcherKeepsTheBudget(t *testing.T) {
	ctx := t.Context()
	testrepo.Property(t, 100, func(t *rapid.T) {
		prices := rapid.SliceOfN(rapid.Float64Range(0, 1.5), 0, 30).Draw(t, "prices")
		finished := make([]int, len(prices))
		d := &dispatcher{
			budget: rapid.Float64Range(0.001, 10).Draw(t, "budget"),
			start: func(job int, allowance float64) func() outcome {
				return func() outcome {
					if prices[job] > allowance {
						return outcome{failure: "over", overspent: true, costUSD: allowance}
					}
					return outcome{costUSD: prices[job]}
				}
			},
			finish: func(job int, _ outcome) { finished[job]++ },
			progress: func(running []int) {
				if len(running) > width {
					t.Errorf("%d run at once", len(running))
				}
			},
		}
		queue := make([]int, len(prices))
		for i := range queue {
			queue[i] = i
		}
		d.run(ctx, queue)
		for job, times := range finished {
			if times != 1 {
				t.Errorf("job %d finished %d times", job, times)
			}
		}
		if d.spent > d.budget+1e-9 || math.IsNaN(d.spent) {
			t.Errorf("spent %v of %v", d.spent, d.budget)
		}
	})
}
