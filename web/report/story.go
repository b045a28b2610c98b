package report

import (
	"fmt"
	"slices"
	"strings"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Story is a result in sentences.
type Story struct {
	// Headline says who won.
	Headline string
	// Points say what went wrong, by how much the winner won and at what price, and what held its rival up.
	Points []string
	// Waits has one sentence for each lane, on what held it up.
	Waits []string
}

// Detail is the points as one paragraph.
func (s Story) Detail() string { return strings.Join(s.Points, " ") }

// subject names a lane at the start of a sentence, where a label such as "kept current" needs quotes.
func subject(lane *result.Recovery) string {
	name := LaneName(lane)
	if name != "" && name[0] >= 'a' && name[0] <= 'z' {
		return `"` + name + `"`
	}
	return name
}

// Tell compares the lanes by their downtime. Only a sound lane can win.
func Tell(lanes []result.Recovery) Story {
	var story Story
	var all, sound []*result.Recovery
	var failures []string
	for i := range lanes {
		lane := &lanes[i]
		all = append(all, lane)
		if lane.Sound() {
			sound = append(sound, lane)
		} else {
			failures = append(failures, failure(lane))
		}
		if wait := Wait(lane); wait != "" {
			story.Waits = append(story.Waits, wait)
		}
	}
	var detail []string
	waysBack := only(sound, isWayBack)
	caughtUp, catching := catchUps(only(sound, IsCatchUp))
	switch {
	case len(waysBack) > 0:
		story.Headline, detail = compareRoutes(waysBack)
		if caughtUp != "" {
			detail = append(detail, caughtUp+" "+catching[0])
		}
	case len(sound) > 0:
		story.Headline, detail = caughtUp, catching
	case len(lanes) == 1:
		story.Headline = "The database did not come back intact."
	case len(lanes) > 1:
		story.Headline = "No lane brought the database back intact."
	}
	margin := min(1, len(detail)) // the first point goes on from the headline
	lost := losses(sound, story.Headline+strings.Join(detail, " "))
	for _, point := range slices.Concat(detail[:margin], failures, lost, strains(all), detail[margin:], histories(sound), furtherCrashes(lanes), ranges(all)) {
		point = oneLine(point)
		if point != "" {
			story.Points = append(story.Points, point)
		}
	}
	return story
}

// starts counts the times that a lane's server started, and returns the phases since the last.
// With only one start, they include detecting the failure and fetching the backup.
func starts(lane *result.Recovery) (count int, last []result.Phase) {
	if via(lane) == scenario.ViaFailover { // its first server started long before the crash
		count = 1
	}
	last = lane.Phases
	for i, phase := range lane.Phases {
		if phase.Name != result.PhaseSync {
			continue
		}
		count++
		if count > 1 {
			last = lane.Phases[i:]
		}
	}
	return count, last
}

// WasDownAgain reports whether a lane's downtime is other than the time until it last accepted connections.
func WasDownAgain(r *result.Recovery) bool {
	return r.Opened && isWayBack(r) && differ(r.DowntimeS, r.AcceptsAtS(), 1+1e-6)
}

// furtherCrashes says why the phases do not add up to the time to accept.
func furtherCrashes(lanes []result.Recovery) []string {
	most := 0
	for i := range lanes {
		count, _ := starts(&lanes[i])
		most = max(most, count)
	}
	if most < 2 {
		return nil
	}
	return []string{fmt.Sprintf("Further crashes make the server start %d times. Downtime is the sum of its outages. Other times count from the first crash, and phases and counts are those of its last start.", most)}
}

func failure(lane *result.Recovery) string {
	text := subject(lane) + " never accepts connections"
	if lane.Opened {
		text = fmt.Sprintf("%s opens after %s, but fails verification", subject(lane), Seconds(lane.AcceptsAtS()))
		if len(lane.Problems) > 0 && lane.Problems[0].When == result.WhileRunning {
			text = fmt.Sprintf("%s opens after %s, and then stops with an error", subject(lane), Seconds(lane.AcceptsAtS()))
		}
	}
	if len(lane.Problems) > 0 {
		text += ": " + strings.TrimSuffix(lane.Problems[0].What, ".")
	}
	return text + "."
}
