// Package rules holds the checks. A rule gets parsed documents and a tree, and never touches the disk, git, the clock or the network.
package rules

import (
	"cmp"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/lazy"
)

// Rule is one check.
type Rule struct {
	ID       string
	Kind     finding.Kind
	Severity finding.Severity
	// Timed is set where time alone can bring a finding, which is then never a change's fault.
	Timed bool
	// Summary is one sentence. Explanation says, in Markdown, what really happens, what stays quiet and how to fix it.
	Summary, Explanation string
	// Example is a txtar archive on which the rule reports. A test runs it, and the rule reference shows it.
	// Files under base/ are committed first as the base, and those under ~/ go to a home that is checked too.
	Example string
	// A rule has a Check, or else the kinds of claim whose false ones it reports.
	Check  func(*Pass)
	Claims []claim.Judge
}

// Input is what the rules judge.
type Input struct {
	*load.Project
	// Base is the project before the change. It is nil without one, and when the base itself is judged.
	Base *load.Project
	// Now is the same on both sides of a comparison.
	Now time.Time
	// MemoryChanged returns when each memory file last changed, where that is known. It is slow, so only memory's rules wait for it.
	MemoryChanged func() map[string]time.Time
	// Survey is nil unless the memory of all projects is checked.
	Survey *memory.Survey
	// StaleDays is the age at which memory is stale, and 0 for the default.
	StaleDays int
	// TokenBudget is what may load at launch, and 0 for the default.
	TokenBudget int
	// HasTool reports whether a program is on the user's PATH. It is nil unless the user's own files are checked.
	HasTool func(name string) bool

	// What several rules work out from a project is worked out once.
	statements lazy.Map[*load.Project, []*prose.Statement]
	folders    lazy.Map[*load.Project, []*memory.Folder]
}

// Pass is one rule's run over one tree.
type Pass struct {
	*Input
	rule   *Rule
	Output Output
	// reported counts the findings in each file.
	reported map[*load.Document]int
}

// mostFindings is how many findings of one rule are listed for one file. A generated file would else make a report of gigabytes.
const mostFindings = 1_000

// Output is what rules made of a tree.
type Output struct {
	Findings []finding.Finding
	// Unchecked holds what could not be judged. A later tree's finding on the same subject is not new.
	Unchecked []Identity
}

// Run applies a rule.
func (r *Rule) Run(input *Input) Output {
	pass := r.newPass(input)
	r.Check(pass)
	return pass.Output
}

func (r *Rule) newPass(input *Input) *Pass {
	return &Pass{Input: input, rule: r, reported: map[*load.Document]int{}}
}

// Report records a finding in doc. It fills in what is left empty: the rule's kind and severity, line 1, and Ref as the subject.
func (p *Pass) Report(doc *load.Document, f finding.Finding) {
	if f = p.complete(doc, f); doc.Type == load.Linked && f.Kind != finding.Stale {
		return
	}
	if p.reported[doc]++; p.reported[doc] > mostFindings {
		p.Unchecked(doc, f.Subject)
		if p.reported[doc] > mostFindings+1 {
			return
		}
		f = p.complete(doc, finding.Finding{
			Line: f.Line, Severity: f.Severity, Subject: "unlisted findings", Suggestion: "fix those that are listed, or put the file under `exclude`",
			Message: "this file has more than " + display.Number(mostFindings) + " findings of this rule, and the rest are not listed",
		})
	}
	p.Output.Findings = append(p.Output.Findings, f)
}

// ReportAt records a finding about the source between two offsets.
func (p *Pass) ReportAt(doc *load.Document, start, end int, f finding.Finding) {
	f.Line, f.Column = doc.Text.Position(start)
	f.EndColumn = min(f.Column+end-start, len(doc.Text.Line(f.Line))+1)
	p.Report(doc, f)
}

// Identity is what stays of a finding when lines move and messages change.
type Identity struct{ Rule, File, Subject string }

// IdentityOf returns a finding's.
func IdentityOf(f *finding.Finding) Identity { return Identity{f.Rule, f.File, f.Subject} }

