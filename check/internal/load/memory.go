package load

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// What Claude gets of a memory index.
const (
	MaxIndexLines = 200
	// MaxIndexLength is in UTF-16 units.
	MaxIndexLength = 25_000
)

// AutoMemoryDir returns the folder in which Claude Code keeps its memory of the repository at root, unless a setting moves it.
func AutoMemoryDir(configDir, root string) string {
	const longest = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(root)) {
		hash = hash*31 + int32(unit)
		if unit < 128 && (vocab.IsLetter(byte(unit)) || vocab.IsDigit(byte(unit))) {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) > longest {
		name = strconv.AppendInt(append(name[:longest], '-'), max(int64(hash), -int64(hash)), 36)
	}
	return filepath.Join(configDir, "projects", string(name), "memory")
}

// MemoryDir is AutoMemoryDir, or the folder to which the setting autoMemoryDirectory moves it.
func MemoryDir(moved, home, configDir, root string) string {
	if rest, ok := strings.CutPrefix(moved, "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(moved) {
		return moved
	}
	return AutoMemoryDir(configDir, root)
}

func memoryEntry(origin, dir, file string) *entry {
	if file == indexName {
		return &entry{typ: MemoryIndex, origin: origin, bundle: dir}
	}
	return &entry{typ: MemoryTopic, origin: origin, bundle: dir}
}

func (s *scanner) scanMemoryFolders() {
	scan := func(origin, dir string) {
		dir = filepath.ToSlash(filepath.Clean(dir))
		bundle := s.realFolder(dir)
		s.walk(dir, func(found, resolved string, kind tree.Kind) {
			if file, ok := strings.CutPrefix(found, dir+"/"); ok && hasMarkdownName(file) {
				s.add(memoryEntry(origin, bundle, file), tree.Join(bundle, file), resolved, kind)
			}
		})
	}
	if s.config != "" {
		root := cmp.Or(s.Tree.Repo().MainWorkTree(), s.Tree.Abs(""))
		scan("auto", MemoryDir(s.settings.AutoMemoryDirectory, s.options.HomeDir, s.options.ConfigDir, root))
	}
	for _, dir := range s.options.MemoryDirs {
		scan("folder", dir)
	}
	if s.options.CodexMemory == "" {
		return
	}
	// Codex has two stores. It is given the summary at launch and searches MEMORY.md; the other files are its raw material.
	for _, dir := range []string{s.options.CodexMemory, s.options.CodexMemory + "_v2"} {
		bundle := s.realFolder(filepath.ToSlash(dir))
		for name, typ := range map[string]Type{"memory_summary.md": MemoryIndex, indexName: MemoryTopic} {
			s.walk(tree.Join(bundle, name), func(found, resolved string, kind tree.Kind) {
				s.add(&entry{typ: typ, origin: "codex", bundle: bundle}, found, resolved, kind)
			})
		}
	}
}

func (p *Project) gatherMemories() {
	byDir := map[string]*Memory{}
	for _, doc := range p.Documents {
		if !doc.IsMemory() || doc.leftOut != "" {
			continue
		}
		found := doc.entries[0]
		memory := byDir[doc.Bundle]
		if memory == nil {
			memory = &Memory{Dir: doc.Bundle, Origin: found.origin, Agent: p.agentOf(found)}
			byDir[doc.Bundle], p.Memories = memory, append(p.Memories, memory)
		}
		if doc.Type == MemoryTopic {
			memory.Topics = append(memory.Topics, doc)
		} else {
			memory.Index = doc
			_, doc.CutLine = doc.cutIndex()
		}
	}
	slices.SortFunc(p.Memories, func(a, b *Memory) int { return cmp.Compare(a.Dir, b.Dir) })
}

// agentOf returns the subagent whose `memory` key loads the folder of a memory file, or nil.
func (p *Project) agentOf(file *entry) *Document {
	if file.origin != "agent" {
		return nil
	}
	scope := "project"
	if file.user {
		scope = "user"
	} else if strings.Contains(file.path, "/agent-memory-local/") {
		scope = "local"
	}
	for _, doc := range p.Documents {
		if doc.Type != Subagent || doc.Flaw != NoFlaw || doc.Front.Get("memory").Value != scope {
			continue
		}
		// A plugin's subagent has the plugin's name before its own.
		if doc.Name == file.name || doc.entries[0].plugin && strings.HasSuffix(file.name, "-"+doc.Name) {
			return doc
		}
	}
	return nil
}

// cutIndex returns what Claude gets of a memory index, and the first line that it does not get whole, or 0.
func (d *Document) cutIndex() (text string, cutLine int) {
	source, origin := d.Text.Source, d.entries[0].origin
	start, removed := d.Front.End, d.comments
	switch origin {
	case "agent":
		start, removed = 0, nil
	case "codex":
		return source, 0
	}
	whole := without(source, stretch{start, len(source)}, removed)
	text = strings.TrimSpace(whole)
	end := 0
	for n := 0; n < MaxIndexLines && end < len(text); n++ {
		line, _, _ := strings.Cut(text[end:], "\n")
		end += len(line) + 1
	}
	kept := text[:max(end-1, 0)]
	if fits := firstUnits(kept, MaxIndexLength); len(fits) < len(kept) {
		if lineEnd := strings.LastIndexByte(kept[:len(fits)+1], '\n'); lineEnd > 0 {
			fits = kept[:lineEnd]
		}
		kept = fits
	}
	if len(kept) == len(text) {
		return text, 0
	}
	lost := strings.TrimPrefix(text[len(kept):], "\n")
	offset := start + len(strings.TrimRightFunc(whole, unicode.IsSpace)) - len(lost)
	for _, r := range removed {
		if r.start <= offset {
			offset += r.end - r.start
		}
	}
	cutLine, _ = d.Text.Position(offset)
	return kept, cutLine
}

// cutNotice stands for the warning that Claude Code adds to an index that it has cut.
func (d *Document) cutNotice() string {
	return fmt.Sprintf("%s is cut at line %d of %d, and Claude is told so", path.Base(d.Path), d.CutLine, d.Text.LineCount())
}

// firstUnits returns the start of a text that fits into a number of UTF-16 units, which is how Claude Code measures text.
func firstUnits(text string, units int) string {
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:i]
		}
	}
	return text
}

// Length measures text in UTF-16 units.
func Length(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
