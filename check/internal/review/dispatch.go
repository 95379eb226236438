package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

const (
	// width is how many reviewers run at once.
	width = 4
	// leastShare is the smallest allowance, in US dollars, for which a reviewer starts beside others. One that reaches its allowance
	// is paid for and gives no answer, so the last of the budget goes to one reviewer at a time.
	leastShare = 0.5
	// lateShare of the budget is kept for the comparison, and again for the confirmation. They run last, and else never would on many files.
	lateShare = 0.2
)

// Progress is the state of a running analysis.
type Progress struct {
	Done, Total int
	// Running names the reviews that are under way.
	Running []string
	CostUSD float64
}

// dispatcher runs jobs side by side. The allowances of those under way never add up to more than is left of the budget.
type dispatcher struct {
	budget, spent float64
	// reserved is the part of the budget that no job gets until release.
	reserved float64
	// cheapest is the least that a finished review has cost.
	cheapest float64
	// halt is why no more jobs start.
	halt string
	// start prepares a job and returns its work, which alone runs concurrently.
	start    func(job int, allowance float64) func() outcome
	finish   func(job int, result outcome)
	progress func(running []int)
}

// run calls finish exactly once for each job, also for those that never start.
func (d *dispatcher) run(ctx context.Context, queue []int) {
	type ended struct {
		job int
		outcome
	}
	results, allowances := make(chan ended), map[int]float64{}
	for len(queue) > 0 || len(allowances) > 0 {
		if len(queue) > 0 {
			job := queue[0]
			if reason := d.stopped(ctx); reason != "" {
				queue = queue[1:]
				d.finish(job, outcome{failure: reason})
				continue
			}
			if allowance := d.allowance(allowances, len(queue)); allowance > 0 {
				queue, allowances[job] = queue[1:], allowance
				work := d.start(job, allowance)
				go func() { results <- ended{job, work()} }()
				d.progress(slices.Sorted(maps.Keys(allowances)))
				continue
			}
		}
		result := <-results
		d.account(&result.outcome, allowances[result.job])
		delete(allowances, result.job)
		d.finish(result.job, result.outcome)
		d.progress(slices.Sorted(maps.Keys(allowances)))
	}
}

func (d *dispatcher) left() float64 { return d.budget - d.reserved - d.spent }

// release frees a whole share of the reserve, even if earlier jobs passed their allowances by a last reply.
func (d *dispatcher) release() {
	d.spent = min(d.spent, d.budget-d.reserved)
	d.reserved, d.cheapest = max(d.reserved-d.budget*lateShare, 0), 0
}

func (d *dispatcher) stopped(ctx context.Context) string {
	switch left := d.left(); {
	case ctx.Err() != nil:
		return stopReason(ctx)
	case d.halt == "" && (left <= 0 || left < d.cheapest):
		return d.outOfBudget()
	}
	return d.halt
}

func (d *dispatcher) outOfBudget() string {
	return "the budget of " + dollars(d.budget) + " is used up"
}

// allowance returns what the next job may spend, or 0 if it has to wait.
func (d *dispatcher) allowance(running map[int]float64, waiting int) float64 {
	free := d.left()
	for _, allowance := range running {
		free -= allowance
	}
	shares := min(float64(width-len(running)), float64(waiting), math.Floor(free/leastShare+1e-9))
	switch {
	case shares >= 1:
		return free / shares
	case len(running) == 0:
		return free
	}
	return 0
}

func (d *dispatcher) account(result *outcome, allowance float64) {
	d.spent += result.costUSD
	switch {
	case result.failure == "":
		d.cheapest = min(cmp.Or(d.cheapest, result.costUSD), result.costUSD)
	case result.hopeless:
		d.halt = result.failure
	case result.overspent && d.left() <= 0:
		result.failure = d.outOfBudget()
	case result.overspent:
		result.failure = fmt.Sprintf("the review cost more than its share (%s) of the budget; run again, or raise the budget", dollars(allowance))
	}
}

func dollars(amount float64) string {
	if amount < 0.01 {
		return strconv.FormatFloat(amount, 'f', -1, 32) + " USD"
	}
	return fmt.Sprintf("%.2f USD", amount)
}
