package job

import (
	"encoding/json"
	"reflect"
	"testing"

	"walsim/sim/result"
)

func TestALaneArrivesAsItLeft(t *testing.T) {
	traced := func() result.Recovery {
		return result.Recovery{Label: "stock", Trace: &result.Trace{
			Samples: []result.Sample{{AtS: 0.1, WALShare: 1.0 / 3}, {AtS: 0.2, LatencyMs: 7}},
			Tracks:  []result.Track{{Process: "startup", Count: 1, Spent: []result.Spent{{CPUS: 0.05}, {OtherS: 1e-9}}}},
		}}
	}
	sent := traced()
	wire, err := json.Marshal(PackLane(3, sent))
	var lane Lane
	if err != nil || json.Unmarshal(wire, &lane) != nil {
		t.Fatalf("%v: %s", err, wire)
	}
	if got := lane.Recovery(); lane.Index != 3 || !reflect.DeepEqual(got, traced()) {
		t.Errorf("got %+v", got.Trace)
	}
	if !reflect.DeepEqual(sent, traced()) {
		t.Error("packing changed the recovery that the worker keeps")
	}
}
