package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// readSettings merges the user's settings with those of the launch folder.
func (p *Project) readSettings() error {
	files := []string{tree.Join(p.options.Dir, ".claude/settings.json"), tree.Join(p.options.Dir, ".claude/settings.local.json")}
	if p.options.ConfigDir != "" {
		files = slices.Insert(files, 0, path.Join(filepath.ToSlash(p.options.ConfigDir), "settings.json"))
	}
	p.settings.SkillOverrides = map[string]string{}
	for _, file := range files {
		// A laptop and CI must agree, so personal settings count only along with the user's other files.
		view := p.Tree
		if p.options.ConfigDir != "" || p.options.Everything {
			view = p.disk
		}
		if _, kind := view.Resolve(file); kind != tree.File {
			continue
		}
		raw, err := view.Read(file)
		if err != nil && !errors.Is(err, tree.ErrTooLarge) {
			return fmt.Errorf("cannot read %s: %w", file, err)
		}
		if read := setup.Parse(setup.Settings, textfile.Source(raw)); !read.Void {
			// Only the user may turn on both files.
			read.BothFiles = read.BothFiles && tree.IsAbs(file)
			p.settings, p.settingsFiles = merged(p.settings, read.Options), append(p.settingsFiles, file)
		}
	}
	return nil
}

func merged(earlier, later setup.Options) setup.Options {
	maps.Copy(earlier.SkillOverrides, later.SkillOverrides)
	return setup.Options{
		Excludes:            append(earlier.Excludes, later.Excludes...),
		DisabledServers:     append(earlier.DisabledServers, later.DisabledServers...),
		SkillOverrides:      earlier.SkillOverrides,
		BothFiles:           earlier.BothFiles || later.BothFiles,
		StaysInProject:      earlier.StaysInProject || later.StaysInProject,
		AutoMemoryEnabled:   cmp.Or(later.AutoMemoryEnabled, earlier.AutoMemoryEnabled),
		AutoMemoryDirectory: cmp.Or(later.AutoMemoryDirectory, earlier.AutoMemoryDirectory),
		DisableAllHooks:     cmp.Or(later.DisableAllHooks, earlier.DisableAllHooks),
		ListingCharacters:   cmp.Or(later.ListingCharacters, earlier.ListingCharacters),
		ListingFraction:     cmp.Or(later.ListingFraction, earlier.ListingFraction),
		MaxDescription:      cmp.Or(later.MaxDescription, earlier.MaxDescription),
	}
}

// HooksStayIn reports whether a file's hooks run at the top of the project, wherever Claude goes. A subagent's worktree counts as that.
func (p *Project) HooksStayIn(doc *Document) bool {
	return p.settings.StaysInProject || doc.Setup().StaysInProject || doc.Type == Subagent && doc.Front.Get("isolation").Value == "worktree"
}

func (p *Project) excludes(file string) bool {
	return slices.ContainsFunc(p.settings.Excludes, func(pattern setup.Literal) bool { return p.Covers(pattern.Value, file) })
}

// Covers reports whether a pattern of claudeMdExcludes, which is held against absolute paths, matches a file.
func (p *Project) Covers(pattern, file string) bool {
	if before, rest, ok := strings.Cut(pattern, "@("); ok {
		choices, after, _ := strings.Cut(rest, ")")
		pattern = before + "{" + strings.ReplaceAll(choices, "|", ",") + "}" + after
	}
	return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(p.Tree.Abs(file)))
}
