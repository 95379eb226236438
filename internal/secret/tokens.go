package secret

import (
	"encoding/base64"
	"strings"
)

// format is a family of tokens that its issuer marks with a prefix.
type format struct {
	kind string
	// prefixes are separated by spaces.
	prefixes string
	// extra is what the body holds besides letters and digits, and least is its shortest length.
	extra string
	least int
	// live judges a body that is no placeholder; nil asks only that it looks random.
	live func(body string) bool
}

var formats = []format{
	{"an Anthropic key", "sk-ant-", "-_", 32, nil},
	{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", "-_", 32, nil},
	{"an OpenRouter key", "sk-or-v1-", "", 32, nil},
	{"an API key", "sk- gsk_ xai- pplx- r8_ tvly- tvly-dev-", "", 32, nil},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "", 30, nil},
	{"a GitHub token", "github_pat_", "_", 40, nil},
	{"a GitLab token", "glpat- gldt- glrt-", "-_", 20, nil},
	{"a Slack token", "xoxb- xoxp- xoxa- xoxs- xapp-", "-", 30, func(body string) bool { return looksRandom(body[strings.LastIndexByte(body, '-')+1:]) }},
	{"a Slack webhook", "hooks.slack.com/services/", "/", 40, nil},
	{"a Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", "/-_", 60, nil},
	{"an AWS access key", "AKIA ASIA", "", 16, func(body string) bool { return len(body) == 16 && body == strings.ToUpper(body) }},
	{"a Google client secret", "GOCSPX-", "-_", 24, nil},
	// Firebase and Maps publish these keys by design.
	{"a Google API key", "AIza", "-_", 35, never},
	{"a Stripe key", "sk_live_ rk_live_", "", 20, nil},
	{"a Stripe test key", "sk_test_ rk_test_", "", 20, never},
	{"a webhook secret", "whsec_", "+/", 30, nil},
	{"an npm token", "npm_", "", 36, nil},
	{"a PyPI token", "pypi-AgE", "-_", 50, nil},
	{"a Hugging Face token", "hf_", "", 34, nil},
	{"a SendGrid key", "SG.", "-_.", 60, nil},
	{"a DigitalOcean token", "dop_v1_ doo_v1_", "", 60, nil},
	{"a Shopify token", "shpat_ shpss_ shpca_", "", 32, nil},
	{"a Linear key", "lin_api_", "", 36, nil},
	{"a Notion token", "ntn_", "", 40, nil},
	{"a Supabase token", "sbp_", "", 40, nil},
	{"a Docker token", "dckr_pat_", "-_", 24, nil},
	{"a Vault token", "hvs.", "-_", 24, nil},
	{"an Atlassian token", "ATATT3", "-_=", 60, nil},
	{"a Figma token", "figd_", "-_", 36, nil},
	{"a service-role token", "eyJ", "-_.", 60, isServiceRole},
}

func never(string) bool { return false }

type prefixed struct {
	prefix string
	*format
}

var formatsByInitial = func() (table [128][]prefixed) {
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			table[prefix[0]] = append(table[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return table
}()

// prefixedToken reads the word at i, and returns the token that starts there, if any, and the word's end.
func prefixedToken(text string, i int) (m Match, next int) {
	for _, f := range formatsByInitial[text[i]] {
		if i+1 == len(text) || text[i+1] != f.prefix[1] || !strings.HasPrefix(text[i:], f.prefix) {
			continue
		}
		start := i + len(f.prefix)
		end := runEnd(text, start, f.extra)
		body := strings.TrimRight(text[start:end], f.extra)
		if len(body) < f.least {
			continue
		}
		live := f.live
		if live == nil {
			live = looksRandom
		}
		return Match{Start: start, End: start + len(body), Kind: f.kind, live: !isPlaceholder(body) && live(body)}, end
	}
	// In a JSON string a token may follow an escaped line end.
	if i > 0 && text[i-1] == '\\' {
		return Match{}, i + 1
	}
	return Match{}, runEnd(text, i, "")
}

// isServiceRole picks out the one kind of JSON Web Token that is surely secret: most in documents are expired or public.
func isServiceRole(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 || !looksRandom(parts[2]) {
		return false
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // what decodes before an error is enough
	return strings.Contains(string(claims), `"service_role"`) && !strings.Contains(string(claims), "supabase-demo")
}

const keyMarker = "PRIVATE KEY"

// privateKey reads the body of a PEM key whose marker is at i. The body may be indented, quoted or part of a JSON string.
func privateKey(text string, i int) (m Match, next int) {
	next = i + len(keyMarker)
	rest, opens := strings.CutPrefix(strings.TrimPrefix(text[next:], " BLOCK"), "-----")
	if !opens || !strings.Contains(text[max(i-len("BEGIN ENCRYPTED "), 0):i], "BEGIN ") {
		return Match{}, next
	}
	const fullLine, shortestKey = 40, 60
	size := 0
	for at := len(text) - len(rest); ; {
		start := skipLineBreak(text, at)
		at = runEnd(text, start, "+/=")
		// A short line belongs to the key only as its last.
		last := at-start < fullLine
		if at == start || last && (size == 0 || !strings.HasPrefix(text[skipLineBreak(text, at):], "-----")) {
			break
		}
		if size == 0 {
			m.Start = start
		}
		if m.End, size = at, size+at-start; last {
			break
		}
	}
	if size < shortestKey || !looksRandom(text[m.Start:m.End]) {
		return Match{}, next
	}
	m.Kind, m.live = "a private key", !strings.HasPrefix(text[m.End:], "...")
	return m, m.End
}

func skipLineBreak(text string, i int) int {
	for i < len(text) {
		switch {
		case strings.IndexByte(" \t\r\n>", text[i]) >= 0:
			i++
		case strings.HasPrefix(text[i:], `\n`), strings.HasPrefix(text[i:], `\r`):
			i += 2
		default:
			return i
		}
	}
	return i
}
