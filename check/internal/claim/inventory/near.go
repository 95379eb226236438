package inventory

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Folder returns the folder whose code a manifest is for.
func Folder(manifest string) string {
	folder := tree.Parent(manifest)
	for _, holder := range []string{"gradle/wrapper", "gradle", "requirements", ".claude-plugin", ".config"} {
		if rest, ends := strings.CutSuffix(folder, holder); ends && (rest == "" || strings.HasSuffix(rest, "/")) {
			return strings.TrimSuffix(rest, "/")
		}
	}
	return folder
}

// concerns reports whether a manifest lies above or below a page's folder, rather than in another part of the repository.
func concerns(on *claim.Page, manifest string) bool {
	home := Home(on)
	if home == "" {
		return true
	}
	folder := Folder(manifest)
	return tree.Within(folder, home) || tree.Within(home, folder)
}

// Home returns the folder that a page speaks of.
func Home(on *claim.Page) string {
	if tree.IsAbs(on.Doc.Home) {
		return ""
	}
	return on.Doc.Home
}

// Near returns the items of a key in the manifests that concern a page, those nearest to the top first.
func (inv *Inventory) Near(on *claim.Page, key string) []Item {
	var near []Item
	for _, item := range inv.byKey[key] {
		if concerns(on, item.File) {
			near = append(near, item)
		}
	}
	slices.SortStableFunc(near, func(a, b Item) int { return strings.Count(a.File, "/") - strings.Count(b.File, "/") })
	return near
}
