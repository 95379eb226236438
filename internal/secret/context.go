package secret

import (
	"net/netip"
	"slices"
	"strings"
)

// longestValue bounds what is read after a name or scheme.
const longestValue = 512

// passwordInURL finds the password in scheme://user:password@host, given the offset of "://".
func passwordInURL(text string, i int) Match {
	start := i + len("://")
	authority := text[start:min(start+longestValue, len(text))]
	if end := strings.IndexAny(authority, " \t\r\n/\"'`"); end >= 0 {
		authority = authority[:end]
	}
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon {
		return Match{}
	}
	const shortest = 8
	password := authority[colon+1 : at]
	if len(password) < shortest || strings.ContainsAny(password, "<>{}[]") || password[0] == '$' ||
		!strings.ContainsAny(password, "0123456789") && !looksRandom(password) {
		return Match{}
	}
	host := strings.ToLower(authority[at+1 : runEnd(authority, at+1, ".-")])
	live := isRemote(host) && looksRandom(password) && !isPlaceholder(password) && !containsAny(strings.ToLower(password), "pass", "secret")
	return Match{Start: start + colon + 1, End: start + at, Kind: "a password in a URL", live: live, use: host}
}

func isRemote(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return !address.IsLoopback() && !address.IsUnspecified()
	}
	reserved := func(suffix string) bool { return strings.HasSuffix(host, suffix) }
	return strings.Contains(host, ".") && !containsAny(host, "example", "your", "xxx") &&
		!slices.ContainsFunc([]string{".local", ".localhost", ".test", ".invalid", ".docker.internal"}, reserved)
}

// assignedValue finds a random value that the colon or equals sign at i gives to a name such as API_KEY.
func assignedValue(text string, i int) Match {
	const padding, longestName = " \t\"'`*", 64
	start := i + 1
	for start < min(len(text), i+8) && strings.IndexByte(padding, text[start]) >= 0 {
		start++
	}
	m := randomValue(text, start, "a key or password")
	if m.End == 0 {
		return Match{}
	}
	before := strings.TrimRight(text[max(i-longestName, 0):i], padding)
	m.use = before[strings.LastIndexFunc(before, func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) && r != '_' && r != '-' })+1:]
	name := strings.ToLower(m.use)
	if name == "key" && strings.HasSuffix(strings.ToLower(before), "api key") {
		name = "apikey"
	}
	name = strings.NewReplacer("_", "", "-", "").Replace(name)
	endsName := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	switch {
	case slices.ContainsFunc([]string{"apikey", "secret", "secretkey", "secretaccesskey", "password", "passwd", "apitoken", "authtoken", "accesstoken"}, endsName):
		m.live = m.live && !containsAny(name, "public", "publishable", "anon", "example", "sample", "test", "dev", "local", "mock")
	case endsName("token"), endsName("privatekey"):
		m.live = false
	default:
		return Match{}
	}
	return m
}

// randomValue bounds the machine-made string at start. One with an issuer's prefix is left to its format, which knows more.
func randomValue(text string, start int, kind string) Match {
	const shortest = 20
	window := text[:min(start+longestValue, len(text))]
	end := runEnd(window, start, "+/-_")
	value := text[start:end]
	if len(value) < shortest || !isAlnum(value[0]) || !strings.ContainsAny(value, "0123456789") || !looksRandom(value) || readsAsWords(value) {
		return Match{}
	}
	if token, _ := prefixedToken(window, start); token.Kind != "" {
		return Match{}
	}
	cutShort := strings.HasPrefix(text[end:], "...") || strings.HasPrefix(text[end:], "…")
	public := slices.ContainsFunc([]string{"pk_", "phc_", "0x", "AIza", "eyJ"}, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
	return Match{Start: start, End: end, Kind: kind, live: !cutShort && !public && !isPlaceholder(value)}
}
