// Package crash turns a panic into an error, so that broken code neither passes for silent code nor skips the cleaning up.
package crash

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/claudevet/claudevet/internal/secret"
)

// Error is a panic and the line that raised it.
type Error struct{ Site, Cause string }

func (e *Error) Error() string { return "crashed at " + e.Site + ": " + e.Cause }

// Catch runs work, and returns its panic as an *Error. A panic with an *Error keeps its first site.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{Site: site(), Cause: secret.Mask(fmt.Sprint(cause))}
		}
	}()
	work()
	return nil
}

// site names the line that panicked. Only a deferred function that has just recovered may call it.
func site() string {
	const ownFrames = 2
	for skip := ownFrames; ; skip++ {
		pc, file, line, ok := runtime.Caller(skip)
		if !ok {
			return "an unknown place"
		}
		// The sync package raises a panic anew, and once inlined its functions bear the caller's name.
		if !strings.HasPrefix(runtime.FuncForPC(pc).Name(), "runtime.") && path.Base(path.Dir(file)) != "sync" {
			return fmt.Sprintf("%s:%d", path.Base(file), line)
		}
	}
}
