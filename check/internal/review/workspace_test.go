package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCopyHoldsNoSecret(t *testing.T) {
	token := "ghp" + "_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3"
	files := map[string]string{
		".claude/settings.json": `{"env": {"GH_TOKEN": "` + token + `"}}`, "src/client.ts": "login('" + token + "')", "compose.yml": "DB_PASSWORD: plum-walrus",
		".npmrc": "plum-walrus", "web/.envrc": "plum-walrus", "tls/a.pem": "plum-walrus", "tls/a.key": "plum-walrus", "infra/prod.tfvars": "plum-walrus",
	}
	archive := "-- CLAUDE.md --\nText.\n"
	for name, content := range files {
		archive += "-- " + name + " --\n" + content + "\n"
	}
	tr := newTrial(t, archive)
	var copies strings.Builder
	tr.reply = func(c call) string {
		for name := range files {
			content, err := os.ReadFile(filepath.Join(c.Dir, name))
			if copies.Write(content); err != nil {
				t.Error(err)
			}
		}
		return answer(0.01)
	}
	tr.run()
	holds(t, copies.String(), "!"+token, "!plum-walrus", "login('ghp_****", "DB_PASSWORD: ****")
}
