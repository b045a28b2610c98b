package run

import "runtime"

// collect frees the last machine's pages before the next one takes its own. A
// browser never gets memory back, so there the heap must not grow past what is in use.
func collect() {
	if runtime.GOOS == "js" {
		runtime.GC()
	}
}
