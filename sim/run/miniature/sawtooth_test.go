package miniature

import (
	"math"
	"testing"

	"walsim/engine/host"
	"walsim/sim/run/result"
)

func TestOnlyACrashNearACheckpointsEndGetsARange(t *testing.T) {
	small, _, _, err := Of(planOf(t, "shrink=10", "max_wal_size=64GB", "crash.after_s=600"), Browser)
	if err != nil {
		t.Fatal(err)
	}
	// A checkpoint starts every 30 s and takes 27 s, at 1 MB of WAL a second.
	at := func(second int64) Mark { return Mark{At: host.Time(second) * host.Second, WALBytes: second << 20} }
	for crash, want := range map[int64][2]float64{
		100: {},
		88:  {27, 57}, // the second has just ended
		116: {27, 57}, // the third is about to
	} {
		h := History{Crash: at(crash), Checkpoints: []Checkpoint{{at(30), at(57), true}, {at(60), at(87), true}}}
		if crash > 90 {
			h.Checkpoints = append(h.Checkpoints, Checkpoint{Start: at(90), Timed: true})
		}
		var doubts Doubts
		doubts.aboutCheckpoints(small, h)
		got := doubts.Bound(0, result.Recovery{Opened: true, TimeToAcceptS: float64(crash - 60)})
		if math.Abs(got.TimeToAcceptLowS*tolerance-want[0]) > 1e-9 || math.Abs(got.TimeToAcceptHighS/tolerance-want[1]) > 1e-9 {
			t.Errorf("a crash at %d s gets %.1f to %.1f", crash, got.TimeToAcceptLowS, got.TimeToAcceptHighS)
		}
	}
}
