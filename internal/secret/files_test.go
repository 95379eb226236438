package secret_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/secret"
)

func TestFilesAreToldByName(t *testing.T) {
	for _, c := range []struct {
		files           string
		isFile, isStore bool
	}{
		{".env api/.env.local prod.env .ENV config/secrets.yml credentials.json /home/a/.aws/credentials .git/config id_rsa .netrc", true, true},
		{".npmrc web/.envrc tls/server.pem example.com.key default.key infra/prod.tfvars terraform.tfstate .git/FETCH_HEAD .kube/config deploy_rsa", true, false},
		{".env.example .envrc.sample prod.tfvars.example secrets.md src/secrets.ts credentials id_rsa.pub src/env.ts keys.go .gitignore config.json", false, false},
	} {
		for file := range strings.FieldsSeq(c.files) {
			if isFile, isStore := secret.IsFile(file), secret.IsStore(file); isFile != c.isFile || isStore != c.isStore {
				t.Errorf("%s: IsFile is %v and IsStore is %v", file, isFile, isStore)
			}
		}
	}
}

func TestAWholeFileIsMaskedByItsSort(t *testing.T) {
	for _, c := range [][3]string{
		{"web/.npmrc", "a=b\r\nc\n", "***\r\n*\n"},
		{"compose.yml", "DB_PASSWORD: plum,walrus\n- API_KEY=plum\nsecret: 'a b'\n", "DB_PASSWORD: ***********\n- API_KEY=****\nsecret: '***'\n"},
		{"app.json", `{"password": "plum", "port": 1}`, `{"password": "****", "port": 1}`},
		{"pom.xml", "<password>plum</password>\n", "<password>****</password>\n"},
		{"ci.yml", "password: ${{ secrets.DB }}\nsecret: true\nsecret:\n  name: a\npassword_length: 8\n", ""},
		{"login.go", "password = read()\n", ""},
	} {
		if got := secret.MaskFile(c[0], c[1]); got != cmp.Or(c[2], c[1]) {
			t.Errorf("%s: got %q", c[0], got)
		}
	}
}
