// Package version says which build of claudevet this is.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// release is set by the linker: -X github.com/claudevet/claudevet/internal/version.release=v1.2.3.
var release string

// Development is the version of a build that carries none.
const Development = "devel"

// String returns the release, or else the module version that Go recorded, or else Development.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return cmp.Or(release, info.Main.Version)
	}
	return cmp.Or(release, Development)
}
