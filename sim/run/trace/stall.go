package trace

import (
	"sort"

	"walsim/engine/format/pg"
	"walsim/engine/host"
)

// Stalls finds how much longer a miniature's transactions would take at full size, after a server has
// opened with pages pending. The first to want a crowded page replays all its records while others wait,
// and at full size it has more.
type Stalls struct {
	// Crowding is how many times as many records each page of a fork has at full size, if more than here.
	Crowding map[pg.RelFork]float64

	latest map[pg.PageID]host.Time // when each crowded page got its latest record
	steps  []stallStep
}

// stallStep is all the time that full size would have added by an instant.
type stallStep struct{ at, added host.Time }

// Replayed notes that a query has applied a record to a page.
func (s *Stalls) Replayed(id pg.PageID, now host.Time) {
	crowding, crowded := s.Crowding[id.RelFork]
	if !crowded {
		return
	}
	if s.latest == nil {
		s.latest, s.steps = map[pg.PageID]host.Time{}, []stallStep{{}}
	}
	previous, begun := s.latest[id]
	s.latest[id] = now
	// Two pages that are replayed at once hold a transaction up only once.
	if last := s.steps[len(s.steps)-1]; begun && now > last.at {
		s.steps = append(s.steps, stallStep{now, last.added + host.Time(float64(now-max(previous, last.at))*(crowding-1))})
	}
}

// Since is what full size would add to a transaction that began then, and ends now.
func (s *Stalls) Since(began host.Time) host.Time {
	if len(s.steps) == 0 {
		return 0
	}
	before := max(1, sort.Search(len(s.steps), func(i int) bool { return s.steps[i].at > began })) - 1
	return s.steps[len(s.steps)-1].added - s.steps[before].added
}
