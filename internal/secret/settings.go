package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/internal/lazy"
)

// MaskFile is Mask for a whole file that is copied or sent. It also hides all of a file that IsFile names,
// and in a file of settings any value that is named as a secret, however plain. Length in bytes and line ends stay.
func MaskFile(file, text string) string {
	switch {
	case IsFile(file):
		return hide(text, []Match{{End: len(text)}})
	case slices.Contains(settingsExtensions, strings.ToLower(path.Ext(file))):
		text = hide(text, namedSecrets(text))
	}
	return Mask(text)
}

var settingsExtensions = []string{".yml", ".yaml", ".json", ".jsonc", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml", ".config"}

// secretSetting ends in a value: quoted, or the rest of its word. One that starts with `$` or a bracket only points to a secret.
var secretSetting = lazy.Regexp(`(?i)(?:password|passwd|passphrase|secret|(?:secret|api|access|private)[_-]?key|(?:auth|api|access)[_-]?token)` +
	`["']?[ \t]*[:=>][ \t]*(?:"([^"$\r\n][^"\r\n]*)|'([^'$\r\n][^'\r\n]*)|([^\s"'${\[<,][^\s"'<]*))`)

// namesASecret spares most lines the pattern, which is slow.
func namesASecret(line string) bool {
	return containsAny(strings.ToLower(line), "pass", "secret", "key", "token")
}

func namedSecrets(text string) (matches []Match) {
	offset := 0
	for line := range strings.Lines(text) {
		if namesASecret(line) {
			for _, found := range secretSetting().FindAllStringSubmatchIndex(line, -1) {
				start := max(found[2], found[4], found[6])
				if value := strings.TrimSuffix(line[start:found[1]], ","); !slices.Contains([]string{"true", "false", "null"}, value) {
					matches = append(matches, Match{Start: offset + start, End: offset + start + len(value)})
				}
			}
		}
		offset += len(line)
	}
	return matches
}
