package toolchain

var (
	mixApp        = newPattern(`\bapp:\s*:(\w+)`)
	mixVersion    = newPattern(`(?:\bversion:|@version)\s*"(\d[^"]*)"`)
	mixElixir     = newPattern(`\belixir:\s*"([^"]+)"`)
	mixDependency = newPattern(`\{\s*:(\w+)\s*,\s*(?:"([~<>=\d][^"]*)"|(?:git|github|path|in_umbrella|only):)`)
)

func readMix(l *list, text string) error {
	text = withoutComments(text, "#")
	l.add(Own, mixApp.first(text), mixVersion.first(text))
	if version := mixElixir.first(text); version != "" {
		l.add(Toolchain, "elixir", version)
	}
	for _, dependency := range mixDependency.all(text) {
		l.add(Dependency, dependency[1], dependency[2])
	}
	return nil
}
