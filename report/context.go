package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// ContextSent writes the text that Claude gets, with a heading for each file. Hidden characters are spelt out.
func ContextSent(w io.Writer, c *check.Context) error {
	s := newScreen(w)
	s.sent(c.Launch, "Nothing loads at launch.", "")
	for _, read := range c.Reads {
		path := display.Line(read.Path)
		s.sent(read.Loads, "Reading "+path+" adds nothing.", ", after reading "+path)
	}
	return s.Flush()
}

const listingTitle = "listing of skills, commands and subagents"

func (s *screen) sent(items []check.ContextItem, ifNone, when string) {
	if len(items) == 0 {
		s.line(s.Paint(display.Dim, ifNone))
	}
	for i, item := range items {
		switch {
		case !item.Listing:
			s.line(s.Paint(display.Bold, "==> "+display.Line(item.Path)+when+" <=="))
		case i == 0 || !items[i-1].Listing:
			s.line(s.Paint(display.Bold, "==> "+listingTitle+when+" <=="))
		}
		s.line(display.Visible(item.Text))
		if item.Note != "" && !item.Listing {
			s.line(s.Paint(display.Dim, "["+display.Line(item.Note)+"]"))
		}
		if i+1 == len(items) || !item.Listing || !items[i+1].Listing {
			s.line()
		}
	}
}

// ContextTree draws what loads at launch, what each read adds, what loads on demand and what never does.
func ContextTree(w io.Writer, c *check.Context) error {
	s := contextScreen{screen: newScreen(w), largest: 1}
	all := slices.Concat(c.Launch, c.OnDemand, c.Never)
	for _, read := range c.Reads {
		all = append(all, read.Loads...)
	}
	for _, item := range all {
		if item.PartOf == "" {
			s.largest = max(s.largest, item.Tokens)
		}
	}
	if len(all)+len(c.Hooks)+len(c.Servers) == 0 {
		s.line("Claude Code finds no instruction files when it is launched here.")
		return s.Flush()
	}
	s.line(s.Paint(display.Dim, fmt.Sprintf("%6s %8s", "lines", "~tokens")))
	s.section("At launch in "+cmp.Or(c.Dir, ".")+"/", c.Launch, display.Green)
	for _, read := range c.Reads {
		title := "After reading " + read.Path
		if !read.Exists {
			title = "After writing " + read.Path + ", which does not exist yet"
		}
		s.section(title, read.Loads, display.Green)
	}
	if len(c.OnDemand) > 0 {
		s.section("On demand", c.OnDemand, display.Cyan)
	}
	var hooks, servers []*branch
	for _, hook := range c.Hooks {
		hooks = withEntry(hooks, hook.Path, hook.Why, hookItem(hook))
	}
	for _, server := range c.Servers {
		servers = withEntry(servers, server.Path, server.Why, check.ContextItem{Path: server.Name, Note: server.Type})
	}
	s.active("Hooks", hooks)
	s.active("MCP servers", servers)
	if len(c.Never) > 0 {
		s.section("Never", c.Never, display.Red)
	}
	s.sections(c.Sections)
	s.line("About ", s.Paint(display.Bold, display.Count(c.LaunchTokens, "token")), " load at launch. Token counts are estimates.")
	return s.Flush()
}

const barCells = 10

// blank stands in the place of a row's figures and bar.
var blank = figures(0, 0) + strings.Repeat(" ", barCells+1)

type contextScreen struct {
	*screen
	// largest is the number of tokens that fills a bar.
	largest int
}

// branch is an item with what it imports or bundles. The listing's branch has no item of its own.
type branch struct {
	item  *check.ContextItem
	below []*branch
}

func branches(items []check.ContextItem) []*branch {
	all, byPath := make([]branch, len(items)), map[string]*branch{}
	for i := range items {
		if all[i].item = &items[i]; !items[i].Listing && byPath[items[i].Path] == nil {
			byPath[items[i].Path] = &all[i]
		}
	}
	var top, listing branch
	for i, item := range items {
		parent := byPath[item.PartOf]
		if len(item.ImportChain) > 0 {
			parent = byPath[item.ImportChain[len(item.ImportChain)-1]]
		}
		switch {
		case item.Listing:
			parent = &listing
		// A chain grows with each import, so this keeps two files from hanging below each other.
		case parent == nil || item.PartOf == "" && len(parent.item.ImportChain) >= len(item.ImportChain):
			parent = &top
		}
		parent.below = append(parent.below, &all[i])
	}
	if len(listing.below) > 0 {
		return append(top.below, &listing)
	}
	return top.below
}

func (s contextScreen) section(title string, items []check.ContextItem, style display.Style) {
	lines, tokens := 0, 0
	for _, item := range items {
		lines, tokens = lines+item.Lines, tokens+item.Tokens
	}
	if len(items) == 0 {
		title += ": nothing"
	}
	s.line(s.Paint(display.Bold, figures(lines, tokens)+strings.Repeat(" ", barCells+1)+display.Line(title)))
	s.draw(branches(items), nil, "", style)
	s.line()
}

func figures(lines, tokens int) string {
	if tokens == 0 {
		return fmt.Sprintf("%6s %8s ", "", "")
	}
	return fmt.Sprintf("%6s %8s ", display.Number(lines), display.Number(tokens))
}

