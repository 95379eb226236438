package tree

import (
	"os"
	"runtime"
	"slices"
)

const executableMode = "100755"

// LacksExecuteBit reports whether a file, given by its real path, is known not to be executable in git, or would not be once added.
func (t *Tree) LacksExecuteBit(p string) bool {
	e := t.find(p)
	if e == nil || e.kind != File {
		return false
	}
	if !e.onDisk {
		return !e.executable
	}
	info, err := os.Lstat(t.Abs(p))
	setOnDisk := err != nil || info.Mode()&0o100 != 0 || slices.Contains(t.repo.options.Executable, p)
	if e.id != "" && setOnDisk == e.executable || t.repo.isOn("core.fileMode", runtime.GOOS != "windows") {
		return !setOnDisk
	}
	return e.id != "" && !e.executable
}

// isOn reads one of git's settings, once.
func (r *Repo) isOn(setting string, byDefault bool) bool {
	return r.settings.Get(setting, func() bool {
		value := r.answer("config", "--type=bool", setting)
		return value == "true" || value == "" && byDefault
	})
}
