package check

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Result is the outcome of a check. Its JSON form is the JSON report; lists are never null and their order is stable.
type Result struct {
	// Version is the version of the JSON format.
	Version int `json:"version"`
	// Score is nil when there are no instruction files.
	Score *int `json:"score"`
	// Penalty is the points lost before the score's floor.
	Penalty int  `json:"penalty"`
	Passed  bool `json:"passed"`
	// Gates are those that apply; with none, nothing can fail.
	Gates []Gate `json:"gates"`
	// Repository is "OWNER/NAME" where a CI job knows it.
	Repository string `json:"repository,omitempty"`
	// Dir is the folder whose files are reported, "" for the whole repository.
	Dir string `json:"dir"`
	// Head is the commit that was read or that a CI job checked out, and "" for any other work tree.
	Head string `json:"head,omitempty"`
	// Base is nil without one.
	Base *Base `json:"base"`
	// History says how much of git's history served as evidence.
	History History `json:"history"`
	// LaunchTokens estimates what Claude Code loads at launch.
	LaunchTokens int    `json:"launch_tokens"`
	Files        []File `json:"files"`
	// Claims counts what the files assert about the repository; Why lists them.
	Claims ClaimCounts `json:"claims"`
	// Findings are ordered by file and line, and include Claude's.
	Findings []finding.Finding `json:"findings"`
	// Fixed are the base's findings that are gone, at their places in the base.
	Fixed     []finding.Finding   `json:"fixed"`
	Dismissed []finding.Dismissed `json:"dismissed"`
	Skipped   []finding.Skipped   `json:"skipped"`
	// AtRisk are up to 20 lines that the change may have made untrue, best first. They are no findings, and there are none without a base.
	AtRisk []finding.LineAtRisk `json:"at_risk"`
	// Notes are remarks that cost nothing, such as an unused dismissal.
	Notes []finding.Note `json:"notes"`
	// Analysis is nil unless Claude's review was asked for.
	Analysis *Analysis `json:"analysis,omitempty"`
	// Trend holds the scores of past commits, oldest first, when asked for.
	Trend []TrendPoint `json:"trend,omitempty"`

	// Loaded are the paths of all files whose text Claude Code sends, also of those that are not checked or reported.
	Loaded []string `json:"-"`
	// ReviewUnits are the paths of the files that Claude reviews together: a file, and then its imports or supporting files.
	ReviewUnits [][]string `json:"-"`
	// Root is the repository's place on disk.
	Root string `json:"-"`
	// Origin, once set from the function of that name, keeps the health view's dismissals from another repository at that place.
	Origin string `json:"-"`
	// Rerun has the options, such as Dir, Base and User, with which the command line sees the same findings.
	Rerun Options `json:"-"`
}

// Base describes the commit that a change is compared with.
type Base struct {
	Commit       string `json:"commit"`
	Score        *int   `json:"score"`
	Penalty      int    `json:"penalty"`
	LaunchTokens int    `json:"launch_tokens"`
}

// History says how much of git's history a check could use.
type History string

// The amounts of history.
const (
	HistoryFull    History = "full"
	HistoryShallow History = "shallow"
	HistoryNone    History = "none"
)

// File is one instruction file.
type File struct {
	Path string `json:"path"`
	Type string `json:"type"`
	// Agent names the reader of a file that is not Claude Code's.
	Agent string `json:"agent,omitempty"`
	// Loads is "launch", "on-demand" or "never"; Why gives the trigger or the reason.
	Loads string `json:"loads"`
	Why   string `json:"why,omitempty"`
	Lines int    `json:"lines"`
	// Tokens is an estimate, and LaunchTokens the part that loads at launch: of a skill, only its description.
	Tokens       int `json:"tokens"`
	LaunchTokens int `json:"launch_tokens"`
	// Folder is the folder that the file instructs, "" for the root.
	Folder string `json:"folder"`
	// ImportChain lists the files whose imports lead here, outermost first.
	ImportChain []string `json:"import_chain,omitempty"`
	// CutLine is the first line of a memory index that Claude does not get.
	CutLine int `json:"cut_line,omitempty"`

	// Raw is the file as read. It may hold credentials: show Text instead.
	Raw []byte `json:"-"`
	// Private is set on a file that git ignores, unless the user asked for their own files. No page shows its text, since people share pages.
	Private bool `json:"-"`
}

// Text returns the file as decoded, with credentials masked.
func (f *File) Text() string { return textfile.Valid(secret.MaskFile(f.Path, textfile.Source(f.Raw))) }

// Sources returns each instruction file as read, by path: what the findings' edits apply to. They may hold credentials.
func (r *Result) Sources() map[string][]byte {
	sources := make(map[string][]byte, len(r.Files))
	for _, file := range r.Files {
		sources[file.Path] = file.Raw
	}
	return sources
}
