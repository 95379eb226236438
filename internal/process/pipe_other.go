//go:build !linux

package process

import "io"

// WidenPipe does nothing, since only Linux can.
func WidenPipe(io.Reader) {}
