package torture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"walsim/engine/host"
	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// hangLimit is a thousand times what a case takes. The wall clock decides nothing but this.
const hangLimit = 30 * time.Second

var errHang = errors.New("the run did not end")

// try runs a case. It returns what is wrong with the outcome, or "" if nothing is.
func (c Case) try(ctx context.Context, tally *Tally) (wrong string, err error) {
	outcome, err := c.run(ctx)
	if _, refused := errors.AsType[*scenario.FieldError](err); refused || ctx.Err() != nil {
		return "", errors.Join(err, ctx.Err())
	}
	switch {
	case errors.Is(err, run.ErrNoControlFile) && c.Hazard.destroys():
		tally.Outcomes[c.Hazard].Struck++
		tally.Outcomes[c.Hazard].Engine += len(c.Scenario.Lanes)
		return "", nil
	case err != nil: // a hang, or a *pg.Bug, which no hazard excuses
		return err.Error(), nil
	}
	tally.count(c, outcome)
	return c.judge(outcome), nil
}

func (c Case) run(ctx context.Context) (outcome *result.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, hangLimit)
	defer cancel()
	outcome, err = run.Run(ctx, c.Scenario, run.Options{Frugal: true})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errHang
	}
	return outcome, err
}

// destroys reports whether the hazard may cost data, so that any outcome will do as long as it is reported.
func (h Hazard) destroys() bool { return h == BitFlips || h == Unsafe }

// excuses reports whether the hazard may cause this problem.
func (h Hazard) excuses(message string) bool {
	return h.destroys() ||
		h == IOErrors && strings.Contains(message, host.ErrIO.Error()) ||
		h == FullDisk && strings.Contains(message, host.ErrNoSpace.Error())
}

func (c Case) judge(outcome *result.Result) (wrong string) {
	if stopped := outcome.Workload.Error; stopped != "" && !c.Hazard.excuses(stopped) {
		return "before the crash: " + stopped
	}
	var first *result.Recovery
	for i := range outcome.Recoveries {
		lane, route := &outcome.Recoveries[i], c.Scenario.Lanes[i].Route
		for _, p := range lane.Problems {
			if !c.Hazard.excuses(p.What) && !routeExcuses(route, p.What) {
				return fmt.Sprintf("the %s found, %s: %s (lane %s via %s)", p.FoundBy, p.When, p.What, lane.Strategy, lane.Via)
			}
		}
		switch {
		case !lane.Verified && len(lane.Problems) == 0:
			return fmt.Sprintf("a lane is not verified, and gives no reason (lane %s)", lane.Strategy)
		case lane.Digest == "" || !c.digestsMustAgree() || route.Via != "": // a route has its own share of the commits
		case first == nil:
			first = lane
		case lane.Digest != first.Digest:
			return fmt.Sprintf("two lanes of one crash opened with different rows (%s and %s)", first.Strategy, lane.Strategy)
		}
	}
	return ""
}

// digestsMustAgree is false if data may be lost, or a commit in doubt be settled both ways:
// a process crash leaves its record in the page cache, and a power loss before
// recovery has synced that may take it from one lane and not from another.
func (c Case) digestsMustAgree() bool {
	if c.Hazard.destroys() {
		return false
	}
	crash := c.Scenario.Crash
	return crash.Kind == scenario.PowerLoss || crash.Cache == scenario.CacheCold ||
		!slices.ContainsFunc(crash.Again, func(again scenario.Recrash) bool { return again.Kind == scenario.PowerLoss && again.Inside == "" })
}
