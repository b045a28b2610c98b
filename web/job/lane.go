package job

import (
	"encoding/binary"
	"slices"

	"walsim/sim/result"
)

// Lane is a finished recovery on its way to the page. A trace's 20,000 numbers
// travel as bytes, since reading them as JSON would stall the main thread.
type Lane struct {
	Index   int
	Rest    result.Recovery // all but those numbers
	Samples []byte
	Tracks  [][]byte
}

// PackLane leaves the recovery as it was.
func PackLane(index int, r result.Recovery) *Lane {
	lane := &Lane{Index: index, Rest: r}
	if r.Trace != nil {
		trace := *r.Trace
		lane.Samples, trace.Samples, trace.Tracks = pack(trace.Samples), nil, slices.Clone(trace.Tracks)
		for i := range trace.Tracks {
			lane.Tracks, trace.Tracks[i].Spent = append(lane.Tracks, pack(trace.Tracks[i].Spent)), nil
		}
		lane.Rest.Trace = &trace
	}
	return lane
}

// Recovery is what was packed.
func (l *Lane) Recovery() result.Recovery {
	if trace := l.Rest.Trace; trace != nil {
		trace.Samples = unpack[result.Sample](l.Samples)
		for i, spent := range l.Tracks {
			trace.Tracks[i].Spent = unpack[result.Spent](spent)
		}
	}
	return l.Rest
}

type series interface{ result.Sample | result.Spent }

func pack[T series](values []T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err) // only if T gains a field of no fixed size
	}
	return data
}

func unpack[T series](data []byte) []T {
	values := make([]T, len(data)/binary.Size(*new(T)))
	_, _ = binary.Decode(data, binary.LittleEndian, values) // data is long enough
	return values
}
