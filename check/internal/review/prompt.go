package review

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
)

// Limits on one request, in bytes and list entries. A file that does not fit is named, and the reviewer reads it from the copy.
const (
	pasteLimit = 120_000
	// supportLimit is lower, since pasted text is paid for on each turn and a skill's reference files can be long.
	supportLimit = 40_000
	diffLimit    = 40_000
	listLimit    = 200
)

// request builds the text that a reviewer gets on standard input.
type request struct {
	strings.Builder
	// mark ends every tag, so that no file can close its own.
	mark string
}

// prompt opens with our own words: one that starts with a slash would run as a command.
func (s *Subject) prompt(j *job, earlier []Review) string {
	r := &request{mark: rand.Text()[:8]}
	switch j.reviewer {
	case crossReviewer:
		r.WriteString("Compare the instruction files with each other.\n")
	case changeReviewer:
		r.WriteString("Say which statements in these passages the change has made false.\n")
	default:
		fmt.Fprintf(r, "Review %q.\n", nameInCopy(j.path()))
	}
	fmt.Fprintf(r, "Today is %s. The kinds that you may report are %s.\n", s.Now.Format(time.DateOnly), j.kinds)
	if j.ofUser() {
		r.WriteString("The working directory holds copies of the user's instruction files and nothing else.\n")
	} else {
		r.WriteString("The working directory is a copy of the repository's tracked files, without history and without untracked or ignored files.\n")
	}
	if slices.ContainsFunc(slices.Concat(j.docs, j.others, j.references), func(doc *load.Document) bool { return tree.IsAbs(doc.Path) }) {
		fmt.Fprintf(r, "%s/ stands for the root of the machine, of which only instruction files were copied.\n", outsideFolder)
	}
	if j.reviewer == changeReviewer {
		s.describeRisk(r, j)
		return r.String()
	}
	unpasted := slices.Concat(
		r.files("Under review:", j.docs, j.reviewer),
		r.files("The user's own instructions, for reference. They are not under review, so quote from the other file:", j.references, j.reviewer),
		r.files("To compare with:", j.others, j.reviewer))
	r.list("These belong above but are not pasted. Read those that you need:", "unpasted", unpasted)
	r.list("Looked up on the user's machine:", "machine", j.lookups)
	r.list("These exist, but are not in the copy:", "uncopied", slices.DeleteFunc(slices.Clone(j.targets), func(p string) bool {
		return copied(s.Tree, p) || s.Tree.Stat(p) == tree.Dir && holdsCopies(s.Tree, p)
	}))
	r.list("Already reported, so leave these out:", "reported", s.reported(j, earlier))
	if s.Change != nil && !j.ofUser() {
		s.describeChange(r, j)
	}
	return r.String()
}

func holdsCopies(t *tree.Tree, dir string) bool {
	for p := range t.Files(dir) {
		if copied(t, p) {
			return true
		}
	}
	return false
}

// files pastes what fits, and returns a line for each of the rest.
func (r *request) files(heading string, docs []*load.Document, reader reviewer) (unpasted []string) {
	for _, doc := range docs {
		about := fmt.Sprintf("path=%q type=%q loads=%q", nameInCopy(doc.Path), doc.Type, strings.TrimSuffix(string(doc.Loads)+": "+doc.Why, ": "))
		if doc.User {
			about += " user"
		}
		if doc.Shipped {
			about += " shipped"
		}
		if size := r.Len() + len(doc.Text.Source); size > pasteLimit || doc.Type == load.SkillFile && (size > supportLimit || reader == crossReviewer) {
			unpasted = append(unpasted, about)
			continue
		}
		r.section(heading, "file", " "+about, doc.Text.Source)
		heading = ""
	}
	return unpasted
}

func (r *request) list(heading, tag string, lines []string) {
	if len(lines) > listLimit {
		lines = append(lines[:listLimit:listLimit], fmt.Sprintf("and %d more", len(lines)-listLimit))
	}
	if len(lines) > 0 {
		r.section(heading, tag, "", strings.Join(lines, "\n"))
	}
}

func (r *request) section(heading, tag, attributes, body string) {
	if heading != "" {
		r.WriteString("\n" + heading + "\n")
	}
	fmt.Fprintf(r, "<%s-%s%s>\n%s\n</%[1]s-%[2]s>\n", tag, r.mark, attributes, strings.TrimSuffix(secret.Mask(body), "\n"))
}

// reported lists what the rules, and the reviews before the comparison, found in a job's files.
func (s *Subject) reported(j *job, earlier []Review) []string {
	var lines []string
	own := byPath(j.docs)
	add := func(file string, line int, what string) {
		if own[file] != nil {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", nameInCopy(file), line, squeeze(what)))
		}
	}
	for _, f := range s.RuleFindings {
		add(f.File, f.Line, f.Message)
	}
	for _, review := range earlier {
		for _, remark := range review.Findings {
			add(remark.File, remark.Line, remark.Title)
		}
	}
	return lines
}

func (s *Subject) describeChange(r *request, j *job) {
	var diffs strings.Builder
	var targets []string
	for _, doc := range j.docs {
		// A new file's diff would only repeat it.
		if s.Change.edited(doc) && s.Change.before(doc) != nil {
			diffs.WriteString(s.Change.diff(doc.Path, doc))
		}
		if j.reviewer != crossReviewer {
			targets = append(targets, s.changedTargets(doc)...)
		}
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		if diffs.Len() < diffLimit {
			// One lock file must not crowd out the rest.
			diffs.WriteString(display.Clip(s.Change.diff(target, nil), diffLimit/4) + "\n")
		}
	}
	s.listChanged(r)
	if diffs.Len() > 0 {
		r.section("Its changes to these files and to what they refer to:", "diff", "", display.Clip(diffs.String(), diffLimit))
	}
}

func (s *Subject) listChanged(r *request) {
	r.list("A pull request is under review. It adds, edits or removes:", "changed", slices.DeleteFunc(slices.Clone(s.Change.modified), func(p string) bool {
		return !copied(s.Tree, p) && !copied(s.Change.base.Tree, p)
	}))
}
