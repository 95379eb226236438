package fix

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/secret"
)

// flow says that what a fix writes to one file comes from another, or rests on it.
type flow struct {
	from, to string
	// makesFile is set where the fix moves the text to a new file.
	makesFile bool
}

// exposure says how a trial would change what git ignores, or bring something private into git or to the model. It is "" if it would not.
func (p *Plan) exposure(ctx context.Context, t *trial) string {
	for changed := range t.own.changes {
		if path.Base(changed) == ".gitignore" {
			return "it would change what git ignores"
		}
	}
	flows, arrivals := flowsOf(slices.Concat(t.fixes...)), p.arrivals(t)
	places := map[string]string{}
	for _, file := range arrivals {
		places[file] = archive.Place(p.Before.Root, file)
	}
	for _, f := range flows {
		places[f.from], places[f.to] = archive.Place(p.Before.Root, f.from), archive.Place(p.Before.Root, f.to)
	}
	standings, err := check.Standings(ctx, slices.Collect(maps.Values(places)))
	if err != nil {
		return "git cannot tell which of its files are private: " + err.Error()
	}
	for _, f := range flows {
		if objection := f.objection(standings[places[f.from]], standings[places[f.to]]); objection != "" {
			return objection
		}
	}
	for _, file := range arrivals {
		if objection := p.objectionToLoading(t, file, standings[places[file]]); objection != "" {
			return objection
		}
	}
	return ""
}

func flowsOf(findings []finding.Finding) []flow {
	var flows []flow
	for _, f := range findings {
		sources := []string{f.File}
		for _, place := range f.Related {
			sources = append(sources, place.File)
		}
		for _, fact := range f.Evidence {
			if fact.Quote != "" {
				sources = append(sources, fact.File)
			}
		}
		for _, e := range f.Edits {
			switch e.Op {
			case finding.MakeExecutable:
			case finding.Move:
				flows = append(flows, flow{e.File, e.To, true})
			default:
				for _, source := range sources {
					flows = append(flows, flow{source, e.File, e.Op == finding.Create && source == f.File})
				}
			}
		}
	}
	return slices.DeleteFunc(flows, func(f flow) bool { return f.from == f.to })
}

func (f flow) objection(from, to check.Standing) string {
	switch {
	case f.makesFile && to == check.Ignored && from != check.Ignored:
		return fmt.Sprintf("git would ignore `%s`, but does not ignore `%s`", f.to, f.from)
	case from >= to || to == check.Ignored:
		return ""
	case from == check.Ignored:
		return fmt.Sprintf("git ignores `%s`, but not `%s`", f.from, f.to)
	}
	return fmt.Sprintf("it would change `%s` by what `%s` holds, which git does not track", f.to, f.from)
}

// arrivals returns the files that load only with a trial's fixes.
func (p *Plan) arrivals(t *trial) []string {
	loaded, newPlace := map[string]bool{}, t.own.places()
	for _, file := range p.After.Loaded {
		loaded[newPlace(file)] = true
	}
	return slices.DeleteFunc(slices.Clone(t.result.Loaded), func(file string) bool { return loaded[file] })
}

// objectionToLoading lets an ignored file load only where the user singled out a fix that writes it, as for a private skill.
func (p *Plan) objectionToLoading(t *trial, file string, standing check.Standing) string {
	_, isWritten := t.own.changes[file]
	isSingledOut := t.asked || len(p.planner.Named) > 0
	switch {
	case secret.IsFile(file):
		return fmt.Sprintf("it would send `%s`, a file of credentials, to the model", file)
	case standing == check.Ignored && !isWritten:
		return fmt.Sprintf("it would send `%s`, which git ignores, to the model", file)
	case standing == check.Ignored && !isSingledOut:
		return fmt.Sprintf("it would send `%s`, which git ignores, to the model; if you want that, pass `--finding %s`", file, t.fixes[0][0].Fingerprint)
	case slices.ContainsFunc(slices.Concat(t.fixes...), isClaudes):
		return fmt.Sprintf("it would make `%s` load, which is more than a correction", file)
	}
	return ""
}
