//go:build unix

package check_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check"
)

func TestAnInterruptedFetchLeavesNoProcess(t *testing.T) {
	f := newForked(t)
	f.job.Checkout(f.job.Commit, "--depth=1")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	hungUp := make(chan bool, 1)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		// The connection lasts as long as git's helper, which would wait for a minute.
		select {
		case <-r.Context().Done():
			hungUp <- true
		case <-time.After(40 * time.Second):
			hungUp <- false
		}
	}))
	defer silent.Close()
	event := f.pull()
	event.URL = silent.URL
	if _, _, err := event.Run(ctx, check.Options{Dir: f.job.Workspace}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if !<-hungUp {
		t.Error("git's helper outlived the check")
	}
}
