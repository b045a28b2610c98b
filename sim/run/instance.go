package run

import (
	"context"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/engine/storage/walfile"
	"walsim/sim/machine"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/vfs"
)

// instance is a machine from boot to crash, and the server on it. It stops at each
// of the server's milestones, so that the caller can look.
type instance struct {
	*machine.Machine
	ctx    context.Context
	server *server.Server

	ready, drained, shutDown bool
	failure                  error
	unforgotten              uint64 // the first segment that forgetWAL has not come to
}

// boot starts a server. config.Notify may be nil.
func boot(ctx context.Context, on *clock.Clock, hardware machine.Config, image *vfs.Image, config server.Config) *instance {
	n := &instance{Machine: machine.Boot(on, hardware, image), ctx: ctx}
	notify := config.Notify
	config.Notify = func(e server.Event) {
		if notify != nil {
			notify(e)
		}
		switch e.Kind {
		case server.Ready:
			n.ready = true
		case server.Drained:
			n.drained = true
		case server.ShutDown:
			n.shutDown = true
		case server.Panicked:
			n.failure = e.Err
		default:
			return
		}
		n.Pause()
	}
	n.server = server.Start(n.Machine, config)
	return n
}

// alive is false once the server has failed or the run was cancelled.
func (n *instance) alive() bool { return n.failure == nil && n.ctx.Err() == nil }

// await runs until a flag is set, and reports whether it was.
func (n *instance) await(flag *bool) bool {
	const slice = 20 * host.Millisecond // between looks at the context
	for !*flag && n.alive() {
		n.Run(n.Time() + slice)
	}
	return *flag
}

// do runs body in a process, until it ends.
func (n *instance) do(name string, body func()) bool {
	var done bool
	n.Spawn(name, func() {
		body()
		done = true
		n.Pause()
	})
	return n.await(&done)
}

// forgetWAL reuses the memory of the segments that this server has filled since an LSN,
// once it has no more use for them itself. No recovery may need them afterwards.
func (n *instance) forgetWAL(since pg.LSN) {
	format := n.server.Format()
	n.unforgotten = max(n.unforgotten, format.Segment(since)+1)
	for ; n.unforgotten < format.Segment(n.server.WALInUseFrom()); n.unforgotten++ {
		n.Forget(walfile.SegmentPath(format, n.unforgotten))
	}
}
