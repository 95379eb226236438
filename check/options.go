package check

import (
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
)

// Options say what to check. The zero value checks the work tree of the current folder; what is unset comes from the configuration.
type Options struct {
	// Dir selects the instruction files that are reported and scored. References still use the whole repository.
	Dir string
	// Base is a revision whose merge base with the head is compared. Head is a commit to read instead of the work tree.
	Base, Head string
	// Since is a folder that Snapshot wrote. The work tree is compared with that state, instead of with Base.
	Since string
	// Config is the configuration file, instead of .claudevet.yml in Dir or the root.
	Config string
	// Policy is an organisation's file in the same format. The configuration and these options may tighten it, but not loosen it.
	Policy string
	// Files narrows what is reported and scored to these files and folders on disk.
	Files []string

	MinScore, MaxDrop *int
	FailOn            finding.Severity
	// Ratchet lets a change pass below MinScore unless it adds a high or med finding.
	Ratchet *bool

	// User adds the config directory, parent folders and auto memory.
	User bool
	// MemoryDir is a further folder of memory files.
	MemoryDir string
	// Runtime is "claude" (the default) or "codex", whose memory folder is then checked.
	Runtime string
	// StaleDays is the age at which memory is stale.
	StaleDays int
	// Now is the clock; the zero value is the present.
	Now time.Time
	// Overlay stands in for files on disk, by the path that findings give them; nil content removes one.
	Overlay map[string][]byte
	// Executable names files on disk that count as having their execute bit, as they will after a fix.
	Executable []string

	// Analysis has headless Claude review the files.
	Analysis *AnalysisOptions
	// Checkout makes the check find and fetch its own base, for a CI job's clone. It replaces Base.
	Checkout *Checkout

	// expectsHistory is set where every claim will be judged, which nearly always takes history.
	expectsHistory bool
	// survey is what the memory of all projects shows. Where each is checked, onlyMemory is set, and their sessions share the cache.
	onlyMemory bool
	survey     *memory.Survey
	cache      *load.Cache
}

// rerunOf returns the options that decide which findings a session has. A CI job's are given as a developer's clone needs them.
func rerunOf(s *session) Options {
	o := s.Options
	rerun := Options{Dir: o.Dir, Base: o.Base, Config: o.Config, Policy: o.Policy, Files: o.Files, User: o.User, MemoryDir: o.MemoryDir, Runtime: o.Runtime, StaleDays: o.StaleDays}
	switch {
	case o.Checkout != nil:
		if rerun.Dir = s.Repo.Prefix; o.Config != "" {
			rerun.Config = s.Head.Config.Path
		}
		// A policy that the workflow brought is not in the clone.
		if rerun.Policy = s.Head.Tree.Rel(realPath(o.Policy)); o.Policy == "" || !s.Head.Tree.Tracked(rerun.Policy) {
			rerun.Policy = ""
		}
		if o.Checkout.Branch != "" {
			rerun.Base = "origin/" + o.Checkout.Branch
		}
	case o.Head != "":
		// Without the same head, a revision has another merge base; a report then names the base's commit.
		rerun.Base, rerun.Head = "", s.Head.Tree.Commit()
	case s.Base == nil:
		rerun.Base = ""
	case o.Since != "":
		rerun.Base = s.Snapshot.Head
	}
	return rerun
}
