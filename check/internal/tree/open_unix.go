//go:build unix

package tree

import (
	"os"
	"syscall"
)

// openItself follows no link and waits for no FIFO. The flags spare a look beforehand, which is a quarter of the cost of a small file.
func openItself(abs string) (*os.File, error) {
	file, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil && isIrregular(abs) {
		return nil, errNotRegular
	}
	return file, err
}
