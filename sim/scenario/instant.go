package scenario

import "slices"

// Instant is a state of the server in which a crash is hard to recover from.
type Instant string

// The instants.
const (
	InCheckpoint     Instant = "checkpoint"
	InPageSplit      Instant = "page-split"     // logged, but not yet in the parent
	InSegmentSwitch  Instant = "segment-switch" // between one WAL file and the next
	InTruncation     Instant = "truncation"
	InSpanningRecord Instant = "spanning-record" // only its first WAL page is written
	InRedo           Instant = "redo"
	InDrain          Instant = "drain"
	InRestartpoint   Instant = "restartpoint"
	InPromotion      Instant = "promotion" // from the end of a standby's or a restore's redo until it opens
)

// Instants lists them.
var Instants = []Instant{InCheckpoint, InPageSplit, InSegmentSwitch, InTruncation, InSpanningRecord, InRedo, InDrain, InRestartpoint, InPromotion}

// InRecovery reports whether the instant comes only after the first crash.
func (i Instant) InRecovery() bool {
	return slices.Index(Instants, i) >= slices.Index(Instants, InRedo)
}
