package names

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// shape is how a name looks, which says what counts as an occurrence of it.
type shape struct {
	spellings func(name string) []string
	// keeps reports whether an occurrence of a spelling may be the name. In doubt it is.
	keeps func(name string, o code.Occurrence) bool
	// owns returns how surely such an occurrence shows the name to be the project's own. It is nil where something else shows that.
	owns func(name string, o code.Occurrence) code.Role
}

var (
	// identifiers have several words: `loadUser`, `MAX_SIZE`.
	identifiers = &shape{alsoInLowerCase, isWhole, func(name string, o code.Occurrence) code.Role {
		role := o.Role()
		before, _ := o.Neighbours()
		switch isMember := before == '.' && role == code.Used; {
		case isMember: // of what, nothing tells
			return code.Absent
		case o.Text != name:
			return min(role, code.Set)
		}
		return role
	}}
	// words are single ones, which any code may have by chance.
	words = &shape{alsoInLowerCase, isWhole, func(name string, o code.Occurrence) code.Role {
		return setIf(o.Text == name && (o.Role() >= code.Set || o.OpensString() && vocab.IsLower(name[0])))
	}}
	// keys have dashes.
	keys = &shape{inEveryCase, isWholeKey, func(name string, o code.Occurrence) code.Role {
		// In the settings of tools, a name with dashes is more often someone else's package, label or runner.
		return setIf(o.Text == name && o.Role() >= code.Set && !strings.HasPrefix(o.File, "."))
	}}
	subcommands = &shape{
		inEveryCase,
		func(name string, o code.Occurrence) bool {
			return isWholeKey(name, o) && (o.OpensString() || o.Role() >= code.Set || strings.TrimSpace(o.Before()) == "")
		},
		func(_ string, o code.Occurrence) code.Role { return setIf(o.OpensString() && vocab.IsSource(o.File)) },
	}
	// flags are known without their first dashes. Many parsers take them so, or derive them from a field.
	flags = &shape{
		inEveryCase,
		func(name string, o code.Occurrence) bool {
			return isWholeKey(name, o) && (strings.Contains(name, "-") || strings.HasSuffix(o.Before(), "--") || isBareFlag(o))
		},
		func(_ string, o code.Occurrence) code.Role {
			lead, isDashed := strings.CutSuffix(o.Before(), "--")
			isParsed := isDashed && (opensOption().MatchString(lead) || strings.HasPrefix(o.After(), ")"))
			return setIf(vocab.IsSource(o.File) && (isParsed || isBareFlag(o)))
		},
	}
	// phrases are any other text that the code held in a string: a route, a dotted key, a label, the start of a command line.
	phrases = &shape{
		func(name string) []string {
			// A route or a key is often put together from a prefix and its last part.
			return []string{name, name[max(0, strings.LastIndexAny(name[:len(name)-1], "/.")):]}
		},
		isWhole,
		func(name string, o code.Occurrence) code.Role {
			before := o.Before()
			inString := (strings.Count(before, `"`)+strings.Count(before, "'")+strings.Count(before, "`"))%2 == 1
			return setIf(o.Text == name && inString && vocab.IsSource(o.File))
		},
	}
	ports = &shape{
		func(port string) []string { return []string{port} },
		func(port string, o code.Occurrence) bool {
			return o.IsWhole() && isPortIn(o.Before()+port+o.After(), port)
		},
		func(string, code.Occurrence) code.Role { return code.Set },
	}
	// products are kept by any name that they are a part of, as `StripeClient` and `REDIS_URL`, and packageNames only by the whole.
	products = &shape{spellings: asPackage, keeps: func(_ string, o code.Occurrence) bool {
		before, after := o.Neighbours()
		startsWord := !vocab.IsLetter(before) || vocab.IsLower(before) && vocab.IsUpper(o.Text[0])
		return startsWord && !vocab.IsLower(after) && mayUsePackage(o) && (!toolchain.IsManifest(o.File) || isWholePackage(o))
	}}
	packageNames = &shape{spellings: asPackage, keeps: func(name string, o code.Occurrence) bool {
		isMarked := o.Text == name && vocab.IsUpper(name[0]) || !vocab.IsSource(o.File) || o.OpensString() || isImport(o.Before())
		return isWholePackage(o) && mayUsePackage(o) && (isMarked || !isOrdinary(name))
	}}
)

// opensOption matches what stands before the long flag in "--dry-run" and "-n, --dry-run".
var opensOption = lazy.Regexp(`["'](-\w,? )?$`)

// isLoose is true for what any text is full of, so that only a change can show it to be a name.
func (s *shape) isLoose() bool { return s == words || s == phrases || s == ports }

func setIf(holds bool) code.Role {
	if holds {
		return code.Set
	}
	return code.Absent
}

func isWhole(_ string, o code.Occurrence) bool { return o.IsWhole() }

func isWholeKey(_ string, o code.Occurrence) bool {
	_, after := o.Neighbours()
	return o.IsWhole() && after != '-'
}

func isWholePackage(o code.Occurrence) bool {
	before, after := o.Neighbours()
	return o.IsWhole() && before != '-' && after != '-' && !strings.HasSuffix(o.Before(), "@types/")
}

func isBareFlag(o code.Occurrence) bool {
	if o.Role() < code.Set {
		return false
	}
	lines := strings.Split(strings.ToLower(o.Lead()), "\n")
	near := strings.Join(lines[max(0, len(lines)-2):], " ")
	return slices.ContainsFunc([]string{"flag", "option", "long"}, func(word string) bool { return strings.Contains(near, word) })
}

// mayUsePackage is false for the files that list packages, or keep the names of the past, without using them.
func mayUsePackage(o code.Occurrence) bool {
	name := path.Base(o.File)
	isList := vocab.Words(" go.mod pnpm-workspace.yaml dependabot.yml ").Has(name) || strings.HasSuffix(name, "ignore")
	isData := strings.HasSuffix(name, ".json") && !toolchain.IsManifest(o.File) || strings.HasSuffix(name, ".sql")
	namesSettings := !vocab.IsSource(name) && strings.HasPrefix(o.After(), ".json")
	return !isList && !isData && !namesSettings && !strings.Contains(o.File, "migrat") && tree.IsOwnCode(o.File) && !tree.IsSample(o.File) && !tree.IsFixture(o.File)
}

// alsoInLowerCase gives "IN_PROGRESS" also as "in_progress", since texts shout an enum's values and capitalise products.
func alsoInLowerCase(name string) []string {
	if vocab.IsUpper(name[0]) {
		return []string{name, strings.ToLower(name)}
	}
	return []string{name}
}

// inEveryCase gives "dry-run" also as "dry_run", "dryRun" and "DryRun", from which frameworks derive it.
func inEveryCase(name string) []string {
	parts := strings.Split(name, "-")
	pascal := ""
	for _, part := range parts {
		pascal += strings.ToUpper(part[:min(1, len(part))]) + part[min(1, len(part)):]
	}
	return distinct(name, strings.Join(parts, "_"), parts[0]+pascal[len(parts[0]):], pascal)
}

func asPackage(name string) []string {
	dashed := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(name))
	joined := strings.ReplaceAll(dashed, "-", "")
	return distinct(append(inEveryCase(dashed), name, joined, strings.ToUpper(joined))...)
}

func distinct(all ...string) []string {
	slices.Sort(all)
	return slices.Compact(all)
}
