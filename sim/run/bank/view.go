package bank

import (
	"slices"

	"walsim/engine/access"
	"walsim/engine/access/heap"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/server"
	"walsim/sim/run/bank/scene"
)

// linesShown is the most that a Scene lists.
const linesShown = 6

func (b *bank) scene() scene.Scene {
	control, err := server.ReadControl(b.disk.FS())
	pg.Check(err)
	s := scene.Scene{
		Phase: b.phase(), Did: b.did, Can: b.allowed(), Told: slices.Clone(b.told),
		Written: len(b.log.lines), Needed: b.log.after(control.Copy.Redo), Replayed: b.replayed,
		From: b.from, To: b.to, Steps: b.steps, Confirmed: b.confirmed, Interrupted: b.interrupted, Tore: b.tore,
	}
	for account, deposit := range openingBalances(b.setup) {
		row, committed := b.buffered(account)
		s.Memory = append(s.Memory, row)
		s.Disk = append(s.Disk, b.stored(account))
		s.Deposited += deposit
		s.Total += committed
		if s.Phase == scene.Open && committed != b.told[account] {
			s.Wrong++
		}
	}
	b.listLines(&s)
	return s
}

func (b *bank) listLines(s *scene.Scene) {
	last := s.Written
	if s.Phase == scene.Replaying || s.Phase == scene.Failed {
		const ahead = 2 // of the next to replay
		last = min(last, max(linesShown, s.Written-s.Needed+s.Replayed+1+ahead))
	}
	for _, l := range b.log.lines[max(0, last-linesShown):last] {
		s.Lines = append(s.Lines, l.Line)
	}
	for _, l := range b.unflushed {
		if l.end > b.log.end {
			l.Number = s.Written + len(s.Waiting) + 1
			s.Waiting = append(s.Waiting, l.Line)
		}
	}
}

// buffered is an account in shared buffers, and the balance that a query would get there.
func (b *bank) buffered(account int) (row scene.Row, committed int) {
	phase := b.phase()
	if phase == scene.Off || phase == scene.Failed || b.server.Buffer(pageOf(account)) == nil {
		return scene.Row{Absent: true}, 0
	}
	view, err := b.server.View(b.machine.Peek())
	pg.Check(err)
	p := b.server.Buffer(pageOf(account))
	committed = committedBalance(p, view)
	// Redo cannot know yet whether a change will turn out to be committed.
	latest := newest(p, anyVersion)
	if !latest.Live(view) && (phase == scene.Replaying || view.Status(latest.Xmin()) == access.InProgress) {
		return scene.Row{Balance: balanceOf(latest), Pending: true}, committed
	}
	return scene.Row{Balance: committed}, committed
}

// stored is an account as its file has it.
func (b *bank) stored(account int) scene.Row {
	p := readPage(b.disk.FS(), account)
	if b.setup.Checksums && p.Verify(pg.BlockNumber(account)) != nil {
		return scene.Row{Torn: true}
	}
	return scene.Row{Balance: committedBalance(p, b.log)}
}

func committedBalance(p *page.Page, statuses heap.Statuses) int {
	return balanceOf(newest(p, func(row heap.Tuple) bool { return row.Live(statuses) }))
}
