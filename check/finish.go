package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Finish applies the policy to raw findings, masks credentials in them, and gives each its excerpt and fingerprint.
func (s *session) Finish(of *side, found []finding.Finding) []finding.Finding {
	var finished []finding.Finding
	masked := map[*load.Document]*textfile.Text{}
	for _, f := range found {
		doc, severity := of.Document(f.File), s.Policy.Severity(f.Rule, f.File)
		if severity == config.Off || doc != nil && !s.Selects(doc) {
			continue
		}
		f.Severity, f.Status = cmp.Or(severity, f.Severity), cmp.Or(f.Status, finding.Existing)
		// Only `include` makes a linked document count in full. It may tell of the past, so it is not edited unasked.
		if doc != nil && doc.Type == load.Linked {
			f.Severity, f.SureFix, f.LinkedFrom = finding.Low, false, doc.LinkedFrom.Path
		}
		if doc != nil {
			if masked[doc] == nil {
				masked[doc] = textfile.New(secret.Mask(doc.Text.Source))
			}
			setExcerpt(&f, masked[doc].Line(f.Line))
		}
		maskCredentials(&f)
		f.Fingerprint = fingerprintOf(f.Rule, f.File, f.Subject)
		finished = append(finished, f)
	}
	slices.SortStableFunc(finished, byPlace)
	return finished
}

// setExcerpt keeps the start of a very long line, since each finding on it carries a copy.
func setExcerpt(f *finding.Finding, line string) {
	const longest = 2000
	if !utf8.ValidString(line) {
		shifted := func(column int) int { return len(textfile.Valid(line[:min(column-1, len(line))])) + 1 }
		if f.Column > 0 && f.EndColumn > 0 {
			f.Column, f.EndColumn = shifted(f.Column), shifted(f.EndColumn)
		}
		line = textfile.Valid(line)
	}
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "")
	}
	if f.Excerpt = line; f.Column > len(line) {
		f.Column, f.EndColumn = 0, 0
	}
	f.EndColumn = min(f.EndColumn, len(line)+1)
}

func maskCredentials(f *finding.Finding) {
	for _, text := range []*string{&f.Ref, &f.Message, &f.Suggestion, &f.Title, &f.Quote, &f.Subject} {
		*text = textfile.Valid(secret.Mask(*text))
	}
	// Edits are printed too, and a masked one would corrupt the file.
	if slices.ContainsFunc(f.Edits, func(e finding.Edit) bool { return secret.Mask(e.Old) != e.Old || secret.Mask(e.New) != e.New }) {
		f.Edits, f.SureFix = nil, false
	}
}

// fingerprintOf names a fault for as long as its rule, file and subject stay.
func fingerprintOf(rule, file, subject string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + file + "\x00" + subject))
	return hex.EncodeToString(sum[:6])
}

// byPlace orders findings as reports list them.
func byPlace(a, b finding.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
}
