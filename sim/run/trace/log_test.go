package trace

import (
	"strings"
	"testing"
)

func TestALongLogSaysThatItWasCut(t *testing.T) {
	log := Log{Factor: 1}
	for range 2 * maxLogLines {
		log.Add(0, "LOG", "checkpoint starting: wal")
	}
	if last := log.Lines[len(log.Lines)-1].Message; len(log.Lines) != maxLogLines || !strings.Contains(last, "leaves out") {
		t.Errorf("the log has %d lines, and ends with %q", len(log.Lines), last)
	}
}
