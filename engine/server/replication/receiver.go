package replication

import (
	"fmt"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/storage/walfile"
)

// ReceiverProcess is the name of a Receiver's process.
const ReceiverProcess = "walreceiver"

// Receiver is a standby's WAL receiver. It is an archive.Stream, and may be started many times.
type Receiver struct {
	Host     host.Scheduler
	Spawn    host.Spawner
	Segments *walfile.Segments
	// Dial connects to the primary, or returns nil if that cannot be reached.
	Dial func() Conn
	// Replayed is how far replay has come.
	Replayed func() pg.LSN
	// Arrived is broadcast after each flush, and as the receiver ends.
	Arrived *host.Signal
	Log     func(message string)

	// Received is the farthest that it has ever flushed.
	Received pg.LSN

	wal               *walfile.Inbound
	process           host.Process
	running, stopping bool
	failing           bool // the last attempt to connect failed, which is logged only once
	reported          Positions
}

// Start implements archive.Stream.
func (r *Receiver) Start(from pg.LSN) {
	r.wal = walfile.NewInbound(r.Segments, from)
	r.running, r.stopping, r.process = true, false, host.NoProcess
	r.Spawn(ReceiverProcess, func() {
		r.process = r.Host.Self()
		r.run(from)
		r.running = false
		r.Arrived.Broadcast(r.Host)
	})
}

// Stop implements archive.Stream.
func (r *Receiver) Stop() {
	r.stopping = true
	r.Wake()
	for r.running {
		r.Arrived.Wait(r.Host, host.WaitStream)
	}
}

// Running implements archive.Stream.
func (r *Receiver) Running() bool { return r.running }

// Flushed implements archive.Stream.
func (r *Receiver) Flushed() pg.LSN { return r.wal.Flushed }

// FlushedBefore implements archive.Stream.
func (r *Receiver) FlushedBefore() pg.LSN { return r.wal.FlushedBefore }

// Wake makes the receiver report its positions now, for a commit that waits to be replayed. It never blocks.
func (r *Receiver) Wake() {
	if r.running {
		r.Host.Unpark(r.process)
	}
}

// run is WalReceiverMain. It writes all that has arrived, and only then flushes.
func (r *Receiver) run(from pg.LSN) {
	conn := r.Dial()
	if conn == nil {
		if !r.failing {
			r.Log("could not connect to the primary server")
		}
		r.failing = true
		return
	}
	r.failing = false
	r.Log(fmt.Sprintf("started streaming WAL from primary at %s", from))
	conn.Send(Message{From: from}, headerBytes)
	r.reported = Positions{}
	for !conn.Ended() {
		if r.stopping {
			conn.Close() // the loop still writes what has arrived: a real receiver would have done so by now
		}
		m, arrived := conn.Receive()
		switch {
		case arrived:
			r.wal.Write(m.WAL)
		case r.wal.Flushed < r.wal.Written:
			r.wal.Flush()
		default:
			r.reply(conn)
			conn.Await(host.Never)
		}
		r.announce(conn)
	}
	r.wal.Close()
	r.announce(conn)
	conn.Close()
}

// announce tells replay and the primary of a flush.
func (r *Receiver) announce(conn Conn) {
	if r.wal.Flushed > r.reported.Flush {
		r.Received = max(r.Received, r.wal.Flushed)
		r.Arrived.Broadcast(r.Host)
		r.reply(conn)
	}
}

func (r *Receiver) reply(conn Conn) {
	now := Positions{r.wal.Written, r.wal.Flushed, r.Replayed()}
	if now != r.reported {
		r.reported = now
		conn.Send(Message{Reply: now}, headerBytes)
	}
}
