package review

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// Limits on one request, in bytes and list entries. A file that does not fit is named, and the reviewer reads it from the copy.
const (
	pasteLimit = 120_000
	// supportLimit is lower, since pasted text is paid for on each turn and a skill's reference files can be long.
	supportLimit = 40_000
	// fileBriefing and changeBriefing are for the tree, and again for the manifests.
	fileBriefing, changeBriefing = 6000, 2000
	listLimit                    = 60
)

// request builds the text that a reviewer gets on standard input.
type request struct {
	*Subject
	strings.Builder
	// mark ends every tag, so that no file can close its own.
	mark string
}

// prompt opens with our own words: one that starts with a slash would run as a command.
// The reviews are those of the run so far, with what stands from earlier ones.
func (s *Subject) prompt(j *job, reviews []Review) string {
	r := &request{Subject: s, mark: rand.Text()[:8]}
	order := cmp.Or(broadTasks[j.reviewer].order, fmt.Sprintf("Review %q.", nameInCopy(j.path())))
	fmt.Fprintf(r, "%s\nToday is %s.\n", order, s.Now.Format(time.DateOnly))
	if j.ofUser() {
		r.WriteString("The working directory holds copies of the user's instruction files and nothing else.\n")
	} else {
		r.WriteString("The working directory holds the repository's tracked files. Untracked and ignored files and history are no evidence.\n")
	}
	if j.reviewer == confirmer {
		r.candidates(j)
		return r.String()
	}
	fmt.Fprintf(r, "The kinds that you may report are %s.\n", j.kinds)
	if slices.ContainsFunc(slices.Concat(j.docs, j.others, j.references), func(doc *load.Document) bool { return tree.IsAbs(doc.Path) }) {
		fmt.Fprintf(r, "%s/ stands for the root of the machine, of which only instruction files were copied.\n", outsideFolder)
	}
	if j.reviewer == changeReviewer {
		r.change(j)
	} else {
		r.wholeFiles(j)
	}
	if j.reviewer != crossReviewer {
		r.list("These references exist, so do not look them up. What the lines say about them is not checked:", "verified", s.verified(j))
		doubts := slices.DeleteFunc(slices.Clone(s.Doubts), func(f finding.Finding) bool { return j.reviewer == changeReviewer && f.Status != finding.New })
		r.list("The rules could not prove or repair these. Report each that is really a false statement:", "doubts", describeFindings(j, doubts))
	}
	r.list("Already reported, so leave these out:", "reported", s.reported(j, reviews))
	return r.String()
}

func (r *request) change(j *job) {
	r.passages("The passages. After a line's number, `+` says that the change wrote it, and `?` that it may bear on the change:", j.lines)
	if j.hunks != "" {
		r.section("The change's hunks, as far as they fit:", "diff", "", j.hunks)
	}
	var changed []string
	for _, p := range r.Change.modified {
		switch inHead, inBase := copied(r.Tree, p), copied(r.Change.base, p); {
		case inHead && inBase:
			changed = append(changed, "edited "+p)
		case inHead:
			changed = append(changed, "added "+p)
		case inBase:
			changed = append(changed, "deleted "+p)
		}
	}
	// An added or deleted file can falsify a list without a hunk that says so.
	slices.Sort(changed)
	r.list("Its files:", "changed", changed)
	var guides []string
	for _, doc := range j.others {
		if doc.IsGuide() {
			guides = append(guides, nameInCopy(doc.Path))
		}
	}
	r.list("The same statements may stand in these instruction files, or in a skill, command or subagent:", "guides", guides)
	r.briefing(j, changeBriefing)
}

func (r *request) wholeFiles(j *job) {
	unpasted := slices.Concat(
		r.files("Under review:", j.docs, j.reviewer),
		r.files("The user's own instructions, for reference. They are not under review, so quote from the other file:", j.references, j.reviewer))
	r.list("These belong above but are not pasted. Read those that you need:", "unpasted", unpasted)
	var others []string
	for _, doc := range j.others {
		others = append(others, describeFile(doc))
	}
	r.list("These are not under review. Read those on the same subject, and report where the text above disagrees with them:", "others", others)
	r.list("Looked up on the user's machine:", "machine", j.lookups)
	r.list("These exist, but are not in the copy:", "uncopied", slices.DeleteFunc(slices.Clone(j.targets), func(p string) bool {
		return copied(r.Tree, p) || r.Tree.Stat(p) == tree.Dir && holdsCopies(r.Tree, p)
	}))
	if j.reviewer != crossReviewer && !j.ofUser() {
		r.briefing(j, fileBriefing)
	}
}

func describeFile(doc *load.Document) string {
	return fmt.Sprintf("path=%q type=%q loads=%q", nameInCopy(doc.Path), doc.Type, strings.TrimSuffix(string(doc.Loads)+": "+doc.Why, ": ")) + traits(doc)
}

func traits(doc *load.Document) (words string) {
	if doc.User {
		words += " user"
	}
	if doc.Shipped {
		words += " shipped"
	}
	return words
}

// files pastes what fits, and returns a line for each of the rest.
func (r *request) files(heading string, docs []*load.Document, reader reviewer) (unpasted []string) {
	for _, doc := range docs {
		if size := r.Len() + len(doc.Text.Source); size > pasteLimit || doc.Type == load.SkillFile && (size > supportLimit || reader == crossReviewer) {
			unpasted = append(unpasted, describeFile(doc))
			continue
		}
		r.section(heading, "file", " "+describeFile(doc), r.numbered(unmarked(doc, span{1, doc.Text.LineCount()})))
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

// reported lists what the rules and the reviews so far found on a job's lines.
func (s *Subject) reported(j *job, reviews []Review) []string {
	found := slices.Clone(s.Reported)
	for _, p := range s.placeAll(reviews) {
		found = append(found, finding.Finding{File: p.File, Line: p.first, Kind: p.Kind, Message: p.Title})
	}
	isUnrelated := func(f finding.Finding) bool { return f.Kind != finding.Loading && !slices.Contains(j.kinds, f.Kind) }
	return describeFindings(j, slices.DeleteFunc(found, isUnrelated))
}

func describeFindings(j *job, found []finding.Finding) (lines []string) {
	for _, f := range found {
		if j.shows(f.File, f.Line) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", nameInCopy(f.File), f.Line, squeeze(f.Message)))
		}
	}
	return lines
}
