package board

import (
	"slices"
	"strconv"
	"time"

	"walsim/web/report"
	"walsim/web/server/room"
)

// CSV writes every prediction and scenario of the room, in the order received.
func (b *Board) CSV(state room.State, from func(*Trial) report.Provenance) string {
	records := [][]string{{"Challenge", "Nickname", "Received (UTC)", "Predicted (s)", "Status", "Time (s)", "Dollars a month", "Changes", "Source", "To reproduce"}}
	nicknames, seats, withdrawn := b.nicknames(), b.seatNumbers(), b.withdrawn()
	predictions := b.predictions()
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	for _, e := range b.entries {
		if e.Withdraws != "" || slices.Contains(state.Removed, e.Seat) {
			continue
		}
		var rest []string
		switch t := e.trial; {
		case predictions[e.ID]:
			rest = []string{number(e.PredictedS), "prediction"}
		case t == nil:
			rest = []string{number(e.PredictedS), "refused: it came after the answer"}
		case withdrawn[e.ID]:
			rest = []string{"", "withdrawn"}
		case !t.judged():
			rest = []string{"", "not yet run"}
		case t.Refusal != nil:
			rest = []string{"", "refused: " + t.Refusal.Error()}
		default:
			source := from(t)
			rest = []string{"", "verified", number(t.Seconds), strconv.Itoa(t.Dollars), t.Changes, source.Statement(), source.Reproduce}
		}
		record := make([]string, len(records[0]))
		record[0], record[1], record[2] = e.Challenge, nicknames[seats[e.Seat]], time.UnixMilli(e.AtMs).UTC().Format(time.DateTime)
		copy(record[3:], rest)
		records = append(records, record)
	}
	return report.CSV(records)
}
