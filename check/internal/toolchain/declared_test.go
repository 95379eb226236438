package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/internal/textfile"
)

type sample struct{ file, text, want string }

func samples(t testing.TB) (all []sample) {
	archive, err := txtar.ParseFile("testdata/manifests.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i+1 < len(archive.Files); i += 2 {
		all = append(all, sample{archive.Files[i].Name, string(archive.Files[i].Data), string(archive.Files[i+1].Data)})
	}
	return all
}

func describe(entries []Entry) string {
	roles := map[Role]string{Dependency: "dependency", Configured: "configured", Pinned: "pinned", Toolchain: "toolchain", Own: "own", Server: "server"}
	var lines strings.Builder
	for _, e := range entries {
		fmt.Fprintln(&lines, strings.TrimSpace(roles[e.Role]+" "+e.Name+" "+e.Version))
	}
	return lines.String()
}

func TestDeclared(t *testing.T) {
	for _, s := range samples(t) {
		forms := map[string]string{
			"plain":         s.text,
			"from Windows":  "\ufeff" + strings.ReplaceAll(s.text, "\n", "\r\n"),
			"only returns":  strings.ReplaceAll(s.text, "\n", "\r"),
			"pasted":        strings.ReplaceAll(s.text, " ", "\u00a0"),
			"no last break": strings.TrimSuffix(s.text, "\n"),
		}
		for form, text := range forms {
			entries, err := Declared(s.file, textfile.Decode([]byte(text)).Source)
			if got := describe(entries); err != nil || got != s.want {
				t.Errorf("%s, %s: got %v\n%swant\n%s", s.file, form, err, got, s.want)
			}
		}
	}
}

func TestTheKeysOfSetupCfgMayBeInCapitals(t *testing.T) {
	entries, err := Declared("setup.cfg", "[metadata]\nName = harbor\nVersion = 1.2\n[options]\nINSTALL_REQUIRES =\n    attrs\n")
	if got := describe(entries); err != nil || got != "dependency attrs\nown harbor 1.2\n" {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestADamagedManifestIsAnErrorRatherThanEmpty(t *testing.T) {
	for _, file := range []string{"package.json", "Cargo.toml", "pubspec.yaml", "pom.xml", "go.mod"} {
		if _, err := Declared(file, "<<<<<<< HEAD\n{[(\": :\n"); err == nil {
			t.Errorf("%s was read", file)
		}
	}
}

func FuzzParse(f *testing.F) {
	all := samples(f)
	for i, s := range all {
		f.Add(uint(i), s.text)
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		entries, _ := Declared(all[which%uint(len(all))].file, text)
		for _, e := range entries {
			if e.Name == "" && e.Role != Own {
				t.Errorf("%+v has no name", e)
			}
		}
	})
}

func TestAFilesNameSaysWhatItDeclares(t *testing.T) {
	const project = "<Project><PropertyGroup><Version>1.2</Version></PropertyGroup></Project>"
	for _, s := range []sample{
		{"src/Harbor.csproj", project, "own Harbor 1.2\n"},
		{"Directory.Build.props", project, "own  1.2\n"},
		{"api/.python-version", "3.12\n", "toolchain python 3.12\n"},
		{"rust-toolchain", "1.80\n", "toolchain rust 1.80\n"},
		{"rust-toolchain", "[toolchain]\nchannel = '1.80'\n", "toolchain rust 1.80\n"},
		{"requirements/version.txt", "1.2\n", "own  1.2\n"},
		{".schema-version", "3\n", ""},
	} {
		if entries, err := Declared(s.file, s.text); err != nil || describe(entries) != s.want {
			t.Errorf("%s: got %v\n%swant\n%s", s.file, err, describe(entries), s.want)
		}
	}
}
