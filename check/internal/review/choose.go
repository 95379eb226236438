package review

import (
	"cmp"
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

// checkOnly rejects a pattern that is no type and matches none of some files.
func (s *Subject) checkOnly(docs []*load.Document) error {
	for _, pattern := range s.Options.Only {
		if !slices.ContainsFunc(docs, func(doc *load.Document) bool { return s.matches(pattern, doc) }) && !slices.Contains(fileTypes, pattern) {
			return fmt.Errorf("no instruction file matches %q; give a path, a glob or one of the types %s", pattern, strings.Join(fileTypes, ", "))
		}
	}
	return nil
}

// isChosen reports whether the options let a file be reviewed at all.
func (s *Subject) isChosen(doc *load.Document) bool {
	return len(s.Options.Only) == 0 || slices.ContainsFunc(s.Options.Only, func(pattern string) bool { return s.matches(pattern, doc) })
}

// isReadWhole reports whether a file gets a review of its own.
func (s *Subject) isReadWhole(doc *load.Document) bool {
	if len(s.Options.Only) > 0 {
		return s.isChosen(doc)
	}
	return (s.Change == nil || s.Options.All) && doc.Type != load.Linked
}

// scope says in a few words what the jobs cover, or why there are none.
func (s *Subject) scope(jobs []*job) string {
	files := "all files"
	if len(s.Options.Only) > 0 {
		files = "only `" + strings.Join(s.Options.Only, "`, `") + "`"
	} else if s.Change != nil && !s.Options.All {
		return cmp.Or(countLines(jobs), "this change writes no instruction and puts no line at risk")
	}
	if len(jobs) == 0 {
		return "there is no instruction file to review (" + files + ")"
	}
	return files
}

func countLines(jobs []*job) string {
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
