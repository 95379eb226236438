package symbols

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// sort is a sort of name: what defines one, and what shows that it is still there.
type sort struct {
	// spellings returns the forms that a name may have in code.
	spellings func(name string) []string
	// defines returns how surely an occurrence defines the name, and code.Use or less if it does not.
	defines func(*code.Occurrence) code.Role
	// keeps reports whether an occurrence shows that the name is still there.
	keeps func(*code.Occurrence) bool
	// isUnmistakable is set where a name is too unusual to be removed from the code and stay in the text by chance.
	isUnmistakable bool
}

func asWritten(name string) []string { return []string{name} }

// inEveryCase gives "dry-run" also as "dry_run", "dryRun" and "DryRun", from which frameworks derive it.
func inEveryCase(name string) []string {
	words := strings.Split(name, "-")
	pascal := ""
	for _, word := range words {
		pascal += strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
	}
	all := []string{name, strings.Join(words, "_"), words[0] + pascal[len(words[0]):], pascal}
	slices.Sort(all)
	return slices.Compact(all)
}

// alsoInLowerCase gives "IN_PROGRESS" also as "in_progress", since texts shout the values of an enum.
func alsoInLowerCase(name string) []string {
	if code.IsShouted(name) {
		return []string{name, strings.ToLower(name)}
	}
	return []string{name}
}

func isCode(o *code.Occurrence) bool { return !o.InComment() }

func onlyAs(roles ...code.Role) func(*code.Occurrence) code.Role {
	return func(o *code.Occurrence) code.Role {
		if role := o.Role(); slices.Contains(roles, role) {
			return role
		}
		return code.Use
	}
}

var (
	identifiers = &sort{spellings: alsoInLowerCase, defines: (*code.Occurrence).Role, keeps: isCode, isUnmistakable: true}
	// types and calls are single words. A word that is called is used everywhere, so only a declaration keeps it.
	types = &sort{spellings: asWritten, defines: onlyAs(code.Declaration), keeps: isCode}
	calls = &sort{spellings: asWritten, defines: onlyAs(code.Declaration), keeps: func(o *code.Occurrence) bool {
		const longWord = 10
		return o.Role() >= code.Key || isCode(o) && (len(o.Name) >= longWord || strings.HasPrefix(o.After, "(") && !strings.HasSuffix(o.Before, "."))
	}}
	keys = &sort{spellings: inEveryCase, keeps: isCode, defines: func(o *code.Occurrence) code.Role {
		if !strings.ContainsAny(o.Name, "-.") || isPartOfLongerKey(o) || isPackageOrJob(o) {
			return code.Use
		}
		return onlyAs(code.Key, code.Literal)(o)
	}}
	// A route is often put together from a prefix and its last part, so that part keeps it.
	routes = &sort{
		spellings: func(name string) []string { return []string{name, path.Base(name)} },
		defines:   declaredIf(definesRoute),
		keeps: func(o *code.Occurrence) bool {
			return isCode(o) && (strings.HasSuffix(o.Before, "/") || o.IsQuoted() || strings.HasSuffix(o.Before, " :"))
		},
	}
	flags       = &sort{spellings: inEveryCase, defines: declaredIf(definesFlag), keeps: keepsFlag}
	subcommands = &sort{spellings: inEveryCase, defines: declaredIf(definesSubcommand), keeps: keepsSubcommand}
)

func declaredIf(defines func(*code.Occurrence) bool) func(*code.Occurrence) code.Role {
	return func(o *code.Occurrence) code.Role {
		if defines(o) && vocab.IsSource(o.File) && isCode(o) {
			return code.Declaration
		}
		return code.Use
	}
}

func isPartOfLongerKey(o *code.Occurrence) bool {
	return strings.HasSuffix(o.Before, "-") || strings.HasPrefix(o.After, "-")
}

// isPackageOrJob is true where a name with dashes is more often a package, a label or a runner of someone else's.
func isPackageOrJob(o *code.Occurrence) bool {
	return strings.HasPrefix(o.File, ".") || !vocab.IsSource(o.File) && o.Role() != code.Key
}

func holdsAny(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func opensString(before string) bool {
	return strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
}

// call returns the line up to the name, or for a name that starts its line the line that opens the call.
func call(o *code.Occurrence) string {
	if strings.Trim(o.Before, " \t\"'-") == "" {
		return o.Opener()
	}
	return o.Before
}

func definesRoute(o *code.Occurrence) bool {
	lead, isRooted := strings.CutSuffix(o.Before, "/")
	isWhole := isRooted && opensString(lead) && strings.Contains(o.Name, "/") && opensString(o.After[:min(1, len(o.After))])
	return isWhole && holdsAny(call(o), "route", "app.", "mapping(", "handle", "mux.", "path(")
}

func definesFlag(o *code.Occurrence) bool {
	lead, dashed := strings.CutSuffix(o.Before, "--")
	switch {
	case strings.HasPrefix(o.After, "-"):
		return false
	case dashed && (strings.HasPrefix(o.After, ")") || strings.HasPrefix(o.After, "=*)")):
		return !strings.ContainsAny(lead, "($") // a branch of a shell's `case`
	case dashed:
		return holdsAny(call(o), "option(", "add_argument(", "case ", "== ", ".on(")
	case o.IsQuoted():
		return holdsAny(o.Before, "flags().", "flag.", "long = ", ".long(") && !holdsAny(o.Before, ".get", ".changed", ".lookup", ".mark", ".set(")
	case !strings.HasPrefix(o.After, ":"):
		return false
	}
	// A field or parameter from which a framework derives the flag.
	return holdsAny(o.LineAbove(), "#[arg(long", "#[clap(long") || holdsAny(o.After, "typer.option(") && !strings.Contains(o.After, `"--`)
}

func keepsFlag(o *code.Occurrence) bool {
	if strings.HasPrefix(o.After, "-") {
		return false
	}
	isDerivable := code.IsCompound(o.Name) || strings.Contains(o.Name, "-")
	isFlag := isDerivable || strings.HasSuffix(o.Before, "--") || definesFlag(o) ||
		strings.HasPrefix(o.After, ":") && holdsAny(o.Opener()+o.LineAbove()+o.After, "arg", "option", "flag")
	return isFlag && isCode(o)
}

func definesSubcommand(o *code.Occurrence) bool {
	endsWord := o.After != "" && strings.ContainsAny(o.After[:1], "\"' ")
	isRegistered := opensString(o.Before) && endsWord && holdsAny(call(o), ".command(", "add_parser(", "add_typer(", "use: ", "subcommand(")
	isNamedByFunction := strings.HasSuffix(o.Before, "def ") && holdsAny(o.LineAbove(), ".command()")
	isVariant := strings.TrimSpace(o.Before) == "" && vocab.IsUpper(o.Name[0]) && vocab.Extension(o.File) == "rs" && holdsAny(o.Opener(), "enum ") && holdsAny(o.Opener(), "command")
	return isRegistered || isNamedByFunction || isVariant
}

func keepsSubcommand(o *code.Occurrence) bool {
	isDispatched := o.IsQuoted() && holdsAny(o.Before, "case ", "== ", "alias", "name")
	return (definesSubcommand(o) || isDispatched || strings.Contains(o.Name, "-") && o.IsQuoted()) && isCode(o)
}
