package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/version"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub refuses a run with more results, or a rule with a longer description.
	mostSARIFResults   = 25000
	longestDescription = 1000
)

// SARIF writes the undismissed findings as SARIF 2.1.0, within the rules of GitHub's code scanning.
func SARIF(w io.Writer, r *check.Result) error {
	log := &sarifLog{result: r, driver: sarif.NewVersionedDriver("claudevet", version.String()), rules: map[string]int{}, sources: r.Sources(), hashes: map[string][]string{}}
	for _, rule := range check.Rules() {
		log.addRule(rule)
	}
	run := sarif.NewRun(sarif.Tool{Driver: log.driver}).WithColumnKind("utf16CodeUnits")
	if r.Dir != "" {
		// Without a category of its own, one folder's upload would close another's alerts.
		run.WithAutomationDetails(sarif.NewRunAutomationDetails().WithID("claudevet/" + r.Dir + "/"))
	}
	findings, said := worstFirst(r.Findings), allRemarks(r, 20)
	if over := len(findings) - mostSARIFResults; over > 0 {
		findings, said = findings[:mostSARIFResults], append(said, display.Count(over, "finding")+" left out to stay within GitHub's limit")
	}
	for _, f := range findings {
		run.Results = append(run.Results, log.convert(&f))
	}
	// The rule findings stand whatever became of Claude's review, and GitHub drops an unsuccessful run.
	invocation := run.AddInvocation(true)
	for _, remark := range said {
		level := "note"
		if r.Analysis.Unfinished() && strings.HasPrefix(remark, reviewState(r.Analysis.Status)) {
			level = "warning"
		}
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications, sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(remark)))
	}
	run.Properties = sarif.Properties{"score": r.Score, "penalty": r.Penalty, "passed": r.Passed, "gates": r.Gates, "claims": r.Claims}
	return ValueJSON(w, &sarif.Report{Version: string(sarif.Version210), Schema: sarifSchema, Runs: []*sarif.Run{run}})
}

type sarifLog struct {
	result *check.Result
	driver *sarif.ToolComponent
	// rules holds each rule's index in the driver.
	rules   map[string]int
	sources map[string][]byte
	// hashes holds those of each line, for the files that were cited so far.
	hashes map[string][]string
}

func (l *sarifLog) addRule(rule check.Rule) {
	help := strings.TrimSpace(rule.Summary + "\n\n" + strings.TrimSpace(rule.Explanation))
	l.rules[rule.ID] = len(l.driver.Rules)
	l.driver.Rules = append(l.driver.Rules, sarif.NewRule(rule.ID).
		WithDescription(rule.Summary).
		WithFullDescription(sarif.NewMultiformatMessageString(display.Clip(cmp.Or(firstParagraph(rule.Explanation), rule.Summary), longestDescription))).
		WithHelp(sarif.NewMultiformatMessageString(help).WithMarkdown(help)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevel(rule.Severity))).
		WithProperties(sarif.Properties{"tags": []finding.Kind{cmp.Or(rule.Kind, finding.Quality)}}))
}

