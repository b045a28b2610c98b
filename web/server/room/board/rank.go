package board

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"walsim/web/server/room"
)

// Row is one participant's part in one challenge.
type Row struct {
	Seat, Nickname string
	// Rank is shared by equal times, and is 0 with no Best.
	Rank       int
	Best       *Trial
	PredictedS float64 // see Board.predictions
	Waiting    int     // entries that have yet to run
	Refusal    error   // of the latest entry that was refused

	reached int // the place among all entries of the one that is Best
}

// Rows ranks everyone who is still in the room. Of equal times, the first to arrive leads.
func (b *Board) Rows(state room.State) []Row {
	rows, seats := make([]Row, len(b.seats)), b.seatNumbers()
	for i, nickname := range b.nicknames() {
		rows[i] = Row{Seat: b.seats[i].ID, Nickname: nickname}
	}
	withdrawn, predictions := b.withdrawn(), b.predictions()
	for at, e := range b.entries {
		switch row, t := &rows[seats[e.Seat]], e.trial; {
		case e.Challenge != state.Challenge:
		case predictions[e.ID]:
			row.PredictedS = e.PredictedS
		case t == nil, withdrawn[e.ID]:
		case !t.judged():
			row.Waiting++
		case t.Refusal != nil:
			row.Refusal = t.Refusal
		case t.Seconds < row.seconds():
			row.Best, row.reached = t, at
		}
	}
	var ranked []Row
	for _, row := range rows {
		if !slices.Contains(state.Removed, row.Seat) {
			at := slices.IndexFunc(ranked, row.beats)
			if at < 0 {
				at = len(ranked)
			}
			ranked = slices.Insert(ranked, at, row)
		}
	}
	for i := 0; i < len(ranked) && ranked[i].Best != nil; i++ {
		ranked[i].Rank = i + 1
		if i > 0 && ranked[i].seconds() == ranked[i-1].seconds() {
			ranked[i].Rank = ranked[i-1].Rank
		}
	}
	return ranked
}

func (r Row) seconds() float64 {
	if r.Best == nil {
		return math.Inf(1)
	}
	return r.Best.Seconds
}

func (r Row) beats(other Row) bool {
	return r.seconds() < other.seconds() || r.seconds() == other.seconds() && r.reached < other.reached
}

func (b *Board) seatNumbers() map[string]int {
	numbers := map[string]int{}
	for i, seat := range b.seats {
		numbers[seat.ID] = i
	}
	return numbers
}

// withdrawn has the ids of the entries that their authors took back.
func (b *Board) withdrawn() map[string]bool {
	withdrawn := map[string]bool{}
	for _, e := range b.entries {
		withdrawn[e.Withdraws] = true
	}
	return withdrawn
}

// predictions has the ids of those that count. Each is its seat's first entry
// for a challenge, since whoever has sent another has seen the answer.
func (b *Board) predictions() map[string]bool {
	type turn struct{ seat, challenge string }
	first := map[turn]entry{}
	for _, e := range b.entries {
		earliest, found := first[turn{e.Seat, e.Challenge}]
		if !found || e.Number < earliest.Number {
			first[turn{e.Seat, e.Challenge}] = e
		}
	}
	counted := map[string]bool{}
	for _, e := range first {
		counted[e.ID] = e.PredictedS > 0
	}
	return counted
}

// nicknames numbers the later holders of one nickname. The service refuses them, but
// an older room may have some, and so may KV, which is slow to show a new seat.
func (b *Board) nicknames() []string {
	nicknames := make([]string, len(b.seats))
	for i, seat := range b.seats {
		number := 1
		for _, other := range b.seats {
			if other.Nickname == seat.Nickname && cmp.Or(cmp.Compare(other.JoinedMs, seat.JoinedMs), cmp.Compare(other.ID, seat.ID)) < 0 {
				number++
			}
		}
		nicknames[i] = seat.Nickname
		if number > 1 {
			nicknames[i] += " (" + strconv.Itoa(number) + ")"
		}
	}
	return nicknames
}

// Standings is the part of the rows that participants get.
func Standings(rows []Row) (standings []room.Standing) {
	for _, row := range rows {
		if row.Best != nil {
			standings = append(standings, room.Standing{Rank: row.Rank, Seat: row.Seat, Nickname: row.Nickname, Seconds: row.Best.Seconds})
		}
	}
	return standings
}

// Closest gives the row whose prediction is nearest to the answer, or nil.
func Closest(rows []Row, seconds float64) (closest *Row) {
	for i, row := range rows {
		if row.PredictedS > 0 && (closest == nil || math.Abs(row.PredictedS-seconds) < math.Abs(closest.PredictedS-seconds)) {
			closest = &rows[i]
		}
	}
	return closest
}
