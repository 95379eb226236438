//go:build !unix

package atomicfile

import "io/fs"

// Owner returns the ids that leave an owner as it is, since files have none here.
func Owner(fs.FileInfo) (user, group int) { return -1, -1 }
