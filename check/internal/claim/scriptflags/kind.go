// Package scriptflags gives a kind of package names to its rule.
package scriptflags

import "github.com/claudevet/claudevet/check/internal/claim/names"

// Kind is names.ScriptFlag.
var Kind = names.ScriptFlag
