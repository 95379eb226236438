package code

import (
	"slices"
	"testing"
)

func TestRolesAndComments(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       Role
	}{
		{"a.ts", "export async function Xx(a) {", Declared},
		{"a.ts", "export const Xx = () => {", Declared},
		{"a.go", "func (s *Server) Xx() {", Declared},
		{"a.py", "class A:\n    def Xx(self):", Declared},
		{"a.rb", "  def self.Xx(a)", Declared},
		{"a.rs", "pub(crate) fn Xx() {", Declared},
		{"A.java", "  public List<String> Xx(int a) {", Declared},
		{"a.c", "#define Xx 1", Declared},
		{"a.ex", "  defp Xx(a) do", Declared},
		{"a.clj", "(defn Xx [a]", Declared},
		{"a.sh", "Xx() {", Declared},
		{"a.go", "const (\n\tXx = 1", Set},
		{"a.ts", "call({\n  Xx: 1,", Set},
		{"a.yml", "a:\n  Xx: 1", Set},
		{"a.ts", "register('Xx')", Set},
		{".env.example", "# Xx=1", Set},
		{"a.ts", "function f() {\n  const Xx = 1", Used},
		{"a.ts", "import {\n  type Xx,", Used},
		{"a.ts", "  Xx(a, () => {", Used},
		{"a.kt", "  override fun Xx() {", Used},
		{"a.py", "q = {\n  'a':\n  \"\"\"\nselect Xx\n\"\"\"", Used},
		{"a.py", "def f():\n    \"\"\"Doc.\"\"\"\n    return Xx", Used},
		{"a.go", `f(" // ", Xx)`, Used},
		{"a.py", "def f():\n    \"\"\"Calls\n    Xx\n    \"\"\"", Absent},
		{"a.go", "f() // func Xx", Absent},
		{"a.ts", "/**\n * Xx\n */", Absent},
		{"a.sql", "-- Xx", Absent},
		{"a.csproj", "<!--\n  Xx\n-->", Absent},
	} {
		got := Absent
		for o := range Occurrences(c.file, c.text, "Xx") {
			got = o.Role()
		}
		if got != c.want {
			t.Errorf("%s %q: got %v, want %v", c.file, c.text, got, c.want)
		}
	}
}

func TestAFinderForgetsOnlyWhatItsVisitorIsDoneWith(t *testing.T) {
	finder := NewFinder[string]()
	// The first two are probed for by the same bytes.
	for _, name := range []string{"loadUser", "reloadUser", "init", "seed"} {
		finder.Add(name, name)
	}
	var found []string
	visit := func(name string, o Occurrence) bool {
		if o.IsWhole() {
			found = append(found, name)
		}
		return name == "loadUser" || name == "init"
	}
	finder.Search("a.go", []byte("init(loadUser)"), visit)
	found = nil
	finder.Search("a.go", []byte("init(loadUser, reloadUser, seed)"), visit)
	if !slices.Equal(found, []string{"reloadUser", "seed"}) || finder.IsDone() {
		t.Errorf("found %v", found)
	}
}

// FuzzFinder holds the one-pass search to the plain one, and classifies whatever it finds.
func FuzzFinder(f *testing.F) {
	f.Add("class A {\n  load_user(a) { // load_user\n\"load_user\": (", "a.ts")
	f.Fuzz(func(t *testing.T, text, file string) {
		const name = "load_user"
		finder := NewFinder[string]()
		finder.Add(name, name)
		var found []int
		finder.Search(file, []byte(text), func(_ string, o Occurrence) bool {
			if o.IsWhole() {
				o.Role()
				o.InComment()
				found = append(found, o.start)
			}
			return false
		})
		if want := slices.Collect(Offsets(text, name)); isWorthSearching(file, []byte(text)) && !slices.Equal(found, want) {
			t.Errorf("found %v, want %v", found, want)
		}
	})
}

func TestAnIndexAnswersAsASearchDoes(t *testing.T) {
	const text = "See src/a.go, ./run and `npm run build:all`; a_b -> src/ab.go"
	holds := Indexed(text)
	// The first rounds are answered without the index.
	for range 50 {
		for _, name := range []string{"src/a.go", "src/b.go", "./run", "run build", "npm run b", "a", "b", "->", "=>", "", "x See", "ab.go x"} {
			if got, want := holds(name), Holds(text, name); got != want {
				t.Fatalf("%q: got %t, want %t", name, got, want)
			}
		}
	}
}
