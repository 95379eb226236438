package secret

import "testing"

func TestValuesUnderEnvAndHeadersAreMasked(t *testing.T) {
	for _, c := range [][2]string{
		{`{"env": {"A": "one", "B": 22}, "args": ["env"], "x": "y"}`, `{"env": {"A": "***", "B": **}, "args": ["env"], "x": "y"}`},
		{`{"a": {"headers": {"X": "b}\"cd"}, "url": "u"}}`, `{"a": {"headers": {"X": "******"}, "url": "u"}}`},
		{`{"env": "A=b", "c": "d"}`, `{"env": "***", "c": "d"}`},
		{`{"env": ["A=b"]}`, `{"env": ["***"]}`},
		{"// a\n{\"env\": {\"A\": bare:word,\n\"B\": \"open\n}, \"c\": 1}", "// a\n{\"env\": {\"A\": ****:****,\n\"B\": \"****\n}, \"c\": 1}"},
		{`{'env': {'A': 'one'}}`, `{'env': {***: *****}}`},
		{"---\nmcpServers:\n  - a:\n      env:\n        A: one\n      headers: {B: c}\n      url: u\n---\nenv: kept\n", "---\nmcpServers:\n  - a:\n      env:\n        A: ***\n      headers: ******\n      url: u\n---\nenv: kept\n"},
		{"# pasted\n```json\n{\"env\": {\"A\": \"one\"}}", "# pasted\n```json\n{\"env\": {\"A\": \"***\"}}"},
		{`Set {"env": {"CI": "1"}} first.`, `Set {"env": {"CI": "1"}} first.`},
	} {
		if got := Mask(c[0]); got != c[1] {
			t.Errorf("got  %s\nwant %s", got, c[1])
		}
	}
}