func (l *sarifLog) convert(f *finding.Finding) *sarif.Result {
	if _, known := l.rules[f.Rule]; !known {
		l.addRule(check.Rule{ID: f.Rule, Kind: f.Kind, Severity: f.Severity, Summary: "A rule of another version of claudevet."})
	}
	text, level := fullStatement(f), sarifLevel(f.Severity)
	if l.result.Advisory(f) {
		text, level = "Claude's review (advisory): "+text, "note"
	}
	if raw := l.sources[f.File]; raw != nil && l.hashes[f.File] == nil {
		l.hashes[f.File] = lineHashes(raw)
	}
	hash := f.Fingerprint + ":1"
	if hashes := l.hashes[f.File]; f.Line >= 1 && f.Line <= len(hashes) {
		hash = hashes[f.Line-1]
	}
	result := sarif.NewRuleResult(f.Rule).WithRuleIndex(l.rules[f.Rule]).WithLevel(level).WithMessage(sarifMessage(cmp.Or(text, f.Rule))).
		WithLocations([]*sarif.Location{sarifLocation(f.File, sarifRegion(f))}).
		WithPartialFingerPrints(map[string]any{"primaryLocationLineHash": hash, "claudevet/v1": f.Fingerprint})
	for i, other := range f.Related {
		result.AddRelatedLocation(sarifLocation(other.File, sarif.NewRegion().WithStartLine(max(other.Line, 1))).WithId(i + 1))
	}
	for _, e := range f.Evidence {
		if e.Absent == "" {
			result.AddRelatedLocation(sarifLocation(e.File, sarif.NewRegion().WithStartLine(max(e.Line, 1))).WithId(len(result.RelatedLocations) + 1))
		}
	}
	result.Properties = sarif.Properties{"severity": f.Severity, "source": f.Source, "status": f.Status}
	if f.Confirmed {
		result.Properties["confirmed"] = true
		for _, e := range f.Edits {
			result.AddFix(l.correction(e))
		}
	}
	return result
}

// correction is an edit of whole lines, with the line ends of its file.
func (l *sarifLog) correction(e finding.Edit) *sarif.Fix {
	end, text := e.Line+strings.Count(e.Old, "\n"), e.New
	region := sarif.NewSimpleRegion(e.Line, end).WithStartColumn(1).WithEndColumn(utf16Length(e.Old[strings.LastIndex(e.Old, "\n")+1:]) + 1)
	if bytes.Contains(l.sources[e.File], []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	change := sarif.NewArtifactChange(sarifLocation(e.File, nil).PhysicalLocation.ArtifactLocation).
		WithReplacement(sarif.NewReplacement(region).WithInsertedContent(sarif.NewArtifactContent().WithText(text)))
	return sarif.NewFix().WithDescriptionText("Claude's confirmed correction").WithArtifactChanges([]*sarif.ArtifactChange{change})
}

func sarifLevel(severity finding.Severity) string {
	return map[finding.Severity]string{finding.High: "error", finding.Med: "warning", finding.Low: "note"}[knownSeverity(severity)]
}

// sarifMessage keeps text from reading as a placeholder or an embedded link.
func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(display.Line(text)))
}

func sarifLocation(file string, region *sarif.Region) *sarif.Location {
	uri := escapePath(file)
	if isOutside(file) {
		uri = fmt.Sprint(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")})
	}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri)).WithRegion(region))
}

func sarifRegion(f *finding.Finding) *sarif.Region {
	start, end := 1, utf16Length(f.Excerpt)+1
	if f.Column > 0 {
		start, end = utf16Length(upTo(f.Excerpt, f.Column))+1, utf16Length(upTo(f.Excerpt, f.EndColumn))+1
	}
	return sarif.NewSimpleRegion(max(f.Line, 1), max(f.Line, 1)).WithStartColumn(start).WithEndColumn(max(start, end))
}

// upTo returns what stands before a 1-based byte column.
func upTo(line string, column int) string { return line[:min(max(column, 1), len(line)+1)-1] }

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// isOutside reports whether a file lies beyond the repository.
func isOutside(file string) bool { return strings.HasPrefix(file, "/") || filepath.IsAbs(file) }

// escapePath percent-encodes all but a path's slashes and unreserved characters.
func escapePath(file string) string {
	return strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(file), "+", "%20"), "%2F", "/")
}

// lineHashes returns each line's primaryLocationLineHash. The upload-sarif action warns about any value but its own:
// a polynomial over the 100 UTF-16 units that start the line, blanks aside, and a count that tells equal ones apart.
func lineHashes(raw []byte) []string {
	const window, multiplier, endOfFile = 100, 37, 0xffff
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(string(raw))
	units := append(utf16.Encode([]rune(text)), endOfFile)
	padded := slices.Concat(units, make([]uint16, window))
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*multiplier + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, strconv.FormatUint(hash, 16)+":"+strconv.Itoa(seen[hash]))
	}
	return hashes
}
