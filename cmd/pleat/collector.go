package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MB, not 4, before it is first
// collected. Most commands then end without a collection, a tenth sooner.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
