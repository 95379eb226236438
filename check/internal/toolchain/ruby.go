package toolchain

var (
	gemLine     = newPattern(`(?m)(?:^\s*(?:gem|pod)|\.add_\w*dependency)[ (]+(?:["']|%q<)([\w./-]+)["'>](?:\.freeze)?(?:\s*,\s*\[?["']([^"']*)["'])?`)
	rubyVersion = newPattern(`(?m)(?:^\s*ruby[ (]+|\.required_ruby_version\s*=[^"'\n]*)["']([^"']+)["']`)
	gemName     = newPattern(`\.name\s*=\s*["']([^"']+)["']`)
	gemVersion  = newPattern(`\.version\s*=\s*["']([^"']+)["']`)
	lockedGem   = newPattern(`(?m)^ {4}([\w.-]+) \((\d[\w.]*)`)
)

// readRuby reads a Gemfile, a gemspec or a Podfile.
func readRuby(l *list, text string) error {
	text = withoutComments(text, "#")
	l.add(Own, gemName.first(text), gemVersion.first(text))
	l.pin("ruby", rubyVersion.first(text))
	for _, gem := range gemLine.all(text) {
		l.add(Dependency, gem[1], gem[2])
	}
	return nil
}

// readGemfileLock gives the versions that a Gemfile mostly leaves out.
func readGemfileLock(l *list, text string) error {
	for _, gem := range lockedGem.all(text) {
		l.add(Pinned, gem[1], gem[2])
	}
	return nil
}
