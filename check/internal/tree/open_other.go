//go:build !unix

package tree

import "os"

// openItself follows no link.
func openItself(abs string) (*os.File, error) {
	if isIrregular(abs) {
		return nil, errNotRegular
	}
	return os.Open(abs)
}
