package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// ContextOptions describe a session of Claude Code.
type ContextOptions struct {
	// Dir is where Claude Code is launched; the default is the current folder.
	Dir string
	// Reads are files that Claude reads, in order. Each is looked for from Dir, the current folder and the repository's root.
	Reads []string
	// User adds the config directory, parent folders and auto memory.
	User bool
	// Text fills in the text of what is sent.
	Text bool
}

// Context is what Claude gets in a session, what it could still get, and what it never will. Lists are never null.
type Context struct {
	Version int `json:"version"`
	// Dir is the launch folder, "" for the repository's root.
	Dir string `json:"dir"`
	// LaunchTokens is an estimate.
	LaunchTokens int `json:"launch_tokens"`
	// Launch is in the order in which it is sent.
	Launch   []ContextItem `json:"launch"`
	Reads    []ContextRead `json:"reads"`
	OnDemand []ContextItem `json:"on_demand"`
	Never    []ContextItem `json:"never"`
	// Sections divide the files of the launch by their headings.
	Sections []ContextSection `json:"sections"`
	// Hooks and Servers are those that take effect.
	Hooks   []ContextHook   `json:"hooks"`
	Servers []ContextServer `json:"servers"`
}

// ContextRead is what reading one file adds to the session.
type ContextRead struct {
	Path string `json:"path"`
	// Exists is false for a file that is yet to be written, which brings in the same.
	Exists bool          `json:"exists"`
	Loads  []ContextItem `json:"loads"`
}

// ContextItem is a file, its line in a listing, or an import that fails.
type ContextItem struct {
	Path string `json:"path"`
	Type string `json:"type"`
	// Link is the symlink through which Claude Code finds the file.
	Link string `json:"link,omitempty"`
	// ImportChain lists the files whose imports lead here, outermost first.
	ImportChain []string `json:"import_chain,omitempty"`
	// PartOf is the skill or memory index from which Claude opens the file.
	PartOf string `json:"part_of,omitempty"`
	// Listing is set where only the line that offers a skill, command or subagent is sent.
	Listing bool `json:"listing,omitempty"`
	// Why is the trigger, or the reason that the file never loads. Note says what Claude Code cuts.
	Why  string `json:"why,omitempty"`
	Note string `json:"note,omitempty"`
	// Lines and Tokens measure the text as sent. Tokens is an estimate.
	Lines  int `json:"lines"`
	Tokens int `json:"tokens"`
	// Text has its credentials masked.
	Text string `json:"text,omitempty"`
}

// LoadContext works out what Claude Code loads in a work tree. The configuration's `include` and `exclude` have no say in that.
func LoadContext(ctx context.Context, options ContextOptions) (*Context, error) {
	repo, err := tree.Open(ctx, filepath.Clean(options.Dir), tree.Options{Layout: load.Layout, Outside: options.User})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if repo.Bare {
		return nil, fmt.Errorf("%s has no work tree to launch Claude Code in", repo.Root)
	}
	files, err := repo.WorkTree()
	if err != nil {
		return nil, err
	}
	c := &Context{Version: reportVersion, Dir: repo.Prefix, Reads: []ContextRead{}, OnDemand: []ContextItem{}, Never: []ContextItem{}}
	discovery := load.Options{Dir: repo.Prefix, Everything: true}
	if options.User {
		if discovery.HomeDir, discovery.ConfigDir, err = userFolder("CLAUDE_CONFIG_DIR", ".claude"); err != nil {
			return nil, err
		}
	}
	for _, name := range options.Reads {
		read, err := locateRead(files.WithIgnored(), name)
		if err != nil {
			return nil, err
		}
		c.Reads, discovery.Reads = append(c.Reads, read), append(discovery.Reads, read.Path)
	}
	project, err := load.Discover(files, discovery)
	if err != nil {
		return nil, err
	}
	c.follow(project, options.Text)
	c.Sections = launchSections(project)
	c.Hooks, c.Servers = active(project)
	return c, context.Cause(ctx)
}

func locateRead(disk *tree.Tree, name string) (ContextRead, error) {
	var places []string
	if !filepath.IsAbs(name) {
		places = []string{tree.Join(disk.Repo().Prefix, filepath.ToSlash(name))}
	}
	places = append(places, disk.Rel(realPath(name)), tree.Join(filepath.ToSlash(name)))
	places = slices.DeleteFunc(places, func(place string) bool { return tree.IsAbs(place) || tree.Within(place, "..") })
	if len(places) == 0 {
		return ContextRead{}, fmt.Errorf("cannot read %s: it lies outside %s", name, disk.Repo().Root)
	}
	for _, place := range places {
		switch _, kind := disk.Resolve(place); kind {
		case tree.Missing:
		case tree.Dir:
			return ContextRead{}, fmt.Errorf("cannot read %s: it is a folder; name a file in it", name)
		default:
			return ContextRead{Path: place, Exists: true}, nil
		}
	}
	return ContextRead{Path: places[0]}, nil
}

