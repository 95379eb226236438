package process

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipe lets a program write a megabyte ahead, instead of stalling while its reader's cores are busy.
func WidenPipe(pipe io.Reader) {
	if raw, err := pipe.(*os.File).SyscallConn(); err == nil {
		// A pipe that stays narrow is only slower.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