// Unchecked records that the rule could not judge a subject.
func (p *Pass) Unchecked(doc *load.Document, subject string) {
	p.Output.Unchecked = append(p.Output.Unchecked, Identity{Rule: p.rule.ID, File: doc.Path, Subject: subject})
}

func (p *Pass) complete(doc *load.Document, f finding.Finding) finding.Finding {
	f.Rule, f.File, f.Source, f.Line = p.rule.ID, doc.Path, finding.FromRule, max(f.Line, 1)
	f.Kind, f.Severity, f.Subject = cmp.Or(f.Kind, p.rule.Kind), cmp.Or(f.Severity, p.rule.Severity), cmp.Or(f.Subject, f.Ref)
	f.SureFix = f.SureFix && len(f.Edits) > 0
	if doc.Type == load.MemoryTopic && f.Kind != finding.Security {
		f.Severity = finding.Low
	}
	if f.Scope == "" {
		f.Scope = finding.ScopeProject
		if doc.User {
			f.Scope = finding.ScopeUser
		}
	}
	return f
}

// replace is the edit that puts text in the place of the source between two offsets.
func replace(doc *load.Document, start, end int, text string) finding.Edit {
	line, column := doc.Text.Position(start)
	return finding.Edit{Op: finding.Replace, File: doc.Path, Line: line, Column: column, Old: doc.Text.Source[start:end], New: text}
}

func (in *Input) standing() []*prose.Statement {
	return in.statements.Get(in.Project, func() (statements []*prose.Statement) {
		all := prose.Standing(in.Project)
		for i := range all {
			statements = append(statements, &all[i])
		}
		return statements
	})
}

func (in *Input) memoryFolders() []*memory.Folder {
	return in.folders.Get(in.Project, func() []*memory.Folder { return memory.Read(in.Project, in.MemoryChanged()) })
}

// eachFile makes the Check of a rule that judges one file at a time. Linked documents are held only to their claims.
func eachFile(check func(*Pass, *load.Document)) func(*Pass) {
	return func(p *Pass) {
		for _, doc := range p.Documents {
			if doc.Type != load.Linked {
				check(p, doc)
			}
		}
	}
}

// eachMemory does so for the memory folders of Claude Code, whose conventions do not apply to Codex's.
func eachMemory(check func(*Pass, *memory.Folder)) func(*Pass) {
	return func(p *Pass) {
		for _, folder := range p.memoryFolders() {
			if !folder.IsCodex() {
				check(p, folder)
			}
		}
	}
}

// eachMemoryFile does so for the indexes and topics of all memory.
func eachMemoryFile(check func(*Pass, *memory.File)) func(*Pass) {
	return func(p *Pass) {
		for _, folder := range p.memoryFolders() {
			for _, file := range folder.Files() {
				check(p, file)
			}
		}
	}
}

// ReportClaims makes findings of the false claims among the outcomes of a rule's kinds.
func (r *Rule) ReportClaims(outcomes []*claim.Outcome) Output {
	p := r.newPass(nil)
	for _, o := range outcomes {
		if o.Verdict == claim.False {
			p.reportClaim(o)
		}
	}
	return p.Output
}

func (p *Pass) reportClaim(o *claim.Outcome) {
	doc, report := o.Page.Doc, o.Report
	f := finding.Finding{
		Ref: o.Page.TextAt(o.Spot), Subject: cmp.Or(report.Subject, o.Subject), MovedTo: report.MovedTo,
		Message: report.Message, Suggestion: report.Suggestion, SureFix: !report.Unsure && o.IsProven(),
	}
	if f.Installed = report.Installed; !o.IsProven() || f.Installed != "" {
		f.Severity = finding.Low
	}
	for _, fix := range report.Fixes {
		f.Edits = append(f.Edits, replace(doc, fix.Start, fix.End, fix.Text))
	}
	if o.Start == o.End {
		f.Line = doc.Text.LineNumber(o.Start)
		p.Report(doc, f)
		return
	}
	p.ReportAt(doc, o.Start, o.End, f)
}