func (c *Context) follow(project *load.Project, withText bool) {
	sent := map[*load.Document]bool{}
	items := func(loads []load.Load) []ContextItem {
		items := []ContextItem{}
		for _, l := range loads {
			item := newItem(l.Document, l.ImportedBy, l.Text)
			if item.Listing, item.Note = l.Listing, l.Note; withText {
				item.Text = secret.Mask(l.Text)
			}
			items, sent[l.Document] = append(items, item), sent[l.Document] || !l.Listing
		}
		return items
	}
	claude, launch := project.NewSession()
	c.Launch, c.LaunchTokens = items(launch), project.LaunchTokens
	for i := range c.Reads {
		c.Reads[i].Loads = items(claude.Read(c.Reads[i].Path))
	}
	heads := map[string]string{}
	for _, doc := range project.Documents {
		if doc.Type == load.Skill || doc.Type == load.MemoryIndex {
			heads[doc.Bundle] = doc.Path
		}
	}
	for _, doc := range project.Documents {
		c.Never = append(c.Never, failedImports(project, doc)...)
		if doc.Type == load.Settings {
			c.Never = append(c.Never, ignoredSettings(doc)...)
			continue
		}
		if sent[doc] {
			continue
		}
		item := newItem(doc, doc.ImportedBy, doc.Sent())
		if item.Why = secret.Mask(doc.Why); doc.Type == load.SkillFile || doc.Type == load.MemoryTopic {
			item.PartOf = heads[doc.Bundle]
		}
		if doc.Loads == load.Never {
			c.Never = append(c.Never, item)
		} else {
			c.OnDemand = append(c.OnDemand, item)
		}
	}
}

func newItem(doc, importer *load.Document, text string) ContextItem {
	item := ContextItem{Path: doc.Path, Type: string(doc.Type), ImportChain: importer.Chain(), Tokens: textfile.Tokens(text)}
	if text != "" {
		item.Lines = strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	}
	// Where the config directory is the repository, a file has an absolute path too.
	if found := doc.FoundAt(); importer == nil && found != doc.Path && (!doc.User || !strings.HasSuffix(found, "/"+doc.Path)) {
		item.Link = found
	}
	return item
}

func failedImports(project *load.Project, doc *load.Document) (items []ContextItem) {
	for _, imp := range doc.Imports {
		if !doc.IsStanding() || imp.Document != nil || imp.Problem() == "" {
			continue
		}
		if wanted := project.At(imp.Wanted()); wanted == nil || wanted.Loads == load.Never {
			items = append(items, ContextItem{
				Path: secret.Mask(imp.Wanted()), Type: string(load.Imported), ImportChain: doc.Chain(),
				Why: secret.Mask(fmt.Sprintf("its import at %s:%d fails: %s", doc.Path, doc.Text.LineNumber(imp.Start), imp.Problem())),
			})
		}
	}
	return items
}

// ContextHook is a hook that Claude Code registers.
type ContextHook struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	// Type is "command", "prompt", "agent", "http" or "mcp_tool".
	Type string `json:"type"`
	// Action is the command, the prompt or the tool, with credentials masked. A URL is left out.
	Action string `json:"action,omitempty"`
	// Why is the condition for a hook that not every session has.
	Why string `json:"why,omitempty"`
}

// ContextServer is an MCP server that Claude Code starts or connects to, once the user has approved it.
type ContextServer struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Type is "stdio", "http", "sse" or "ws".
	Type string `json:"type"`
	// Why is the condition for a server that not every session has.
	Why string `json:"why,omitempty"`
}

func active(project *load.Project) ([]ContextHook, []ContextServer) {
	hooks, servers := []ContextHook{}, []ContextServer{}
	for _, file := range project.Active() {
		doc, why := file.Document, secret.Mask(file.When)
		for _, h := range file.Hooks {
			hooks = append(hooks, ContextHook{Path: doc.Path, Line: doc.Text.LineNumber(h.Start), Event: h.Event, Matcher: secret.Mask(h.Matcher), Type: h.Type, Action: secret.Mask(h.Action), Why: why})
		}
		for _, s := range file.Servers {
			servers = append(servers, ContextServer{Path: doc.Path, Line: doc.Text.LineNumber(s.Name.Start), Name: secret.Mask(s.Name.Value), Type: s.Type, Why: why})
		}
	}
	return hooks, servers
}

// ignoredSettings returns the item of a JSON file of which nothing takes effect, or none.
func ignoredSettings(doc *load.Document) []ContextItem {
	why := doc.Why
	if doc.Loads != load.Never {
		if !doc.Settings.Void {
			return nil
		}
		why = strings.ReplaceAll(doc.Settings.WhyVoid, "`", "")
	}
	return []ContextItem{{Path: doc.Path, Type: string(doc.Type), Why: secret.Mask(why)}}
}
