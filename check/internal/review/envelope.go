package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// outcome is what one run of Claude Code came to: an answer or a failure, and a cost either way.
type outcome struct {
	answer  answer
	failure string
	// hopeless is set on a failure that every other review would meet too.
	hopeless bool
	// overspent is set when the run was stopped at its allowance.
	overspent bool
	costUSD   float64
}

const mismatch = "Claude's structured output does not match the schema"

// envelope is what `claude -p --output-format json` prints.
type envelope struct {
	Type, Subtype, Result string
	Errors                []string
	IsError               bool            `json:"is_error"`
	Status                int             `json:"api_error_status"`
	CostUSD               float64         `json:"total_cost_usd"`
	Output                json.RawMessage `json:"structured_output"`
}

// readEnvelope trusts neither the exit status nor the subtype: both say success for runs that gave no answer.
func readEnvelope(stdout, stderr []byte, exit error) outcome {
	var e envelope
	if err := json.Unmarshal(stdout, &e); err != nil || e.Type != "result" {
		if policy := refusingPolicy(string(stderr)); policy != "" {
			return outcome{hopeless: true, failure: "your organisation's " + policy + "; review where it does not apply, such as in CI, or ask your administrator"}
		}
		failure := "Claude Code gave no result"
		if exit != nil {
			failure += " (" + exit.Error() + ")"
		}
		return outcome{failure: strings.TrimSuffix(failure+": "+cmp.Or(firstLine(stderr), firstLine(stdout)), ": ")}
	}
	o := outcome{costUSD: max(e.CostUSD, 0)}
	switch {
	case e.IsError:
		o.failure, o.hopeless = e.cause()
		o.overspent = e.Subtype == "error_max_budget_usd"
	case len(e.Output) == 0 || string(e.Output) == "null":
		o.failure = "Claude ended without structured output"
	case json.Unmarshal(e.Output, &o.answer) != nil:
		o.answer, o.failure = answer{}, mismatch
	}
	return o
}

// refusingPolicy returns which managed policy made Claude Code refuse the review's flags, and why, or "".
func refusingPolicy(complaint string) string {
	switch {
	case strings.Contains(complaint, "enterprise MCP config"):
		return "managed-mcp.json does not let Claude Code start without MCP servers, which a safe review needs"
	case strings.Contains(complaint, "disableSideloadFlags"):
		return "setting `disableSideloadFlags` does not let Claude Code take claudevet's reviewers"
	}
	return ""
}

func (e *envelope) cause() (cause string, hopeless bool) {
	cause = cmp.Or(strings.Join(e.Errors, "; "), e.Result, e.Subtype, "Claude Code reported an error")
	switch {
	case e.Subtype == "error_during_execution":
		return "Claude Code stopped before it had finished: " + cause, false
	case strings.HasPrefix(cause, "Not logged in"):
		return "Claude Code is not logged in; run `claude` and log in, or set ANTHROPIC_API_KEY", true
	case e.Status != 0 && !strings.Contains(cause, fmt.Sprint(e.Status)):
		cause += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	refused := e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden || e.Status == http.StatusNotFound
	return cause, refused || strings.Contains(cause, "Credit balance") || strings.Contains(cause, "ECONNREFUSED")
}

func firstLine(output []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimSpace(output), []byte("\n"))
	return string(line)
}
