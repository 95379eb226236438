package parallel

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/claudevet/claudevet/internal/secret"
)

// Crash is a panic and the line that raised it. As an error, it neither passes for silence nor skips the cleaning up.
type Crash struct{ Site, Cause string }

func (e *Crash) Error() string { return "crashed at " + e.Site + ": " + e.Cause }

// Catch runs work, and returns its panic as a *Crash. A panic with a *Crash keeps its first site.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Crash:
			err = cause
		default:
			err = &Crash{Site: site(), Cause: secret.Mask(fmt.Sprint(cause))}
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
