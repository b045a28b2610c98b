package route

import (
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/server/replication"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/hardware"
	"walsim/sim/machine/kernel"
	"walsim/sim/machine/network"
	"walsim/sim/scenario"
)

// window is the most that Linux lets a TCP socket hold unread, by default: the last figure of tcp_rmem.
const window = 6 * hardware.MiB

// Link is the network between a primary and its standby.
type Link struct {
	plan    scenario.StandbyPlan
	scale   hardware.Scale
	primary *kernel.Kernel
	serve   func(replication.Conn)

	cut, down bool                              // the network is cut; the primary is down
	atPrimary *network.End[replication.Message] // nil until the standby has connected
}

// NewLink joins a standby to a primary, on which serve starts a WAL sender.
func NewLink(plan scenario.StandbyPlan, scale hardware.Scale, primary *kernel.Kernel, serve func(replication.Conn)) *Link {
	return &Link{plan: plan, scale: scale, primary: primary, serve: serve}
}

// Dial connects a standby's machine, or returns nil if the primary cannot be reached.
func (l *Link) Dial(standby *kernel.Kernel) replication.Conn {
	if l.cut || l.down {
		return nil
	}
	l.Disconnect()
	wire := network.Link{Latency: l.plan.Latency, BytesPerS: l.plan.BytesPerS, Window: max(1, window/int64(l.scale.Volume))}
	atPrimary, atStandby := network.Connect[replication.Message](wire, l.primary, standby)
	l.atPrimary = atPrimary
	l.serve(atPrimary)
	return atStandby
}

// Disconnect cuts the connection, if there is one.
func (l *Link) Disconnect() {
	if l.atPrimary != nil {
		l.atPrimary.Cut()
	}
}

// PlanCut makes the network fail as the plan says, counting from now.
func (l *Link) PlanCut() {
	if l.plan.CutAt == 0 {
		return
	}
	l.primary.Spawn("network", func() {
		host.Sleep(l.primary, l.plan.CutAt)
		l.Disconnect()
		l.cut = true
		if l.plan.CutFor > 0 {
			host.Sleep(l.primary, l.plan.CutFor)
			l.cut = false
		}
	})
}

// IsCut reports whether the network is down, or was as the primary crashed.
func (l *Link) IsCut() bool { return l.cut }

// HangUpIn drops what is on its way to the standby, and will not arrive within a time.
func (l *Link) HangUpIn(wait host.Time) {
	if l.atPrimary != nil {
		l.atPrimary.EndAt(l.primary.Time() + wait)
	}
}

// CrashPrimary ends the primary. Unless the power failed, its kernel still delivers what it was given.
func (l *Link) CrashPrimary(power bool) {
	switch {
	case power:
		l.Disconnect()
	case l.atPrimary != nil:
		l.atPrimary.Close()
	}
	l.down = true
	l.primary.Close()
}

// Playback is a stand-in for the primary of a History, which sends its WAL and does nothing else.
type Playback struct {
	*Link
	// Shift is how much later things happen here than they did. While it is host.Never, the workload has not begun.
	Shift host.Time

	history *History
	slot    replication.Slot
}

// Play puts the primary on a standby's clock.
func (h *History) Play(on *clock.Clock, machine hardware.Host, scale hardware.Scale, plan scenario.StandbyPlan) *Playback {
	p := &Playback{history: h, Shift: host.Never}
	primary, files := kernel.New(on, machine, scale), h.Files.Clone().FS()
	p.Link = NewLink(plan, scale, primary, func(conn replication.Conn) {
		sender := &replication.Sender{Host: primary, Files: files, Format: h.Format, Flushed: p.flushed, Slot: &p.slot, Conn: conn}
		defer primary.End(primary.Begin(host.Running))
		primary.Spawn(replication.SenderProcess, sender.Run)
	})
	return p
}

// StartAt plays the history from one of its instants, starting now.
func (p *Playback) StartAt(then host.Time) {
	p.Shift = p.primary.Time() - then
	p.slot.WakeSenders(p.primary)
}

func (p *Playback) flushed() (pg.LSN, host.Time) {
	if p.Shift == host.Never {
		return p.history.Origin, host.Never
	}
	lsn, movesAt := p.history.FlushedAt(p.primary.Now() - p.Shift)
	if movesAt != host.Never {
		movesAt += p.Shift
	}
	return lsn, movesAt
}
