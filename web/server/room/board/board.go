// Package board ranks a room's entries. It trusts no number that a participant
// sends: it says which scenario to run next, and takes the result of that run.
package board

import (
	"errors"
	"slices"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/course/challenge"
	"walsim/web/server/room"
)

// Board is all that a facilitator has read and run. The zero Board is empty.
type Board struct {
	seats   []room.Seat
	entries []entry // in the order received
	trials  []*Trial
}

type entry struct {
	room.Received
	trial *Trial // nil unless it is a scenario
}

// Trial is one scenario, shared by all the entries that make the same choices.
type Trial struct {
	Challenge *challenge.Challenge
	Scenario  scenario.Scenario
	Changes   string
	Dollars   int
	// A trial that has been judged has Seconds or a Refusal.
	Seconds float64
	Refusal error

	result *result.Result // kept only for an untouched scenario
}

// judged reports whether the trial needs no run.
func (t *Trial) judged() bool { return t.Seconds > 0 || t.Refusal != nil }

// Have is what the service need not send again.
func (b *Board) Have() room.Have {
	have := room.Have{}
	for _, seat := range b.seats {
		have[seat.ID] = 0
	}
	for _, e := range b.entries {
		have[e.Seat] |= 1 << uint(e.Number) // a damaged store may give a negative one
	}
	return have
}

// Add takes the answer to the latest Have.
func (b *Board) Add(news room.News) {
	b.seats = append(b.seats, news.Seats...)
	for _, received := range news.Entries {
		e := entry{Received: received}
		if e.Scenario != nil {
			e.trial = b.admit(e.Entry)
		}
		at := len(b.entries)
		for at > 0 && b.entries[at-1].AtMs > e.AtMs {
			at--
		}
		b.entries = slices.Insert(b.entries, at, e)
	}
}

func (b *Board) admit(e room.Entry) *Trial {
	c := challenge.Find(e.Challenge)
	if c == nil {
		return &Trial{Refusal: errors.New("this walsim does not have its challenge")}
	}
	s, err := scenario.Parse(e.Scenario)
	if err == nil {
		s, err = c.Admit(s)
	}
	if err != nil {
		return &Trial{Refusal: err}
	}
	b.Untouched(c) // which must run first
	return b.trial(c, s)
}

func (b *Board) trial(c *challenge.Challenge, s scenario.Scenario) *Trial {
	changes := c.Changes(s)
	for _, t := range b.trials {
		if t.Challenge == c && t.Changes == changes {
			return t
		}
	}
	t := &Trial{Challenge: c, Scenario: s, Changes: changes, Dollars: c.Cost(s)}
	b.trials = append(b.trials, t)
	return t
}

// Untouched is the trial that a challenge's others are held against, and that predictions are about.
func (b *Board) Untouched(c *challenge.Challenge) *Trial {
	for _, t := range b.trials {
		if t.Challenge == c {
			return t
		}
	}
	return b.trial(c, c.Untouched())
}

// Next is the trial to run, those of the challenge in play first. It is nil if all are judged.
func (b *Board) Next(playing *challenge.Challenge) (next *Trial) {
	b.Untouched(playing)
	for _, t := range slices.Backward(b.trials) {
		if !t.judged() && (next == nil || t.Challenge == playing || next.Challenge != playing) {
			next = t
		}
	}
	return next
}

// Judge takes the result of running what Next gave.
func (b *Board) Judge(t *Trial, run *result.Result) {
	untouched := b.Untouched(t.Challenge)
	if t == untouched {
		t.result = run
	}
	t.Seconds, t.Refusal = t.Challenge.Score(run, untouched.result)
}
