package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "cargo",
	Tasks: &List{
		Family: "cargo", Noun: "package", OfProjects: true, Kin: cargoLock, Lockfile: "Cargo.lock", Proven: true, Shared: true,
		Format: cargoFormat(func(p *Parser, _ node) { p.add(p.Name) }),
		// `-p` also takes any dependency.
		Implies: func(m *Manifests, _, name string) bool {
			return m.Lists(cargoDependents, name) || m.Lists(cargoLock, name)
		},
	},
	Flags: Flags{
		Plain: " -q --quiet -v --verbose --locked --offline --frozen -r --release --lib --bins --examples --tests --benches --all-targets --doc --no-run" +
			" --no-fail-fast --all-features --no-default-features --timings --keep-going --ignore-rust-version --future-incompat-report" +
			" --fix --allow-dirty --allow-staged --no-deps --open --document-private-items --check --no-capture --nocapture ",
		Valued:    " --bin --example --test --bench -F --features --exclude -j --jobs --profile --target --target-dir --message-format --color -E --filterset ",
		Workspace: " -p --package ", AnyWorkspace: " --workspace --all ",
	},
	Read: readCargo,
})

// cargoBuilds are the commands that work on the workspace's own packages. Others are plugins, whose flags are their own.
const cargoBuilds vocab.Words = " build b check c test t run r bench clippy fix fmt doc d rustc rustdoc nextest "

func readCargo(l *Line) {
	args := l.Args
	if len(args) > 0 && strings.HasPrefix(args[0].Text, "+") {
		args = args[1:]
	}
	verb, rest := l.command(args)
	if !cargoBuilds.Has(verb.Text) {
		return
	}
	// What follows the first operand of `run` goes to the program.
	if verb.Text == "run" || verb.Text == "r" {
		l.flags(rest)
	} else {
		l.operands(rest)
	}
	packages := l.unfiltered()
	// People read the docs of indirect dependencies too, which only a lockfile would show.
	packages.MayBeArgument = verb.Text == "doc" || verb.Text == "d"
	for _, spec := range l.valuesOf(l.known.Workspace) {
		if name := spec.Before("@"); !strings.ContainsAny(name.Text, ":#/") {
			packages.task(name)
		}
	}
	for _, target := range cargoTargets {
		l.names(target.list, l.valuesOf(target.flag)...)
	}
	// "a/b" is a feature of a dependency.
	l.names(cargoFeatures, slices.DeleteFunc(l.itemsOf(" -F --features "), func(w shell.Word) bool { return strings.Contains(w.Text, "/") })...)
}

func cargoFormat(list func(*Parser, node)) *Format {
	return &Format{Names: []string{"Cargo.toml"}, ListsDependencies: true, Inactive: "#", Parse: func(p *Parser) {
		root := p.decode(p.Path)
		p.Name = root.get("package", "name").text()
		list(p, root)
	}}
}

// A dependency may be optional, which makes it a feature too.
var cargoFeatures = &List{Family: "cargo feature", Noun: "feature", Shared: true, Format: cargoFormat(func(p *Parser, root node) {
	p.add(append(p.dependencies(), "default")...)
	for name := range root.get("features").members() {
		p.add(name)
	}
})}

var cargoTargets = []struct {
	flag vocab.Words
	list *List
}{
	{" --bin ", cargoTargetList("binary", "bin", "src/bin")},
	{" --example ", cargoTargetList("example", "example", "examples")},
	{" --test ", cargoTargetList("test", "test", "tests")},
	{" --bench ", cargoTargetList("benchmark", "bench", "benches")},
}

// cargoTargetList lists the targets that a manifest declares in a table, and those that Cargo finds in a folder.
func cargoTargetList(noun, table, folder string) *List {
	return &List{Family: "cargo " + noun, Noun: noun, Shared: true, Format: cargoFormat(func(p *Parser, root node) {
		for _, target := range root.get(table).items() {
			p.add(target.get("name").text())
		}
		dir := tree.Join(tree.Parent(p.Path), folder)
		for _, name := range p.Tree.List(dir) {
			if stem, isSource := strings.CutSuffix(name, ".rs"); isSource || p.firstFile(dir, name+"/main.rs") != "" {
				p.add(stem)
			}
		}
		if table == "bin" && p.firstFile(tree.Parent(p.Path), "src/main.rs") != "" {
			p.add(p.Name)
		}
	})}
}

var cargoDependents = dependenciesIn("Cargo.toml")

// cargoLock lists the packages that come from outside the workspace, however indirectly.
var cargoLock = &Format{Names: []string{"Cargo.lock"}, Parse: func(p *Parser) {
	for _, locked := range p.decode(p.Path).get("package").items() {
		if locked.get("source").text() != "" {
			p.add(locked.get("name").text())
		}
	}
}}

// RustEdition is the name of the toolchain entry that holds a crate's edition.
const RustEdition = "edition"

func declareCargo(l *list, root node) {
	for _, own := range []node{root.get("package"), root.get("workspace", "package")} {
		l.add(Own, own.get("name").text(), own.get("version").text())
		if least := own.get("rust-version").text(); least != "" {
			l.add(Toolchain, "rust", ">="+least)
		}
		l.pin(RustEdition, own.get("edition").text())
	}
	holders := []node{root, root.get("workspace")}
	for _, target := range root.get("target").members() {
		holders = append(holders, target)
	}
	for _, holder := range holders {
		for name, wanted := range membersOf(holder.get("dependencies"), holder.get("dev-dependencies"), holder.get("build-dependencies")) {
			l.add(Dependency, name, wanted.version())
			l.add(Dependency, wanted.get("package").text(), wanted.version())
		}
	}
}

func readRustToolchain(l *list, text string) {
	read := pinReader("rust")
	if strings.Contains(text, "[") {
		read = structured(func(l *list, root node) { l.add(Toolchain, "rust", root.get("toolchain", "channel").text()) })
	}
	read(l, text)
}
