package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"walsim/sim/paste"
	"walsim/sim/preset"
	"walsim/sim/scenario"
	"walsim/web/report"
)

// readFile reads a file, or standard input for "-". It stops one byte past
// limit, which is enough for the reader of its contents to refuse it.
func (env *environment) readFile(path string, limit int) ([]byte, error) {
	source := env.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, int64(limit)+1))
}

// loadScenario takes a preset's name or a file's.
func (env *environment) loadScenario(name string) (scenario.Scenario, error) {
	if found, ok := preset.Find(name); ok {
		return found.Scenario, nil
	}
	data, err := env.readFile(name, scenario.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return scenario.Scenario{}, fmt.Errorf("%s is neither a file nor a preset: walsim presets lists them", name)
	}
	if err != nil {
		return scenario.Scenario{}, err
	}
	s, err := scenario.Parse(data)
	if err != nil {
		return s, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

// resolved adds its plan to a scenario that was read without an error.
func resolved(s scenario.Scenario, err error) (scenario.Scenario, scenario.Plan, error) {
	if err != nil {
		return s, scenario.Plan{}, err
	}
	plan, err := s.Resolve()
	return s, plan, err
}

// withChanges applies the values of --set, in order.
func withChanges(s scenario.Scenario, changes []string) (scenario.Scenario, error) {
	s, err := s.SetAll(changes)
	if err != nil {
		return s, fmt.Errorf("--set %w", err)
	}
	return s, nil
}

// changed is withChanges, with a message for each change that some lane overrides.
func (env *environment) changed(s scenario.Scenario, changes []string) (scenario.Scenario, error) {
	s, err := withChanges(s, changes)
	if err != nil {
		return s, err
	}
	for _, change := range changes {
		name, _, _ := strings.Cut(change, "=")
		if lanes := s.LanesOverriding(name); len(lanes) > 0 {
			env.note("--set %s does not reach %s, where the lane's own choice wins: set it there, or replace the lanes with --strategy", name, report.List(lanes))
		}
	}
	return s, nil
}

func (env *environment) readPasted(paths []string) (*paste.Facts, error) {
	var sources []paste.Source
	left := paste.MaxBytes
	for _, path := range paths {
		data, err := env.readFile(path, left)
		if err != nil {
			return nil, err
		}
		if left -= len(data); left < 0 {
			return nil, fmt.Errorf("%s: %w", path, paste.ErrTooLong)
		}
		if path == "-" {
			path = "standard input"
		}
		sources = append(sources, paste.Source{Name: path, Data: data})
	}
	return paste.Read(sources...)
}
