package risk

import (
	"math"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
)

// role is what a changed file is for.
type role uint8

const (
	manifest role = iota
	code
	guide
	test
	// generated also covers records, such as changelogs and plans, and translations.
	generated
	// instructions are what is ranked, so their text is no evidence.
	instructions
)

var (
	manifestName = lazy.Regexp(`(?i)^(package\.json|composer\.json|go\.mod|pom\.xml|mix\.exs|pubspec\.yaml|requirements.*\.txt|` +
		`(gem|make|just|rake|docker)file|taskfile.*|.*compose.*\.ya?ml|.*\.(toml|gradle|gradle\.kts|gemspec|csproj))$`)
	dataPath   = lazy.Regexp(`(?i)(^|/)(locales?|i18n)/|\.(svg|map|jsonl|csv|po)$`)
	recordPath = lazy.Regexp(`(?i)(^|/)(plans?/|archive/|\.changeset/|changelog|changes\.|history\.)`)
	guideName  = lazy.Regexp(`(?i)\.(mdx?|rst|txt|adoc)$`)
)

func roleOf(p string) role {
	switch name := path.Base(p); {
	case tree.IsGenerated(p), tree.IsVendored(p), dataPath().MatchString(p), guideName().MatchString(name) && recordPath().MatchString(p):
		return generated
	case tree.IsTest(p):
		return test
	case manifestName().MatchString(name):
		return manifest
	case guideName().MatchString(name):
		return guide
	}
	return code
}

// source is a changed file as evidence.
type source struct {
	*tree.FileDiff
	role   role
	weight float64
	// shares is set once an instruction line has one of its terms.
	shares bool
}

func newSource(f *tree.FileDiff, role role) *source {
	lines := 0
	for _, h := range f.Hunks {
		lines += len(h.Removed) + len(h.Added)
	}
	return &source{FileDiff: f, role: role, weight: roleWeights[role] * math.Pow(1+float64(lines)/smallEdit, -sizeDamping)}
}

func isImport(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch first {
	case "import", "from", "use", "using", "require", "package", "#include":
		return true
	}
	return false
}
