// Package preset holds the scenarios that have a name. Each is one JSON file
// under files/, with a title, a summary and the scenario itself; the file's
// name is the preset's.
package preset

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"walsim/sim/scenario"
)

// Default names the preset that the page opens on.
const Default = "default"

// Preset is a scenario with a name.
type Preset struct {
	Name     string            `json:"name"`
	Title    string            `json:"title"`
	Summary  string            `json:"summary"`
	Scenario scenario.Scenario `json:"scenario"`
}

//go:embed files/*.json
var files embed.FS

// All lists the presets: the default, then the others by name.
func All() []Preset {
	paths, _ := fs.Glob(files, "files/*.json") // fails only on a malformed pattern
	var names []string
	for _, file := range paths {
		if name := strings.TrimSuffix(path.Base(file), ".json"); name != Default {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var all []Preset
	for _, name := range slices.Insert(names, 0, Default) {
		preset, _ := Find(name)
		all = append(all, preset)
	}
	return all
}

// Find looks a preset up. The caller may change what it gets.
func Find(name string) (Preset, bool) {
	data, err := files.ReadFile("files/" + name + ".json")
	if err != nil {
		return Preset{}, false
	}
	var file struct {
		Title, Summary string
		Scenario       json.RawMessage
	}
	var parsed scenario.Scenario
	err = json.Unmarshal(data, &file)
	if err == nil {
		parsed, err = scenario.Parse(file.Scenario)
	}
	if err != nil {
		panic(fmt.Errorf("preset %s: %w", name, err)) // built in, and read by this package's test
	}
	return Preset{name, file.Title, file.Summary, parsed}, true
}
