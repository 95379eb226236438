package load

import "path/filepath"

// InHome returns the tree's path for a path from the user's home, or "" where the check does not look there.
func (p *Project) InHome(below string) string {
	if p.options.HomeDir == "" {
		return ""
	}
	return p.Tree.Rel(filepath.Join(p.options.HomeDir, below))
}
