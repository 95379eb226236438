package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// Owner returns the ids that leave an owner as it is, since files have none here.
func Owner(fs.FileInfo) (user, group int) { return -1, -1 }

// IsHardLinked reports whether a file has another name, which would keep the old content if this one were replaced.
func IsHardLinked(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}
