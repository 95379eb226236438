package toolchain

import (
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "cargo",
	Tasks: &List{
		Family: "cargo", Noun: "package", OfProjects: true, Proven: true, Shared: true, Implies: isCargoDependency,
		Format: cargoFormat(func(p *Parser, file *cargoFile) { p.add(file.Package.Name) }),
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

type cargoDependencies struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

type cargoTarget struct{ Name string }

type cargoFile struct {
	Package struct{ Name string }
	cargoDependencies
	Target                    map[string]cargoDependencies
	Features                  map[string]any
	Bin, Example, Test, Bench []cargoTarget
}

func (f *cargoFile) dependencies() map[string]any {
	all := map[string]any{}
	for _, group := range append(slices.Collect(maps.Values(f.Target)), f.cargoDependencies) {
		maps.Copy(all, group.Dev)
		maps.Copy(all, group.Build)
		maps.Copy(all, group.Dependencies)
	}
	return all
}

func cargoFormat(list func(*Parser, *cargoFile)) *Format {
	return &Format{Names: []string{"Cargo.toml"}, ListsDependencies: true, Parse: func(p *Parser) {
		var file cargoFile
		p.decodeTOML(&file)
		p.Name = file.Package.Name
		list(p, &file)
	}}
}

// An optional dependency is a feature too.
var cargoFeatures = &List{Family: "cargo feature", Noun: "feature", Shared: true, Format: cargoFormat(func(p *Parser, file *cargoFile) {
	p.add(append(slices.Collect(maps.Keys(file.Features)), "default")...)
	for name, options := range file.dependencies() {
		if options, _ := options.(map[string]any); options["optional"] == true {
			p.add(name)
		}
	}
})}

var cargoTargets = []struct {
	flag vocab.Words
	list *List
}{
	{" --bin ", cargoTargetList("binary", "src/bin", func(f *cargoFile) []cargoTarget { return f.Bin })},
	{" --example ", cargoTargetList("example", "examples", func(f *cargoFile) []cargoTarget { return f.Example })},
	{" --test ", cargoTargetList("test", "tests", func(f *cargoFile) []cargoTarget { return f.Test })},
	{" --bench ", cargoTargetList("benchmark", "benches", func(f *cargoFile) []cargoTarget { return f.Bench })},
}

// cargoTargetList lists the targets that a manifest declares, and those that Cargo finds in a folder.
func cargoTargetList(noun, folder string, declared func(*cargoFile) []cargoTarget) *List {
	return &List{Family: "cargo " + noun, Noun: noun, Shared: true, Format: cargoFormat(func(p *Parser, file *cargoFile) {
		for _, target := range declared(file) {
			p.add(target.Name)
		}
		dir := tree.Join(tree.Parent(p.Path), folder)
		for _, name := range p.Tree.List(dir) {
			if stem, isSource := strings.CutSuffix(name, ".rs"); isSource || p.firstFile(dir, name+"/main.rs") != "" {
				p.add(stem)
			}
		}
		if folder == "src/bin" && p.firstFile(tree.Parent(p.Path), "src/main.rs") != "" {
			p.add(file.Package.Name)
		}
	})}
}

var cargoDependents = cargoFormat(func(p *Parser, file *cargoFile) { p.add(slices.Collect(maps.Keys(file.dependencies()))...) })

// cargoLock lists the packages that come from outside the workspace, however indirectly.
var cargoLock = &Format{Names: []string{"Cargo.lock"}, Parse: func(p *Parser) {
	var lock struct {
		Package []struct{ Name, Source string }
	}
	p.decodeTOML(&lock)
	for _, locked := range lock.Package {
		if locked.Source != "" {
			p.add(locked.Name)
		}
	}
}}

// isCargoDependency knows that `-p` also takes any dependency.
func isCargoDependency(m *Manifests, _, name string) bool {
	return m.findAnywhere(cargoDependents, name).Reach == Here || m.findAnywhere(cargoLock, name).Reach == Here
}
