package review

import (
	"fmt"
	"maps"
	"slices"
)

// reusable returns a saved review with a key, unless the evidence of one of its false statements has changed.
func (a *Analysis) reusable(key string) (Review, bool) {
	isOutdated := func(r Remark) bool {
		_, stands := a.subject.place(r)
		return r.isStatement() && !stands
	}
	for _, run := range a.saved {
		for _, review := range run.Reviews {
			if review.Key == key && review.Error == "" && (a.ByAgent || run.Model == a.Model) && !slices.ContainsFunc(review.Findings, isOutdated) {
				review.Findings, review.Reused, review.CostUSD = slices.Clone(review.Findings), true, 0
				return review, true
			}
		}
	}
	return Review{}, false
}

// standing returns the saved false statements whose lines and evidence are as they were, the newest for each passage.
func (s *Subject) standing(saved []*Run) []placed {
	var statements Review
	seen := map[string]bool{}
	for _, run := range saved {
		for _, review := range run.Reviews {
			for _, remark := range review.Findings {
				if key := fmt.Sprint(remark.id(), remark.Verdict, remark.ForChange); remark.isStatement() && !seen[key] {
					statements.Findings, seen[key] = append(statements.Findings, remark), true
				}
			}
		}
	}
	return s.placeAll([]Review{statements})
}

// Has reports whether a file was under review in the run.
func (r *Run) Has(file string) bool {
	return slices.ContainsFunc(r.Reviews, func(review Review) bool { return review.Files[file] != "" })
}

// Newest returns the newest review of each file that is still there, from runs that are newest first.
// Where that one failed, it carries the findings of the last that did not.
func (s *Subject) Newest(runs []*Run) []Review {
	var newest []Review
	place, settled, compared := map[string]int{}, map[string]bool{}, map[string]string{}
	for i, run := range runs {
		for _, review := range run.Reviews {
			review.Reused, review.CostUSD = review.Reused || i > 0, 0
			at, seen := place[review.Path]
			switch {
			case review.Reviewer == changeReviewer || review.Reviewer == confirmer:
				// It speaks of one change or run, which the next may not be about.
				if i == 0 {
					newest = append(newest, review)
				}
			case review.Path == "" && review.Error == "":
				// An older comparison still speaks for the files that no newer one was about.
				review.Findings = slices.DeleteFunc(slices.Clone(review.Findings), func(r Remark) bool {
					return r.involves(func(file string) bool { return compared[file] != "" })
				})
				maps.Copy(compared, review.Files)
				if !seen || len(review.Findings) > 0 {
					place[""], newest = len(newest), append(newest, review)
				}
			case review.Path != "" && s.document(review.Path) == nil:
			case !seen:
				place[review.Path], settled[review.Path] = len(newest), review.Error == ""
				newest = append(newest, review)
			case !settled[review.Path] && review.Error == "":
				review.Error, settled[review.Path] = newest[at].Error, true
				newest[at] = review
			}
		}
	}
	return newest
}

// Changed reports whether a file differs from the one that a review saw.
func (s *Subject) Changed(review *Review, file string) bool {
	doc := s.document(file)
	return doc == nil || digest(doc.Text.Source) != review.Files[file]
}

// Others returns the newest saved reviews of the files that a run left out.
func (s *Subject) Others(run *Run, saved []*Run) []Review {
	others := slices.DeleteFunc(s.Newest(saved), func(other Review) bool {
		return other.Path == "" || other.Error != "" || run.Has(other.Path)
	})
	for i := range others {
		others[i].Reused = true
	}
	return others
}

// Forget takes out of a run what it says of private files.
func (r *Run) Forget(private func(file string) bool) {
	r.Reviews = slices.DeleteFunc(r.Reviews, func(review Review) bool { return private(review.Path) })
	for i := range r.Reviews {
		review := &r.Reviews[i]
		before := len(review.Findings)
		review.Findings = slices.DeleteFunc(review.Findings, func(remark Remark) bool { return remark.involves(private) })
		if len(review.Findings) < before || slices.ContainsFunc(slices.Collect(maps.Keys(review.Files)), private) {
			review.Summary = ""
		}
	}
}
