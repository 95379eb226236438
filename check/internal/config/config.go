// Package config reads .claudevet.yml.
package config

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/finding"
)

// FileName is the configuration's name in the checked folder or the root.
const FileName = ".claudevet.yml"

// FormatVersion is the newest format that this release reads. A file without `version` is version 1.
const FormatVersion = 1

// Off is the severity that silences a rule.
const Off finding.Severity = "off"

// Config is one configuration file. The zero value is the default.
type Config struct {
	// Path names the file in messages, and is "" when there is none.
	Path string
	// Raw is the file as read, and Dir the folder from which its globs count.
	Raw []byte
	Dir string
	Policy
	// Ignore holds the file's own dismissals, and Layered those of subfolders and of the organisation.
	Ignore, Layered []Ignore
	// Forbidden are the rules that only the organisation may dismiss.
	Forbidden []string
	// Includes are the globs under `include`, with their places.
	Includes []Include
	// Keys are the top-level keys that the file sets.
	Keys []string
}

// Include is one item under `include`.
type Include struct {
	In    string
	Line  int
	Globs Globs
}

// Gates are the conditions for passing.
type Gates struct {
	MinScore, MaxDrop *int
	FailOn            finding.Severity
	Ratchet           *bool
}

// Policy is what a pull request cannot change for itself.
type Policy struct {
	Gates
	Folders []FolderGates
	// Locked are the rules whose dismissals count only once they are merged.
	Locked           []string
	Include, Exclude Globs
	Rules            map[string]finding.Severity
	Overrides        []Override
	StaleDays        int
	TokenBudget      int

	Model        string
	Budget       float64
	Timeout      time.Duration
	GateAnalysis *bool

	// Sources names the file that each gate comes from, by its key. It is filled in once the layers are put together.
	Sources map[string]string
	// under is the organisation's policy or nil, and onlyLocked the files that are held to nothing but its locked rules.
	under      *Policy
	onlyLocked Globs
}

// Override sets severities for some files.
type Override struct {
	Files Globs
	Rules map[string]finding.Severity
	// locked is that of a subfolder's configuration.
	locked []string
}

// Ignore dismisses findings. An empty Ref or Quote stands for any.
type Ignore struct {
	// In is the file that holds the dismissal, and ByPolicy is set if that is the organisation's.
	In       string
	ByPolicy bool
	Line     int
	Rule     string
	File     Globs
	Ref      string
	Quote    string
	Reason   string
}

// Globs match repository paths. One that matches a folder covers what is in it.
type Globs []string

// Match reports whether any glob covers a path.
func (g Globs) Match(p string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		return glob == p || strings.HasPrefix(p, glob+"/") || doublestar.MatchUnvalidated(glob, p) || doublestar.MatchUnvalidated(glob+"/**", p)
	})
}

// Severity returns what the policy sets for a rule in a file, or "". It is never less than what the organisation sets.
func (p *Policy) Severity(rule, file string) finding.Severity {
	if !p.forbids(rule) && p.onlyLocked.Match(file) {
		return Off
	}
	severity := p.ownSeverity(rule, file)
	if p.under != nil {
		if least := p.under.ownSeverity(rule, file); severity == "" || least.Points() > severity.Points() {
			severity = least
		}
	}
	return severity
}

// ownSeverity lets the last override that applies win.
func (p *Policy) ownSeverity(rule, file string) finding.Severity {
	for _, override := range slices.Backward(p.Overrides) {
		if severity, set := override.Rules[rule]; set && override.Files.Match(file) {
			return severity
		}
	}
	return p.Rules[rule]
}

// Enables reports whether the policy gives a rule a severity anywhere.
func (p *Policy) Enables(rule string) bool {
	on := func(rules map[string]finding.Severity) bool { return rules[rule].Points() > 0 }
	return on(p.Rules) || slices.ContainsFunc(p.Overrides, func(o Override) bool { return on(o.Rules) }) ||
		p.under != nil && p.under.Enables(rule)
}

// Equal reports whether two policies say the same.
func (p *Policy) Equal(other *Policy) bool { return reflect.DeepEqual(p, other) }

// Covers reports whether the entry dismisses a finding. Quotes need only overlap, since Claude words a finding anew on each run.
func (i *Ignore) Covers(f *finding.Finding) bool {
	// Claude may call one false statement stale or invalid, and it is reported as stale either way.
	isOfRule := i.Rule == f.Rule || i.Rule == "claude-invalidate" && len(f.Evidence) > 0
	return isOfRule && (len(i.File) == 0 || i.File.Match(f.File)) &&
		(i.Ref == "" || spells(i.Ref, f.Ref) || spells(i.Ref, f.Subject)) &&
		(i.Quote == "" || overlap(i.Quote, f.Quote))
}

// unreadable is what a byte of Latin-1 becomes. It stands for any one character, so that a file saved that way goes on matching.
const unreadable = utf8.RuneError

func spells(written, text string) bool {
	if !strings.ContainsRune(written+text, unreadable) {
		return written == text
	}
	return slices.EqualFunc([]rune(written), []rune(text), func(a, b rune) bool { return a == b || a == unreadable || b == unreadable })
}

// overlap reports whether one quote holds the other, or ends with words that the other starts with.
func overlap(a, b string) bool {
	const leastShared = 3
	x, y := strings.Fields(a), strings.Fields(b)
	if len(y) == 0 {
		return false
	}
	for n := leastShared; n <= min(len(x), len(y)); n++ {
		if slices.Equal(x[len(x)-n:], y[:n]) || slices.Equal(y[len(y)-n:], x[:n]) {
			return true
		}
	}
	a, b = strings.Join(x, " "), strings.Join(y, " ")
	return strings.Contains(a, b) || strings.Contains(b, a)
}
