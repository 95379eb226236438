package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeCollection lets the heap reach 32 MB before the first garbage collection, which most checks then never need.
func postponeCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
