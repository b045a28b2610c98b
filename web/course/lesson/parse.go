package lesson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"walsim/internal/usertext"
	"walsim/sim/scenario"
)

// Limits on a lesson file.
const (
	MaxBytes = 64 << 10
	MaxRuns  = 4
	// maxActions is the most that a step may do to its bank before the reader does.
	maxActions = 20
)

// Parse reads a lesson file, and checks all that can be checked without running it.
func Parse(data []byte) (*Lesson, error) {
	l, err := decode(data)
	if err != nil {
		return nil, err
	}
	return l, l.check()
}

func decode(data []byte) (*Lesson, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d KiB", MaxBytes>>10)
	}
	data, err := usertext.JSON(data)
	if err != nil {
		return nil, err
	}
	var header struct{ Version int }
	_ = json.Unmarshal(data, &header) // a version of another type stays 0
	if header.Version != Version {
		return nil, fmt.Errorf(`it needs "version": %d, the only lesson format that this walsim reads`, Version)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	l := new(Lesson)
	if err := decoder.Decode(l); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	l.Terms = l.Terms.folded()
	for _, step := range l.Steps {
		if step.Show != nil {
			step.Show.Lanes = bounded(step.Show.Lanes)
		}
	}
	return l, nil
}

// bounded drops the repeats from a list that is longer than all a lesson's lanes together,
// so that a small file cannot ask for a picture of thousands.
func bounded(lanes []string) []string {
	if len(lanes) <= MaxRuns*scenario.MaxLanes {
		return lanes
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(lanes, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}
