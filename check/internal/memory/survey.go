package memory

// Survey is what only a look at the memory of all projects shows.
type Survey struct {
	// Gone holds the memory folders whose project folder is not on the disk.
	Gone map[string]bool
	// Keepers lists, by gist, the projects that keep a preference. Those that are gone come last.
	Keepers map[string][]Keeper
}

// Keeper is where one memory folder keeps a preference.
type Keeper struct {
	Dir, File string
	Line      int
}
