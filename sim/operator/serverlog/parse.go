package serverlog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"walsim/engine/format/pg"
	"walsim/internal/usertext"
)

// phrase is words, and what a line that has them means.
type phrase struct {
	words string
	step  Step
	fault Fault
}

// phrases is in order of precedence.
var phrases = sync.OnceValue(func() (all []phrase) {
	for _, w := range english {
		for _, words := range w.words {
			all = append(all, phrase{words: words, step: w.step})
		}
	}
	// " startet" ends the German for both a start and a refusal, so refusals come first.
	for _, w := range slices.Concat([]wording{{step: Refused}}, english) {
		for _, words := range translated[w.step] {
			all = append(all, phrase{words: words, step: w.step})
		}
	}
	for _, f := range faults {
		for _, words := range f.words {
			all = append(all, phrase{words, Trouble, f.fault})
		}
	}
	return all
})

var phraseSet = sync.OnceValue(func() *usertext.WordSet {
	var words []string
	for _, p := range phrases() {
		words = append(words, p.words)
	}
	return usertext.NewWordSet(words...)
})

var (
	anyLSN = NewPattern(`\b` + LSNPattern)
	// endLSN skips the stale address that some of these messages give first.
	endLSN      = NewPattern(`\b(?:at|bei|lsn) ` + LSNPattern)
	segmentName = NewPattern(`\b[0-9a-f]{8}([0-9a-f]{16})(?:[^.\w]|$)`)
	version     = NewPattern(`postgresql (\d{1,2})(?:\.\d|beta|rc|devel)`)
)

// quotesUser recognises the prefix of a message that may hold a client's own text.
var quotesUser = usertext.NewWordSet("statement:", "error:", "detail:", "context:", " execute ", "anweisung:", "fehler:").AnyIn

// Parse reads a line in lower case. time is what its record gives, if it came as CSV or JSON.
func Parse(line, time string) (e Event, ok bool) {
	line = strings.Join(strings.Fields(line), " ")
	index, start := phraseSet().Find(line)
	if index < 0 {
		return e, false
	}
	found, prefix, message := phrases()[index], line[:start], line[start:]
	e = Event{Step: found.step, Fault: found.fault}
	// The WAL receiver repeats its primary's error.
	quotes := e.Step == WaldumpEnd || e.Step == LastTransaction || strings.Contains(prefix, "could not receive data from wal stream")
	if !quotes && quotesUser(prefix) {
		return e, false
	}
	if e.Step == Refused {
		e.unreadTime = cmp.Or(time, prefix) // most of a flood is dropped, and reading a time is slow
		return e, true
	}
	e.At = findStamp(time)
	if !e.At.Known() {
		e.At = findStamp(prefix)
	}
	return e, e.readFigures(prefix, message)
}

// readFigures reports whether the message has those that its step needs.
func (e *Event) readFigures(prefix, message string) bool {
	switch e.Step {
	case ServerStarts:
		m := version().FindStringSubmatch(prefix + message)
		if m == nil {
			return false // a supervisor's "Starting PostgreSQL Cluster"
		}
		major, _ := strconv.Atoi(m[1])
		e.Versions = Versions{major, major}
	case CleanStart, CleanStandbyStart:
		// In German and Chinese only the last word tells a shutdown from a crash.
		if usertext.ContainsAny(message, "unterbrochen", "中斷") {
			e.Step = Interrupted
		}
	case Interrupted:
		if usertext.ContainsAny(message, "at log time", "bei logzeit") {
			e.Kind = InReplay
		} else if strings.Contains(message, "while in recovery") {
			e.Kind = InCrashRecovery
		}
	case Trouble:
		if strings.Contains(prefix, "panic:") {
			e.Kind = Panic
		} else if usertext.ContainsAny(prefix, "log:", "warning:", "hint:") {
			e.Kind = Complaint
		}
	case Syncing, UnloggedCleanup, UnloggedInit, RedoProgress:
		return e.readProgress(message)
	case RedoStarts, RestartpointAt:
		e.LSN = lsnNear(prefix, message)
		return e.LSN != 0
	case EndOfWAL, WaldumpEnd:
		e.readEndOfWAL(message)
	case RedoDone:
		return e.readRedoDone(prefix, message)
	case CheckpointStarts, RestartpointStarts:
		e.readTrigger(message)
	case CheckpointDone, RestartpointDone:
		e.readCheckpoint(message)
	case CheckpointsTooFrequent:
		e.Elapsed = numbersIn(message).at(0)
	case RestoredSegment, ProcessTitleAt:
		m := segmentName().FindStringSubmatch(prefix + message)
		if m == nil {
			return false // a timeline's history file
		}
		e.Segment, _ = strconv.ParseUint(m[1], 16, 64)
	case LastTransaction, ArchiveRecovery:
		e.Mentioned = findStamp(message)
	case StartupFailed, ProcessCrashed:
		if strings.Contains(message, "signal 9") {
			e.Fault = Killed
		}
	}
	return true
}

