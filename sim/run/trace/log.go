package trace

import (
	"fmt"

	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/sim/run/result"
)

// maxLogLines keeps a long run's checkpoints from growing a result without bound.
const maxLogLines = 200

// Log is a lane's server log. Where PostgreSQL has a message for an event it has that wording, which people search for.
type Log struct {
	Lines  []result.LogLine
	Factor Factor
}

// Add writes a line.
func (l *Log) Add(at host.Time, level, message string) {
	if len(l.Lines) == maxLogLines-1 {
		level, message = "NOTICE", "walsim leaves out the rest of this log"
	}
	if len(l.Lines) < maxLogLines {
		l.Lines = append(l.Lines, result.LogLine{AtS: l.Factor.Seconds(at), Level: level, Message: message})
	}
}

// Event writes the lines of an event. redo is the span of redo, once that is done.
func (l *Log) Event(at host.Time, e server.Event, redo Span) {
	f := l.Factor
	say := func(message string) { l.Add(at, "LOG", message) }
	switch c := e.Checkpoint; e.Kind {
	case server.Interrupted:
		say("database system was interrupted")
	case server.Noted:
		say(e.Message)
	case server.BecameConsistent:
		say(fmt.Sprintf("consistent recovery state reached at %s", e.LSN))
	case server.RedoStarts:
		say(fmt.Sprintf("redo starts at %s", e.LSN))
	case server.RedoDone:
		user, system := redo.RedoCPU()
		if e.Err != nil {
			say(e.Err.Error())
		}
		say(fmt.Sprintf("redo done at %s system usage: CPU: user: %.2f s, system: %.2f s, elapsed: %.2f s",
			e.LSN, f.Seconds(user), f.Seconds(system), f.Seconds(redo.To.At-redo.From.At)))
	case server.CheckpointStarts:
		say(fmt.Sprintf("%s starting: %s", c.Kind(), c.Cause))
	case server.CheckpointComplete:
		say(fmt.Sprintf("%s complete: wrote %d buffers; write=%.3f s, sync=%.3f s, total=%.3f s; sync files=%d; redo lsn=%s",
			c.Kind(), f.Count(int64(c.Buffers)), f.Seconds(c.WriteTime), f.Seconds(c.SyncTime), f.Seconds(c.Time), c.SyncedFiles, e.LSN))
	case server.Ready:
		say("database system is ready to accept connections")
	case server.Drained:
		say("on-demand replay complete: no page is pending")
	case server.Panicked:
		l.Add(at, "PANIC", e.Err.Error())
	}
}