func (s contextScreen) draw(level []*branch, parent *check.ContextItem, indent string, style display.Style) {
	for i, b := range level {
		twig, stem := "├─ ", "│  "
		if i == len(level)-1 {
			twig, stem = "└─ ", "   "
		}
		if b.item == nil {
			s.line(blank, s.Paint(display.Dim, indent+twig), listingTitle)
		} else {
			name, remark := describeItem(b.item, parent)
			lead := figures(b.item.Lines, b.item.Tokens) + s.bar(b.item.Tokens, style) + s.Paint(display.Dim, indent+twig) + name
			switch {
			case remark == "":
				s.line(lead)
			case len(blank)+display.Width(indent+twig+name+"  "+remark) <= s.Columns:
				s.line(lead, "  ", s.Paint(display.Dim, remark))
			default:
				s.line(lead)
				s.line(blank, s.Paint(display.Dim, indent+stem+"  "+remark))
			}
		}
		s.draw(folded(b.below), b.item, indent+stem, style)
	}
}

// folded sums up a long list of the files that Claude may open from a skill or a memory index.
func folded(level []*branch) []*branch {
	const mostShown = 5
	if len(level) <= mostShown || slices.ContainsFunc(level, func(b *branch) bool { return b.item.PartOf == "" }) {
		return level
	}
	sum := &check.ContextItem{Path: display.Count(len(level), "file") + " that Claude can open from it"}
	for _, b := range level {
		sum.Lines, sum.Tokens = sum.Lines+b.item.Lines, sum.Tokens+b.item.Tokens
	}
	return []*branch{{item: sum}}
}

// describeItem leaves out what the item's place in the tree already says.
func describeItem(item, parent *check.ContextItem) (name, remark string) {
	name = item.Path
	if item.Link != "" && (parent == nil || item.PartOf == "") {
		name = item.Link + " -> " + name
	}
	remark = cmp.Or(item.Note, item.Why)
	switch {
	case parent != nil && item.PartOf != "":
		name, remark = strings.TrimPrefix(name, parent.Path[:strings.LastIndexByte(parent.Path, '/')+1]), ""
	case len(item.ImportChain) > 0:
		if name = "@" + name; parent != nil && parent.Why == item.Why {
			remark = item.Note
		}
	}
	return display.Line(name), display.Line(remark)
}

// bar draws tokens in eighths of a cell; anything above none shows.
func (s contextScreen) bar(tokens int, style display.Style) string {
	eighths := (min(tokens, s.largest)*barCells*8 + s.largest - 1) / s.largest
	bar := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
	return s.Paint(style, bar) + strings.Repeat(" ", barCells+1-(eighths+7)/8)
}

// hookItem shows a hook as the tree shows a file.
func hookItem(h check.ContextHook) check.ContextItem {
	const longestAction = 60
	name, action := h.Event, display.Clip(strings.Join(strings.Fields(h.Action), " "), longestAction)
	if h.Matcher != "" {
		name += " (" + h.Matcher + ")"
	}
	if h.Type != "command" && action != "" {
		action = h.Type + ": " + action
	}
	return check.ContextItem{Path: name, Note: cmp.Or(action, h.Type)}
}

// withEntry hangs a hook or a server below the file that declares it.
func withEntry(files []*branch, file, when string, entry check.ContextItem) []*branch {
	if len(files) == 0 || files[len(files)-1].item.Path != file {
		files = append(files, &branch{item: &check.ContextItem{Path: file, Why: when}})
	}
	last := files[len(files)-1]
	last.below = append(last.below, &branch{item: &entry})
	return files
}

// active draws a section of hooks or servers, if there are any.
func (s contextScreen) active(title string, files []*branch) {
	if len(files) > 0 {
		s.line(s.Paint(display.Bold, blank+title))
		s.draw(files, nil, "", display.Cyan)
		s.line()
	}
}

// sections lists the parts of what loads at launch, the costliest first. It has nothing to add where each file is one part.
func (s contextScreen) sections(all []check.ContextSection) {
	const mostShown = 20
	files := slices.Compact(mapped(all, func(section check.ContextSection) string { return section.Path }))
	if len(files) == len(all) && !slices.ContainsFunc(all, func(section check.ContextSection) bool { return section.CouldBe != "" }) {
		return
	}
	all = slices.SortedStableFunc(slices.Values(all), func(a, b check.ContextSection) int { return b.Tokens - a.Tokens })
	s.line(blank, s.Paint(display.Bold, "Sections at launch"))
	rest := check.ContextSection{}
	for i, section := range all {
		if i >= mostShown && section.CouldBe == "" {
			rest.Lines, rest.Tokens = rest.Lines+section.Lines, rest.Tokens+section.Tokens
			continue
		}
		s.line(figures(section.Lines, section.Tokens), s.bar(section.Tokens, display.Green), display.Line(cmp.Or(section.Heading, "(no heading)")),
			"  ", s.Paint(display.Dim, display.Line(place(section.Path, section.Line))))
		switch section.CouldBe {
		case "rule":
			s.line(blank, "  ", s.Message("could be a rule with `paths: "+section.Paths+"`: "+section.Why))
		case "skill":
			s.line(blank, "  ", s.Message("could be a skill: "+section.Why))
		}
	}
	if rest.Tokens > 0 {
		s.line(figures(rest.Lines, rest.Tokens), s.bar(rest.Tokens, display.Green), s.Paint(display.Dim, "smaller sections, which --format json lists"))
	}
	s.line()
}