func (e *Event) readProgress(message string) bool {
	e.Elapsed, e.Versions.Min = numbersIn(message).at(0), 15
	switch {
	case e.Step == RedoProgress:
		e.LSN = anyLSN.FindLSN(message)
		return e.LSN != 0
	case usertext.ContainsAny(message, "pre-fsync", "pre-syncfs", "(подготовка"):
		e.Kind = PreFsync
	case strings.Contains(message, string(Syncfs)):
		e.Kind = Syncfs
	}
	return e.Elapsed != nil
}

func (e *Event) readEndOfWAL(message string) {
	e.LSN = endLSN.FindLSN(message)
	switch {
	case e.Step == WaldumpEnd:
	case strings.Contains(message, "expected at least"):
		e.Versions.Min = 16
	case strings.Contains(message, ": wanted"):
		e.Versions.Max = 15
	}
}

func (e *Event) readRedoDone(prefix, message string) bool {
	e.LSN = lsnNear(prefix, message)
	e.User, e.System, e.Elapsed = userSeconds.in(message), systemSeconds.in(message), elapsedSeconds.in(message)
	figures := numbersIn(message)
	if e.Elapsed == nil && len(figures) >= 3 && usertext.ContainsAny(message, "cpu", "цп") {
		e.User, e.System, e.Elapsed = figures.at(0), figures.at(1), figures.at(2)
	}
	switch {
	case e.Elapsed != nil:
		e.Versions.Min = 14
	case e.LSN != 0 && !usertext.ContainsAny(message, " s", "..", "…"):
		e.Versions.Max = 13
	}
	return e.LSN != 0 || !strings.HasPrefix(message, "redo done at")
}

// readTrigger relies on the flags, which no language translates.
func (e *Event) readTrigger(message string) {
	switch {
	case e.Step == CheckpointStarts && strings.Contains(message, "end-of-recovery"):
		e.Step = ClosingCheckpointStarts
	case usertext.ContainsAny(message, "force", "shutdown", "immediate"):
		e.Kind = Forced
	case usertext.ContainsAny(message, " wal", " xlog"):
		e.Kind = ByWAL
	case strings.Contains(message, " time"):
		e.Kind = ByTime
	}
}

// readCheckpoint goes by the English labels, which serve a line that was cut
// short, or else by the order of the figures, which is the same in every language.
func (e *Event) readCheckpoint(message string) {
	const buffers, percent, removed, recycled, total, distance = 0, 1, 3, 4, 7, 11
	figures := numbersIn(message)
	switch {
	case strings.Contains(message, "slru") && len(figures) > 2:
		figures = slices.Delete(figures, 2, 3)
		e.Versions.Min = 18
	case strings.Contains(message, "lsn="):
		e.Versions = Versions{16, 17}
	}
	if len(figures) <= distance || strings.Contains(message, "wrote") {
		figures = nil
	}
	pick := func(label figure, position int) *float64 { return cmp.Or(label.in(message), figures.at(position)) }
	count := func(label figure, position int) float64 { return *cmp.Or(pick(label, position), new(0.0)) }
	e.Checkpoint = &Checkpoint{
		Buffers:         int64(count(buffersWritten, buffers)),
		PoolPercent:     count(poolPercent, percent),
		SegmentsCleared: int64(count(removedSegments, removed) + count(recycledSegments, recycled)),
		TotalS:          pick(totalSeconds, total),
		Distance:        int64(count(distanceKB, distance)) << 10,
	}
}

// lsnNear finds a message's position, which Korean puts before its words.
func lsnNear(prefix, message string) pg.LSN {
	const longest = len("ffffffff/ffffffff에서 ")
	if !strings.HasSuffix(prefix, "에서 ") {
		return anyLSN.FindLSN(message)
	}
	return anyLSN.FindLSN(prefix[max(0, len(prefix)-longest):])
}

// redoWords is "redo" as the translations of the server have it.
var redoWords = usertext.NewWordSet("redo", "rejeu", "ré-exécution", "ripetizione", "გამეორება", "重做")

// LooksLikeRedo reports whether a line that Parse does not know may be one of redo's, in other words.
func LooksLikeRedo(line string) bool {
	return redoWords.AnyIn(line) && !usertext.ContainsAny(line, "redo l", "redo-", "wal redo", "redo at", "redo record") &&
		anyLSN().MatchString(line) && !quotesUser(line)
}
