package versions

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// pin is the version that a manifest asks for.
type pin struct {
	file, text string
	// release is the first that the text names.
	release release
	// isLeast is set where later releases will do, and isUnknown where no release can be read.
	isLeast, isUnknown bool
}

func (s *statement) agrees(p pin) bool {
	switch order := slices.Compare(s.release[:], p.release[:]); {
	case order == 0:
		return true
	case order > 0:
		return p.isLeast || p.admits(s.release)
	}
	// "React 18+" is true of React 19, but "Go 1.21+" will not build what needs 1.24.
	return s.orLater && (!s.isToolchain || !p.isLeast && p.text[0] != '>')
}

// admits reports whether a range such as `18.x - 22.x` takes in a release.
func (p pin) admits(r release) bool {
	const latest = 999
	allowed, err := semver.NewConstraint(p.text)
	if err != nil {
		return p.text[0] == '>'
	}
	first, last := semver.New(uint64(r[0]), uint64(max(r[1], 0)), 0, "", ""), semver.New(uint64(r[0]), latest, latest, "", "")
	if r[1] >= 0 {
		last = semver.New(uint64(r[0]), uint64(r[1]), latest, "", "")
	}
	return allowed.Check(first) || allowed.Check(last)
}

func pinsOf(m mention) []pin {
	var pins []pin
	p := m.Claim.product
	add := func(file, text string, isLeast bool) {
		if text = strings.TrimSpace(text); text != "" {
			r, length := parseRelease(strings.TrimLeft(text, "^~>=v "), p.parts)
			pins = append(pins, pin{file, text, r, isLeast, length == 0 || r[p.parts-1] < 0})
		}
	}
	inManifests := func(format *toolchain.Format, isLeast bool) {
		for _, manifest := range m.Manifests.All(format) {
			add(manifest.Path, manifest.Dependencies[p.source], isLeast)
		}
	}
	lineAfter := func(name, prefix string) {
		for _, file := range m.Tree.Named(name) {
			raw, _ := m.Tree.Read(file) // a file that cannot be read pins nothing
			if _, rest, found := strings.Cut("\n"+string(raw), "\n"+prefix); found {
				line, _, _ := strings.Cut(rest, "\n")
				add(file, strings.TrimSuffix(strings.TrimSpace(line), ")"), false)
			}
		}
	}
	switch p.source {
	case "go":
		inManifests(toolchain.GoMod, true)
	case "ruby":
		lineAfter(".ruby-version", "")
	case "rails":
		lineAfter("Gemfile.lock", "    rails (")
	case "python":
		inManifests(toolchain.Pyproject, true)
	case "node":
		inManifests(toolchain.PackageJSON, false)
		lineAfter(".nvmrc", "")
	default:
		inManifests(toolchain.PackageJSON, false)
	}
	// The message cites the nearest; if that is a test's, the text may speak of something else.
	slices.SortStableFunc(pins, func(a, b pin) int {
		return len(tree.Relative(m.Doc.Home, a.file)) - len(tree.Relative(m.Doc.Home, b.file))
	})
	if len(pins) > 0 && vocab.IsTest(pins[0].file) {
		return nil
	}
	return pins
}
