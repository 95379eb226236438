package load

import "slices"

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
