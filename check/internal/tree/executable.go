package tree

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const executableMode = "100755"

// fileMode holds whether git takes the execute bit from the disk.
type fileMode struct {
	once    sync.Once
	trusted bool
}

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
	if e.id != "" && setOnDisk == e.executable || t.repo.trustsFileMode() {
		return !setOnDisk
	}
	return e.id != "" && !e.executable
}

func (r *Repo) trustsFileMode() bool {
	r.fileMode.once.Do(func() {
		r.fileMode.trusted = runtime.GOOS != "windows"
		if r.HasGit {
			// Git fails where the setting is absent, which leaves the default.
			if setting, err := r.git("config", "--type=bool", "core.fileMode"); err == nil {
				r.fileMode.trusted = strings.TrimSpace(setting) == "true"
			}
		}
	})
	return r.fileMode.trusted
}
