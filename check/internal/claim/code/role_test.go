package code

import (
	"slices"
	"testing"
)

func TestRoles(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       Role
	}{
		{"a.ts", "export async function Xx(a) {", Declaration},
		{"a.ts", "export const Xx = () => {", Declaration},
		{"a.ts", "class A {\n  Xx(a: string) {", Declaration},
		{"a.go", "func (s *Server) Xx() {", Declaration},
		{"a.py", "class A:\n    def Xx(self):", Declaration},
		{"a.rb", "  def self.Xx(a)", Declaration},
		{"a.rs", "pub(crate) fn Xx() {", Declaration},
		{"A.java", "  public List<String> Xx(int a) {", Declaration},
		{"a.c", "#define Xx 1", Declaration},
		{"a.ex", "  defp Xx(a) do", Declaration},
		{"a.clj", "(defn Xx [a]", Declaration},
		{"a.sh", "Xx() {", Declaration},
		{"a.go", "const (\n\tXx = 1", Member},
		{"a.rs", "enum A {\n    Xx,", Member},
		{"a.ts", "call({\n  Xx: 1,", Key},
		{"a.yml", "a:\n  Xx: 1", Key},
		{"a.ts", "register('Xx')", Literal},
		{"a.ts", "function f() {\n  const Xx = 1", Use},
		{"a.ts", "import {\n  Xx,", Use},
		{"a.ts", "  Xx(a, () => {", Use},
		{"a.kt", "  override fun Xx() {", Use},
		{"a.py", "q = \"\"\"\nselect Xx\n\"\"\"", Use},
		{"a.py", "def f():\n    \"\"\"Calls\n    Xx\n    \"\"\"", Comment},
		{"a.go", "f() // func Xx", Comment},
		{"a.sql", "-- Xx", Comment},
	} {
		var got []Role
		for o := range Occurrences(c.file, c.text, "Xx") {
			got = append(got, o.Role())
		}
		if !slices.Equal(got, []Role{c.want}) {
			t.Errorf("%s %q: got %v, want %v", c.file, c.text, got, c.want)
		}
	}
}

func TestAFinderForgetsOnlyTheNamesThatItIsTold(t *testing.T) {
	// The first two are probed for by the same bytes.
	finder := NewFinder(slices.Values([]string{"loadUser", "reloadUser", "init", "seed"}))
	finder.Forget("loadUser")
	finder.Forget("init")
	var found []string
	for name := range finder.In([]byte("init(loadUser, reloadUser, seed)")) {
		found = append(found, name)
	}
	if !slices.Equal(found, []string{"reloadUser", "seed"}) {
		t.Errorf("found %v", found)
	}
}

// FuzzFinder holds the one-pass search to the plain one, and classifies whatever it finds.
func FuzzFinder(f *testing.F) {
	f.Add("class A {\n  load_user(a) { // load_user\n\"load_user\": (", "a.ts")
	f.Fuzz(func(t *testing.T, text, file string) {
		const name = "load_user"
		var found []int
		for _, offset := range NewFinder(slices.Values([]string{name})).In([]byte(text)) {
			o := At(file, []byte(text), offset, name)
			o.Role()
			found = append(found, offset)
		}
		if want := slices.Collect(Offsets(text, name)); !slices.Equal(found, want) {
			t.Errorf("found %v, want %v", found, want)
		}
	})
}
