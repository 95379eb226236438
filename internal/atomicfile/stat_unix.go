//go:build unix

package atomicfile

import (
	"io/fs"
	"syscall"
)

// Owner returns whom a file on disk belongs to. That matters in a container that runs as root over a user's files.
func Owner(file fs.FileInfo) (user, group int) {
	stat := file.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

// IsHardLinked reports whether a file has another name, which would keep the old content if this one were replaced.
func IsHardLinked(name string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(name, &stat) == nil && stat.Nlink > 1
}
