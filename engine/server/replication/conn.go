package replication

import (
	"walsim/engine/format/pg"
	"walsim/engine/host"
)

// Positions is how far a standby has come, as pg_stat_replication shows it.
type Positions struct{ Write, Flush, Replay pg.LSN }

// Message is what travels between a Sender and a Receiver. One of its fields is set.
type Message struct {
	// From asks for the WAL from there on: START_REPLICATION.
	From pg.LSN
	// WAL is the next bytes, all of one segment.
	WAL []byte
	// Reply is the standby's.
	Reply Positions
}

// Conn is one end of a connection. Only Await blocks.
type Conn interface {
	Send(m Message, bytes int)
	// Writable is false while the other end has too much that it has not read.
	Writable() bool
	// Receive returns the next message, if one has arrived.
	Receive() (Message, bool)
	// Await returns when there may be a message or room for one, when the connection
	// has ended, when the process is unparked, or at the deadline.
	Await(deadline host.Time)
	// Ended reports whether the connection is closed, with nothing left to receive.
	Ended() bool
	Close()
}

// headerBytes is about what a message takes besides its WAL.
const headerBytes = 39
