package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/textfile"
)

// This file is the other side of the seam: any agent may answer the requests that headless Claude would get.

// Request is one question to an agent.
type Request struct {
	ID, Name string
	// Rubric is the system prompt, Schema the JSON Schema of the answer, and Text the request itself.
	Rubric, Schema, Text string
}

// Reply is an agent's answer to one request.
type Reply struct {
	Request string
	answer
}

// AgentModel stands in a run for the model, which is not known.
const AgentModel = "your agent"

// Units returns the paths of the files that one request covers: to choose one of them is to choose all.
func Units(docs []*load.Document) (paths [][]string) {
	for _, u := range units(docs) {
		var together []string
		for _, doc := range u {
			together = append(together, doc.Path)
		}
		paths = append(paths, together)
	}
	return paths
}

// requestID names the base too, so that an answer says which plan it belongs to.
func (a *Analysis) requestID(i int) string {
	const digits = 12
	if c := a.subject.Change; c != nil {
		return a.Reviews[i].Key[:digits] + "@" + c.base.Commit()[:digits]
	}
	return a.Reviews[i].Key[:digits]
}

// Base returns the commit that a reply's plan was made against, or "".
func (r *Reply) Base() string {
	_, base, _ := strings.Cut(r.Request, "@")
	return base
}

// Plan returns the requests that no saved run answers. The confirmation comes once there are no others.
func Plan(s *Subject) ([]Request, error) {
	a, open, err := start(s, true)
	if err != nil {
		return nil, err
	}
	// Which files are compared depends on the choice, which an answer does not know.
	open = slices.DeleteFunc(open, func(i int) bool { return len(s.Options.Only) > 0 && a.jobs[i].path() == "" })
	if len(open) == 0 {
		open = a.addConfirmation()
	}
	var requests []Request
	for _, i := range open {
		j := a.jobs[i]
		requests = append(requests, Request{a.requestID(i), j.name(), j.reviewer.rubric(), j.schema(), s.prompt(j, a.Reviews)})
	}
	return requests, nil
}

// ParseReplies reads one answer, or several after each other or in a list.
func ParseReplies(raw []byte) (replies []Reply, err error) {
	text := strings.TrimSpace(textfile.Source(raw))
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if strings.HasPrefix(text, "[") {
		if err = decoder.Decode(&replies); err == nil && decoder.More() {
			err = errors.New("something follows the list")
		}
	}
	for err == nil && decoder.InputOffset() < int64(len(text)) {
		replies = append(replies, Reply{})
		err = decoder.Decode(&replies[len(replies)-1])
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("its JSON is cut off")
	case err != nil:
		return nil, fmt.Errorf("it is not JSON of the form that the plan gives: %w", err)
	case len(replies) == 0:
		return nil, errors.New("it is empty")
	}
	for _, reply := range replies {
		if reply.Request == "" || strings.Trim(reply.Request, "0123456789abcdef@") != "" || reply.Base() != replies[0].Base() {
			return nil, errors.New("each answer needs the id of a request of the same plan under `request`")
		}
	}
	return replies, nil
}

// Answer verifies an agent's replies and saves them as a run, or else saves nothing. It returns what it rejected, and why.
func Answer(s *Subject, replies []Reply) (a *Analysis, rejections []string, err error) {
	if a, _, err = start(s, true); err != nil {
		return nil, nil, err
	}
	a.addConfirmation()
	v := &verifier{Subject: s, dir: s.Tree.Repo().Root}
	for _, reply := range replies {
		i, err := a.jobOf(&reply)
		if err != nil {
			return nil, nil, err
		}
		if a.jobs[i].reviewer != confirmer {
			// A second answer takes the place of the first, as far as that has no verdict yet.
			a.Reviews[i] = a.blank(a.jobs[i])
			a.Reviews[i].Findings = slices.DeleteFunc(a.Reviews[i].Findings, func(r Remark) bool { return r.Verdict == "" })
		}
		v.record(a.Reviews, i, a.jobs[i], outcome{answer: reply.answer})
	}
	return a, v.rejections, a.saveForAgent()
}

func (a *Analysis) jobOf(reply *Reply) (int, error) {
	for i, j := range a.jobs {
		if a.requestID(i) != reply.Request {
			continue
		}
		if !j.takes(&reply.answer) {
			return 0, fmt.Errorf("the answer to %s lacks its list of `findings`, or of `verdicts`", reply.Request)
		}
		for _, ruled := range reply.Verdicts {
			if !slices.ContainsFunc(j.candidates, func(c placed) bool { return c.id() == ruled.ID }) {
				return 0, fmt.Errorf("no case %q waits for a verdict; if its lines have changed, run `claudevet review plan` again", ruled.ID)
			}
			if !slices.Contains(verdicts, ruled.Verdict) {
				return 0, fmt.Errorf("%q is not one of the verdicts %s", ruled.Verdict, verdicts)
			}
		}
		return i, nil
	}
	return 0, fmt.Errorf("there is no request %s, so its files have changed since the plan; run `claudevet review plan` again", reply.Request)
}

// saveForAgent puts one run in the place of the agent's earlier ones, so that many answers do not push out runs that were paid for.
func (a *Analysis) saveForAgent() (err error) {
	store := a.subject.Store
	if store.project == "" {
		return errors.New("there is no folder in which to save the run")
	}
	a.Reviews = slices.DeleteFunc(a.Reviews, func(review Review) bool {
		return review.Error == unfinished && len(review.Findings) == 0 || review.Reviewer == confirmer
	})
	own, _ := store.Runs(false) // the caller reports what cannot be read
	earlier := slices.DeleteFunc(own, func(run *Run) bool { return !run.ByAgent })
	for _, run := range earlier {
		kept := slices.Clone(a.Reviews)
		for _, review := range run.Reviews {
			if !slices.ContainsFunc(kept, func(newer Review) bool { return newer.Path == review.Path && newer.Reviewer == review.Reviewer }) {
				a.Reviews = append(a.Reviews, review)
			}
		}
	}
	if a.save(); a.SaveError != nil {
		return fmt.Errorf("cannot save the run: %w", a.SaveError)
	}
	for _, run := range earlier {
		err = errors.Join(err, store.Delete(run))
	}
	return errors.Join(err, store.prune())
}
