package review

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

// choice says which files get a review of their own, and in which the lines that a change wrote or put at risk are reviewed.
type choice struct {
	reviews, asksAboutChange func(*load.Document) bool
	// scope is "" where the change decides.
	scope string
}

func (s *Subject) choose(all []unit, options *Options) (choice, error) {
	always := func(*load.Document) bool { return true }
	switch {
	case len(options.Only) > 0:
		docs := slices.Concat(all...)
		for _, pattern := range options.Only {
			if !slices.ContainsFunc(docs, func(doc *load.Document) bool { return s.matches(pattern, doc) }) && !slices.Contains(fileTypes, pattern) {
				return choice{}, fmt.Errorf("no instruction file matches %q; give a path, a glob or one of the types %s", pattern, strings.Join(fileTypes, ", "))
			}
		}
		matched := func(doc *load.Document) bool {
			return slices.ContainsFunc(options.Only, func(pattern string) bool { return s.matches(pattern, doc) })
		}
		return choice{matched, matched, "only `" + strings.Join(options.Only, "`, `") + "`"}, nil
	case s.Change == nil || options.All:
		return choice{func(doc *load.Document) bool { return doc.Type != load.Linked }, always, "all files"}, nil
	}
	return choice{func(*load.Document) bool { return false }, always, ""}, nil
}

// describe says in a few words what the jobs cover, or why there are none.
func (c choice) describe(jobs []*job) string {
	switch {
	case len(jobs) == 0 && c.scope == "":
		return "this change writes no instruction and puts no line at risk"
	case len(jobs) == 0:
		return "there is no instruction file to review (" + c.scope + ")"
	case c.scope != "":
		return c.scope
	}
	counts := map[mark]int{}
	for _, j := range jobs {
		for _, l := range j.lines {
			counts[l.mark]++
		}
	}
	var parts []string
	if counts[atRisk] > 0 {
		parts = append(parts, display.Count(counts[atRisk], "line")+" at risk")
	}
	if counts[written] > 0 {
		parts = append(parts, display.Count(counts[written], "new line"))
	}
	return strings.Join(parts, " and ")
}

// fileTypes are the words that choose files by their role.
var fileTypes = []string{
	string(load.ClaudeMD), string(load.LocalMD), string(load.AgentsMD), string(load.Imported), string(load.Rule),
	string(load.Skill), string(load.SkillFile), string(load.Command), string(load.Subagent),
	string(load.MemoryIndex), string(load.MemoryTopic), string(load.Included), string(load.OtherAgent), string(load.Linked), "memory", "user",
}

func (s *Subject) matches(pattern string, doc *load.Document) bool {
	switch {
	case pattern == "memory":
		return doc.IsMemory()
	case pattern == "user":
		return reviewerOf(doc) == userReviewer
	case slices.Contains(fileTypes, pattern):
		return pattern == string(doc.Type)
	}
	glob := path.Clean(filepath.ToSlash(expandHome(pattern)))
	globs := config.Globs{s.Tree.Rel(glob), tree.Join(s.Tree.Repo().Prefix, glob)}
	if tree.IsAbs(glob) {
		globs = globs[:1]
	}
	return globs.Match(doc.Path) || slices.ContainsFunc(doc.Aliases, globs.Match)
}

func expandHome(p string) string {
	if rest, ok := strings.CutPrefix(p, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return p
}
