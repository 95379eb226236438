package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Options say what to discover.
type Options struct {
	// Dir is the folder that Claude Code is launched in.
	Dir string
	// Include brings back what is left out by default, and a glob that ends in ".md" adds its matches. Exclude wins over it.
	Include, Exclude config.Globs
	// ConfigDir and HomeDir are the user's folders, absolute; empty keeps discovery inside the repository.
	ConfigDir, HomeDir string
	// MemoryDirs are further memory folders, absolute.
	MemoryDirs []string
	// CodexMemory is Codex's memory folder, absolute, or "".
	CodexMemory string
	// Cache shares parsed content between trees. It may be nil.
	Cache *Cache
	// Everything leaves no file out, for showing what Claude gets rather than checking it.
	Everything bool
	// Reads are files that a Session will read. Their folders are searched even if git ignores them.
	Reads []string
}

// Project is the instruction files of one tree.
type Project struct {
	Tree *tree.Tree
	// Documents are sorted by path.
	Documents []*Document
	Memories  []*Memory
	// LeftOut are instruction files that are not checked.
	LeftOut []LeftOut
	// LaunchTokens estimates what Claude gets at launch.
	LaunchTokens int
	// Launch is what Claude gets at launch, in order.
	Launch []Load

	options Options
	// disk also sees the ignored files of a work tree.
	disk     *tree.Tree
	byPath   map[string]*Document
	byHome   map[string][]*entry
	user     []*entry
	settings setup.Options
	// settingsFiles are those that take effect at launch, the weakest first.
	settingsFiles []string
	// packageManifest returns the root's package.json, or nothing.
	packageManifest func() []byte
}

// Find returns the document at a real path among some that are sorted by path, or nil.
func Find(docs []*Document, path string) *Document {
	if i, ok := slices.BinarySearchFunc(docs, path, func(doc *Document, path string) int { return cmp.Compare(doc.Path, path) }); ok {
		return docs[i]
	}
	return nil
}

// LeftOut is a file that is not checked, and why.
type LeftOut struct {
	Path, Reason string
}

// Discover finds and reads the instruction files of a tree. One that cannot be read is an error.
func Discover(t *tree.Tree, options Options) (*Project, error) {
	p := &Project{Tree: t, options: options, disk: t.WithIgnored(), byPath: map[string]*Document{}, byHome: map[string][]*entry{}}
	p.packageManifest = sync.OnceValue(func() []byte {
		manifest, _ := t.Read("package.json")
		return manifest
	})
	if err := p.readSettings(); err != nil {
		return nil, err
	}
	entries, candidates, err := p.scan()
	if err != nil {
		return nil, err
	}
	docs := p.admit(entries)
	if err := p.readAll(docs); err != nil {
		return nil, err
	}
	docs = slices.DeleteFunc(docs, func(doc *Document) bool { return !p.settle(doc) })
	if err := p.followImports(docs); err != nil {
		return nil, err
	}
	p.Documents = p.sorted()
	p.index(entries)
	p.gatherMemories()
	p.decideLoading()
	for _, load := range p.Launch {
		p.LaunchTokens += textfile.Tokens(load.Text)
	}
	if !options.Everything {
		if err := p.addWhatNeverLoads(candidates); err != nil {
			return nil, err
		}
	}
	p.dropLeftOut()
	return p, nil
}

// addWhatNeverLoads adds the files that are checked although Claude Code does not send them. A file keeps the first role that it gets.
func (p *Project) addWhatNeverLoads(candidates []string) error {
	if err := p.addOtherAgents(candidates); err != nil {
		return err
	}
	if err := p.addIncluded(candidates); err != nil {
		return err
	}
	err := p.addLinked()
	p.Documents = p.sorted()
	return err
}

func (p *Project) sorted() []*Document {
	return slices.SortedFunc(maps.Values(p.byPath), func(a, b *Document) int { return cmp.Compare(a.Path, b.Path) })
}

// At returns the instruction file at a path, through links, or nil.
func (p *Project) At(file string) *Document {
	resolved, _ := p.disk.Resolve(file)
	return p.byPath[resolved]
}

// index files the entries that Claude Code itself finds under the folders that they instruct.
func (p *Project) index(entries []*entry) {
	for _, e := range entries {
		switch {
		case e.doc == nil || p.byPath[e.doc.Path] != e.doc || e.flaw != NoFlaw || e.plugin:
		case e.user:
			p.user = append(p.user, e)
		default:
			p.byHome[e.home] = append(p.byHome[e.home], e)
		}
	}
}

// InHome returns the tree's path for a path from the user's home, or "" where the check does not look there.
func (p *Project) InHome(below string) string {
	if p.options.HomeDir == "" {
		return ""
	}
	return p.Tree.Rel(filepath.Join(p.options.HomeDir, below))
}

// Loaded returns the sorted paths of all files whose text Claude Code sends, at launch or on demand, whether or not they are checked.
func (p *Project) Loaded() []string {
	var loaded []string
	for path, doc := range p.byPath {
		if doc.Loads != Never && doc.Type != Settings && doc.Type != Linked {
			loaded = append(loaded, path)
		}
	}
	slices.Sort(loaded)
	return loaded
}
