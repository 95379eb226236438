package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

const planOpening = `Answer each request by its rubric, working in the repository's root. An answer is one JSON object in the rubric's form, with the
request's id added under "request". Put one or more answers into a file outside the repository, and run "claudevet review answer FILE".
When all are answered, plan again: a last request then asks for verdicts.
`

// ReviewPlan writes the requests for an agent. A rubric that several share stands once, before the first.
func ReviewPlan(w io.Writer, requests []check.ReviewRequest) error {
	s := newScreen(w)
	if len(requests) == 0 {
		s.line("No request waits for an answer. `claudevet runs show` lists what was found.")
		return s.Flush()
	}
	fmt.Fprintf(s, "%s to answer.\n\n%s", display.Count(len(requests), "request"), planOpening)
	var rubrics []string
	for _, request := range requests {
		rubric := request.Rubric + "\nThe form of the answer, as a JSON Schema:\n\n" + request.Schema + "\n"
		if !slices.Contains(rubrics, rubric) {
			rubrics = append(rubrics, rubric)
			fmt.Fprintf(s, "\n==== Rubric %d\n\n%s", len(rubrics), rubric)
		}
		fmt.Fprintf(s, "\n==== Request %s, by rubric %d: %s\n\n", request.ID, slices.Index(rubrics, rubric)+1, display.Line(request.Name))
		fmt.Fprint(s, display.Visible(request.Text))
	}
	return s.Flush()
}

// ReviewAnswer says what became of an agent's answers.
func ReviewAnswer(w io.Writer, answered *check.AnsweredReview) error {
	s := newScreen(w)
	statements := where(answered.Findings, func(f finding.Finding) bool { return len(f.Evidence) > 0 })
	s.briefly("False statements so far", statements)
	for _, rejection := range answered.Rejections {
		s.line(s.Paint(display.Yellow, "rejected: "), s.Message(rejection))
	}
	confirmed := where(statements, func(f finding.Finding) bool { return f.Confirmed })
	s.line(s.Message(fmt.Sprintf("Saved as run %s: %s with evidence, %d confirmed, and %s. `claudevet review plan` says what is left.", answered.RunID,
		display.Count(len(statements), "finding"), len(confirmed), display.Count(len(answered.Findings)-len(statements), "remark"))))
	return s.Flush()
}
