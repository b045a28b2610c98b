// Command worker is the program that simulates, in a Web Worker.
package main

import (
	"walsim/web/job"
	"walsim/web/simulate"
	"walsim/web/worker"
)

func main() {
	var session simulate.Session
	worker.Serve(
		job.Run.Handle(session.Handle),
	)
}
