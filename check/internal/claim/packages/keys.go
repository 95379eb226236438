package packages

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// ownVersion is the key of the version of any of the repository's own packages. No name has it.
const ownVersion = "(own)"

// Key is what the spellings of a name share: "React Hook Form" and `react-hook-form` have the same.
func Key(name string) string {
	key := make([]byte, 0, len(name))
	for i := range len(name) {
		switch b := name[i]; {
		case vocab.IsUpper(b):
			key = append(key, b-'A'+'a')
		case vocab.IsLower(b) || vocab.IsDigit(b):
			key = append(key, b)
		}
	}
	return string(key)
}

const (
	// affixes tell a package's language or packaging, and people leave them out: "Drizzle" is `drizzle-orm`.
	affixes vocab.Words = " js ts rs py rb go python node swift org io dev hq ui orm css core cli sdk client server api lib ktx kt bom jvm android runtime framework starter plugin gradle maven binary mcp doc docs "
	// hosts name a framework that a package is made for: "TanStack Query" is `@tanstack/react-query`.
	hosts vocab.Words = " react vue svelte solid flutter django pytest "
	// sharedScopes publish many products, so their name alone stands for none.
	sharedScopes vocab.Words = " types google microsoft apache github androidx com org net "
)

var isAffix = affixes.Indexed()

// otherNames holds, by a package's key, what people call it where no rule could tell.
var otherNames = map[string][]string{
	"go": {"golang"}, "golang": {"go"}, "node": {"nodejs"}, "nodejs": {"node"}, "rust": {"msrv", "rustc"}, "java": {"jdk", "jvm"}, "dotnet": {"net"},
	"erlang": {"otp"}, "agp": {"androidgradleplugin"}, "postgres": {"postgresql"}, "mongo": {"mongodb"}, "tailwindcss": {"tailwind"},
	"reactdom": {"react"}, "edition": {"rustedition"}, "torch": {"pytorch"}, "scikitlearn": {"sklearn"}, "beautifulsoup4": {"beautifulsoup"},
}

// keysOf returns the keys of the names that an entry goes by.
func keysOf(e toolchain.Entry) []string {
	full := Key(e.Name)
	keys := []string{full}
	switch e.Role {
	case toolchain.Own:
		if keys = append(keys, Key(lastName(e.Name))); e.Version != "" {
			keys = append(keys, ownVersion)
		}
	case toolchain.Toolchain:
		keys = append(keys, otherNames[full]...)
	default:
		keys = append(append(keys, otherNames[full]...), shortKeys(e.Name)...)
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" })
}

func shortKeys(name string) []string {
	if strings.HasPrefix(name, "@types/") {
		return nil // left behind, they keep no library in use
	}
	owner, last := ownerOf(name), lastName(name)
	words := wordsOf(last)
	bare := withoutAffixes(words)
	keys := []string{Key(last), join(bare), Key(last) + "js"}
	// A product's packages start with its name: `sentry-rails`, `spring-boot-starter-web`.
	if len(bare) > 1 && name[0] != '@' && isProductName(bare[0]) {
		keys = append(keys, Key(bare[0]), join(bare[:2]))
	}
	if len(bare) > 1 && (hosts.Has(bare[0]) || sharedScopes.Has(bare[0])) {
		bare = bare[1:]
		keys = append(keys, join(bare))
	}
	if product := strings.TrimSuffix(join(withoutAffixes(wordsOf(owner))), "js"); product != "" && !sharedScopes.Has(product) {
		keys = append(keys, product+join(bare), product+Key(last))
		// A Go module's owner is a person, and a library in a group is one of many.
		if strings.HasPrefix(name, "@") || len(bare) == 0 {
			keys = append(keys, product, Key(owner))
		}
	}
	return slices.DeleteFunc(keys, isAffix)
}

func isProductName(word string) bool {
	return len(word) > 2 && !vocab.IsOrdinary(word) && !sharedScopes.Has(word)
}

// partsOf splits a name into its host, scope or group and the package's own name, without Go's "/v2".
func partsOf(name string) []string {
	separators := "/:"
	if isReverseDomain := strings.HasPrefix(name, "com.") || strings.HasPrefix(name, "org.") || strings.HasPrefix(name, "io."); isReverseDomain && !strings.Contains(name, ":") {
		separators = "."
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(separators, r) })
	if n := len(parts); n > 1 && strings.TrimRight(parts[n-1], "0123456789") == "v" {
		return parts[:n-1]
	}
	return parts
}

func lastName(name string) string {
	if parts := partsOf(name); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return ""
}

func ownerOf(name string) string {
	if parts := partsOf(name); len(parts) > 1 {
		owner := parts[len(parts)-2]
		return owner[strings.LastIndexByte(owner, '.')+1:]
	}
	return ""
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("@-_.", r) })
}

func withoutAffixes(words []string) []string {
	for len(words) > 0 && isAffix(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for len(words) > 0 && isAffix(words[0]) {
		words = words[1:]
	}
	return words
}

func join(words []string) string { return Key(strings.Join(words, "")) }

// IsOwnName reports whether a key is that of a package's very name, with or without its scope, rather than a shorter one.
func (i Item) IsOwnName(key string) bool { return key == Key(i.Name) || key == Key(lastName(i.Name)) }
