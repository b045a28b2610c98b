package workshop

import (
	"slices"
	"strconv"

	"walsim/sim/scenario"
	"walsim/web/course/challenge"
	"walsim/web/report"
	"walsim/web/server/room"
	"walsim/web/worker/simclient"
)

// Guest is a participant's side of a room.
type Guest struct {
	workers *simclient.Workers
	id      string
	room    room.Room // at revision 0 until it has been read
	gone    bool      // at the last look, it had been deleted or had expired
	poller  poller
	attendance

	problem               string
	nickname, joinProblem string
	joining               bool
	desk                  *Desk
	linked                *scenario.Scenario // the choices in the address, for the first desk
}

func newGuest(workers *simclient.Workers, hello *room.Hello, id string, linked *scenario.Scenario) *Guest {
	c := &Guest{workers: workers, id: id, linked: linked, attendance: attendance{Secret: hello.Secret}}
	c.reload()
	c.poller.start(hello, c.request)
	return c
}

// update changes what is kept. It reads it first, since another tab may have changed it.
func (c *Guest) update(change func()) {
	var kept attendance
	recall(seatKey+c.id, &kept)
	if kept.Secret != "" && len(kept.Sent) >= len(c.Sent) {
		c.attendance = kept
	}
	change()
	remember(seatKey+c.id, c.attendance)
}

// reload takes up what another tab has kept, or else stores this tab's secret for the others.
func (c *Guest) reload() { c.update(func() {}) }

func (c *Guest) join() {
	c.joining, c.joinProblem = true, ""
	c.reload()
	seat := new(room.Seat)
	call("PUT", roomPath(c.id)+"/seat", c.Secret, room.Seat{Nickname: c.nickname}, seat, func(failure *room.Failure) {
		c.joining = false
		if failure != nil {
			c.joinProblem = failure.Message
			return
		}
		c.update(func() { c.Seat = *seat })
		c.layDesk()
	})
}

// request sends the oldest pending entry, or else looks at the room.
func (c *Guest) request() {
	at := slices.IndexFunc(c.Sent, sent.pending)
	if at < 0 || c.room.Revision == 0 {
		c.look()
		return
	}
	call("PUT", roomPath(c.id)+"/entries/"+c.Seat.Entries[at], c.Secret, c.Sent[at].Entry, new(room.Received), func(failure *room.Failure) {
		if failure == nil {
			c.update(func() { c.Sent[at].Received = true })
		} else if failure.Final() {
			c.update(func() { c.Sent[at].Refusal = failure.Message })
		}
		if !c.Sent[at].pending() {
			failure = nil // a refusal shows beside its entry
			c.poller.now()
		}
		c.poller.answered(failure, false)
	})
}

func (c *Guest) look() {
	var seen room.Room
	call("GET", roomPath(c.id)+"?seen="+strconv.Itoa(c.room.Revision), "", nil, &seen, func(failure *room.Failure) {
		c.gone = failure != nil && failure.Final()
		changed := seen.Revision > c.room.Revision
		if changed {
			c.room = seen
			c.layDesk()
		}
		c.poller.answered(failure, changed)
	})
}

// layDesk gives a seated guest a desk for the room's challenge, unless the one on show is for it.
func (c *Guest) layDesk() {
	c.problem = ""
	switch playing := challenge.Find(c.room.Challenge); {
	case playing == nil:
		c.desk, c.problem = nil, "This page does not have the room's challenge. Reload it."
	case c.Seat.ID != "" && (c.desk == nil || c.desk.challenge != playing):
		var err error
		c.desk, err = newDesk(c.workers, playing, c.linked, c)
		if err != nil {
			c.desk, _ = newDesk(c.workers, playing, nil, c) // the address was of an earlier round
		}
		c.linked = nil
	}
}

// hindrance says why nothing can be submitted, if so.
func (c *Guest) hindrance() string {
	switch {
	case c.gone:
		return "This room has ended. You can still try things."
	case slices.Contains(c.room.Removed, c.Seat.ID):
		return "The facilitator has removed you from this room."
	case !c.room.Open:
		return "This round is closed. You can still try things."
	case len(c.Sent) == len(c.Seat.Entries):
		return "You have used all " + strconv.Itoa(room.MaxEntries) + " of your entries."
	}
	return ""
}

func (c *Guest) submit(entry room.Entry, summary string) {
	entry.Challenge = c.room.Challenge
	c.update(func() {
		if c.hindrance() == "" {
			c.Sent = append(c.Sent, sent{Entry: entry, Summary: summary})
		}
	})
	c.poller.now()
}

func (c *Guest) withdrawal(of int) *sent {
	for i, s := range c.Sent {
		if s.Withdraws == c.Seat.Entries[of] && s.Refusal == "" {
			return &c.Sent[i]
		}
	}
	return nil
}

// sentAs finds an entry of this round that counts, or will once it is received.
func (c *Guest) sentAs(summary string) *sent {
	for at, s := range c.Sent {
		if s.Summary == summary && s.Challenge == c.room.Challenge && s.Refusal == "" && c.withdrawal(at) == nil {
			return &c.Sent[at]
		}
	}
	return nil
}

// line is one entry in the participant's list.
type line struct {
	summary, status string
	withdraw        string // the id, if it can be withdrawn
}

// lines are this round's entries.
func (c *Guest) lines() (lines []line) {
	for at, s := range c.Sent {
		l := line{summary: s.Summary, status: "received"}
		switch withdrawal := c.withdrawal(at); {
		case s.Challenge != c.room.Challenge, s.Withdraws != "" && s.Refusal == "":
			continue
		case s.Refusal != "":
			l.status, l.summary = "refused", c.summaryOf(s)+". "+s.Refusal
		case s.pending() || withdrawal != nil && withdrawal.pending():
			l.status = "pending"
		case withdrawal != nil:
			l.status = "withdrawn"
		case s.Scenario != nil && c.hindrance() == "":
			l.withdraw = c.Seat.Entries[at]
		}
		lines = append(lines, l)
	}
	return lines
}

// leftBehind are the entries of other rounds that the room has not taken.
func (c *Guest) leftBehind() (lines []line) {
	for _, s := range c.Sent {
		switch {
		case s.Challenge == c.room.Challenge || s.Received || c.room.Revision == 0:
		case s.pending():
			lines = append(lines, line{summary: c.summaryOf(s), status: "pending"})
		default:
			lines = append(lines, line{summary: c.summaryOf(s) + ". " + s.Refusal, status: "refused"})
		}
	}
	return lines
}

func (c *Guest) summaryOf(s sent) string {
	at := slices.Index(c.Seat.Entries, s.Withdraws)
	if at < 0 {
		return s.Summary
	}
	return "Withdrawal of " + c.Sent[at].Summary
}

func (c *Guest) heading() string {
	return c.Seat.Nickname + ": " + strconv.Itoa(len(c.Seat.Entries)-len(c.Sent)) + " of " + report.Count(room.MaxEntries) + " entries left"
}
