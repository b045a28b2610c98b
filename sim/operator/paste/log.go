package paste

import (
	"strings"

	"walsim/internal/usertext"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/serverlog"
)

var hasSeverity = usertext.NewWordSet("log: ", "fatal: ", "panic: ", "error: ", "warning: ", "hint: ", "detail: ", "statement: ", "context: ").AnyIn

var reloaded = serverlog.NewPattern(`parameter\s+["»](\w+)["«]\s+(?:changed\s+to|auf)\s+["»]([^"«]*)["«]`)

// readLogLine takes a line in lower case, and the time that its record gives, if
// any. It reports whether the line was a message of interest.
func (r *reader) readLogLine(line, time string) bool {
	e, ok := serverlog.Parse(line, time)
	if ok {
		e.Source, e.Line = r.at.source, r.at.line
		r.events.Add(e)
		r.found++
		return true
	}
	if strings.Contains(line, "parameter") {
		m := reloaded().FindStringSubmatch(line)
		if m != nil && known(m[1]) {
			r.assign(m[1], m[2])
			return true
		}
	}
	if r.unknownRedo.line == 0 && serverlog.LooksLikeRedo(line) {
		r.unknownRedo = r.at
	}
	return false
}

func (r *reader) settleLog() {
	r.events.Merge()
	r.Log = diagnosis.Of(&r.events, diagnosis.Given{
		Redo: r.Redo, SegmentSize: int64(r.number("wal_segment_size")), CheckpointTimeoutS: r.number("checkpoint_timeout"),
	})
	if r.serverVersion != 0 {
		r.Log.Versions = serverlog.Versions{Min: r.serverVersion, Max: r.serverVersion}
	}
	if r.unknownRedo.line != 0 {
		r.note(Ignored, "%s may be about redo, in words that are not known: if so, write it as \"redo starts at X/X\" or \"redo done at X/X\"", r.unknownRedo)
	}
}
