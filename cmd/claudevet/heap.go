package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects garbage once the heap has doubled: too often for a small check, and too late for a large one.
// A check instead gets a fixed room above what it holds, or a third of that if it is more.
const (
	firstCollection = 32 << 20
	room            = 20 << 20
	leastPercent    = 33
)

func paceCollection() {
	if os.Getenv("GOGC") == "" {
		const defaultFirstCollection = 4 << 20
		setPace(100 * firstCollection / defaultFirstCollection)
	}
}

// setPace holds until the next collection, which frees the marker and so sets the pace anew.
func setPace(percent uint64) {
	debug.SetGCPercent(int(percent))
	marker := new([32]byte)
	runtime.AddCleanup(marker, func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		const least = 4 << 20
		setPace(max(100*room/max(live[0].Value.Uint64(), least), leastPercent))
	}, struct{}{})
}
