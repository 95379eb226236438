package publicapi

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// releasedList is kept as a file, since a clone need not hold the released commit.
const releasedList = "released.txt"

func publicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	out, err := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "../../check", "../../check/finding", "../../report", "../../annotate").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(file) }).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// TestReleasedNamesStay adds today's names to the list if RELEASE is set.
func TestReleasedNamesStay(t *testing.T) {
	stored, err := os.ReadFile(releasedList)
	if err != nil {
		t.Fatal(err)
	}
	today := List(publicPackages(t))
	for _, line := range Broken(strings.Split(strings.TrimSpace(string(stored)), "\n"), today) {
		t.Errorf("this was released, and is gone or changed: %s", line)
	}
	if os.Getenv("RELEASE") != "" && !t.Failed() {
		if err := os.WriteFile(releasedList, []byte(strings.Join(today, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func listSource(t *testing.T, source string) []string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package shop\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("example.com/shop", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return List([]*types.Package{pkg})
}

func TestWhatCountsAsBroken(t *testing.T) {
	const released = "const Limit = 3; type Cart struct { Items int `json:\"items\"`; owner string }; func (c Cart) Total() int { return 0 }; func Open(name string) {}"
	for _, c := range []struct{ old, new, broken string }{
		{"func Open", "func open", "shop.Open"},
		{"name string", "name string, more ...int", "shop.Open"},
		{"Items int", "Items int64", "shop.Cart.Items"},
		{"Items int", "Count int", "shop.Cart.Items"},
		{`"items"`, `"count"`, "shop.Cart.Items"},
		{"(c Cart)", "(c *Cart)", "shop.Cart.Total"},
		{"= 3", "= 4", "shop.Limit"},
		{"name string", "path string", ""},
		{"owner string", "Coupon string", ""},
		{"func Open", "func Close() {}; func Open", ""},
	} {
		var names []string
		for _, line := range Broken(listSource(t, released), listSource(t, strings.Replace(released, c.old, c.new, 1))) {
			names = append(names, strings.Fields(line)[0])
		}
		if !slices.Equal(names, strings.Fields(c.broken)) {
			t.Errorf("%q for %q breaks %v, want %q", c.new, c.old, names, c.broken)
		}
	}
}
