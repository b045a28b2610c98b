package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
)

func byDowntime(a, b lane) int { return cmp.Compare(a.DowntimeS, b.DowntimeS) }

// beats is true if a's downtime is less than b's by enough to matter, and to show once rounded.
func beats(a, b lane) bool {
	return a.DowntimeS*result.TieWithin < b.DowntimeS && downtime(a) != downtime(b)
}

func downtime(r lane) string { return Seconds(r.DowntimeS) }

func isStock(r lane) bool { return Origin(r.Strategy) == strategy.Released }

func only(lanes []lane, keep func(lane) bool) []lane {
	return slices.DeleteFunc(slices.Clone(lanes), func(r lane) bool { return !keep(r) })
}

// contest is sound lanes that can fairly be compared.
type contest struct {
	lanes []lane
	// summed is true if a downtime is not simply the time to accept connections, as after a further crash.
	summed bool
}

// compare takes lanes of one route, and changes one thing at a time. Where several lanes share the first one's disk, the race is among those.
func compare(sound []lane) (headline string, detail []string) {
	c := contest{
		lanes:  only(sound, func(r lane) bool { return r.Disk == sound[0].Disk && r.DiskFigures == sound[0].DiskFigures }),
		summed: slices.ContainsFunc(sound, WasDownAgain),
	}
	if len(c.lanes) == 1 {
		c.lanes = sound
		return c.twoWay()
	}
	headline, detail = c.threeWay()
	if headline == "" {
		headline, detail = c.twoWay()
	}
	if best := quickest(sound); beats(best, quickest(c.lanes)) {
		detail = append(detail, "On another disk, "+c.opens(best)+".")
	}
	return headline, detail
}

// baseline is the lane that stands for PostgreSQL's defaults: the first stock lane, preferring one with no settings of its own.
func (c contest) baseline() lane {
	stock := only(c.lanes, isStock)
	untuned := only(stock, func(r lane) bool { return r.OwnHistory == nil && !strings.Contains(r.Label, "=") })
	return slices.Concat(untuned, stock, c.lanes)[0]
}

// threeWay measures the best patch against both the best stock lane and the baseline.
// It returns nothing unless there are three such lanes.
func (c contest) threeWay() (headline string, detail []string) {
	patches, stock := only(c.lanes, func(r lane) bool { return !isStock(r) }), only(c.lanes, isStock)
	if len(patches) == 0 || len(stock) == 0 {
		return "", nil
	}
	patch, best, baseline := quickest(patches), quickest(stock), c.baseline()
	if !beats(best, baseline) {
		return "", nil
	}
	headline = fmt.Sprintf("%s: %s the best stock lane, and %s %s%s.", c.opens(patch), c.against(patch, best), c.against(patch, baseline), subject(baseline), ifRanged(patch, best, baseline))
	return headline, []string{
		fmt.Sprintf("The best stock lane is %s, at %s%s. %s.", subject(best), Downtime(best), withLoss(best), c.needs(baseline)),
		owed(patch, subject(patch)), felt(patch, best),
	}
}

// twoWay measures the winner against the baseline or, if that is the winner, against the slowest lane.
func (c contest) twoWay() (headline string, detail []string) {
	winner, rival := quickest(c.lanes), c.baseline()
	if !beats(winner, rival) {
		slowest := slices.MaxFunc(c.lanes, byDowntime)
		if beats(rival, slowest) {
			winner = rival
		}
		rival = slowest
	}
	switch {
	case len(c.lanes) == 1:
		return c.opens(winner) + ".", []string{Wait(winner), owed(winner, "It")}
	case !beats(winner, rival):
		return c.tied(), []string{Wait(winner), owed(winner, subject(winner))}
	}
	margin := c.margin(winner, rival) + owed(winner, "But it")
	return c.opens(winner) + ". " + c.needs(rival) + ".", []string{margin, felt(winner, rival), Wait(rival)}
}

func (c contest) tied() string {
	names := subjects(c.lanes)
	for i, r := range c.lanes {
		if mayLose(r) {
			names[i] += " (" + LostCommits(r) + ")"
		}
	}
	if c.summed {
		return fmt.Sprintf("A tie: %s are down for about %s in all.", List(names), Downtime(c.baseline()))
	}
	return fmt.Sprintf("A tie: %s accept connections after about %s.", List(names), AcceptTime(c.baseline()))
}

func (c contest) opens(r lane) string {
	if c.summed {
		return fmt.Sprintf("%s is down for %s in all%s", subject(r), Downtime(r), withLoss(r))
	}
	return subject(r) + " accepts connections after " + AcceptTime(r) + withLoss(r)
}

func (c contest) needs(r lane) string {
	if c.summed {
		return subject(r) + " is down for " + Downtime(r) + withLoss(r)
	}
	return subject(r) + " needs " + AcceptTime(r) + withLoss(r)
}

// Ratios from here on read better as "2 times" than as a percentage.
const wideMargin = 1.5

// gain is by how much a beats b.
func (c contest) gain(a, b lane) string {
	if ratio := b.DowntimeS / a.DowntimeS; ratio >= wideMargin && !c.summed && a.DowntimeS > 0 {
		return Times(ratio) + " sooner"
	}
	return Percent(1-a.DowntimeS/b.DowntimeS) + " less downtime"
}

// margin names its subject, because the lab puts the picture between it and the headline.
func (c contest) margin(winner, rival lane) string {
	verb, gain := "has ", c.gain(winner, rival)
	if strings.HasSuffix(gain, "sooner") {
		verb = "is back "
	}
	return "The winner " + verb + gain + ifRanged(winner, rival) + ". "
}

// against compares a with b, in words that b's name can follow.
func (c contest) against(a, b lane) string {
	switch ratio := a.DowntimeS / b.DowntimeS; {
	case beats(a, b):
		return c.gain(a, b) + " than"
	case !beats(b, a):
		return "level with"
	case ratio >= wideMargin:
		return Times(ratio) + " the downtime of"
	default:
		return Percent(ratio-1) + " more downtime than"
	}
}
