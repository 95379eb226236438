package claim

import "fmt"

// Verdict is what became of a claim. Its values appear in reports.
type Verdict string

// The verdicts.
const (
	True      Verdict = "true"
	False     Verdict = "false"
	Unchecked Verdict = "unchecked"
)

// Outcome is a claim's verdict, and what decided it.
type Outcome struct {
	Page *Page
	*Spot
	Kind    string
	Verdict Verdict
	// Report and Proof are set on a false claim. Proof is the grade of the evidence that stands, and of several the one that any clone has.
	Report *Report
	Proof  Evidence
	// Guard names the guard that overruled the strongest evidence, if one did.
	Guard string
	// Sought says what was looked for, and where.
	Sought func() string

	// The reason is put into words only when it is asked for. The fault is the one that is reported, or else overruled.
	at, reason string
	fault      *Fault
}

// IsListed reports whether the outcome is shown and counted.
func (o *Outcome) IsListed() bool { return !o.Tentative || o.Verdict != Unchecked || o.Guard != "" }

// IsProven reports whether the claim is false on evidence that may block a merge.
func (o *Outcome) IsProven() bool { return o.Proof > Plausible }

// Reason gives the evidence or the guard that decided.
func (o *Outcome) Reason() string {
	switch {
	case o.IsProven():
		return o.Report.Message
	case o.Verdict == False && o.fault.isLineNewer:
		return o.Report.Message + " (low: the line is not known to be older than that)"
	case o.Verdict == False:
		return o.Report.Message + " (low: that is no proof)"
	case o.Verdict == True && o.reason == "":
		return fmt.Sprintf("found: `%s`", o.at)
	case o.Verdict == Unchecked && o.Guard != "":
		return fmt.Sprintf("%s, but %s (guard: %s)", o.fault.Report().Message, o.reason, o.Guard)
	}
	return o.reason
}
