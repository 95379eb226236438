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
