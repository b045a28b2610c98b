// Package link keeps what the page shows in its address's fragment, so that a link needs no server:
//
//	#v=1&page=lab&view=race&t=9.5&model=3fa9c1d2&s=eyJ2ZXJzaW9uIjoxfQ
//
// The scenario, s, is its JSON in unpadded base64url. Every later release must read version 1.
package link

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"strconv"
	"strings"

	"walsim/sim/scenario"
)

const (
	version = "1"
	// MaxLength bounds a fragment, in bytes.
	MaxLength = 64 << 10
)

// Model identifies the simulator's code. The site's build sets it to a hash of that code.
var Model = "unknown"

// Link is one state of the page.
type Link struct {
	Page     string             // empty for the lab
	View     string             // within the page
	At       float64            // the playhead, in seconds
	Scenario *scenario.Scenario // nil for the page's own
	// Params holds whatever else a page keeps.
	Params url.Values
	// OtherModel is set on reading a link whose figures another version of the model gave.
	OtherModel bool
}

// Damage says how a link was cut short or garbled. Any other error in opening
// a link is of one that is whole, but asks for what this walsim cannot do.
type Damage string

func (d Damage) Error() string { return string(d) }

// Race leads to the lab, at the race that follows a scenario's own crash.
func Race(s scenario.Scenario) Link { return Link{Page: "lab", View: "race", Scenario: &s} }

// String is the fragment, with its "#". It serves as an href.
func (l Link) String() string {
	var out strings.Builder
	out.WriteString("#v=" + version)
	add := func(name, value string) {
		if value != "" {
			out.WriteString("&" + name + "=" + url.QueryEscape(value))
		}
	}
	add("page", l.Page)
	add("view", l.View)
	if l.At > 0 {
		add("t", strconv.FormatFloat(math.Round(l.At*1e4)/1e4, 'f', -1, 64))
	}
	if params := l.Params.Encode(); params != "" {
		out.WriteString("&" + params)
	}
	if l.Scenario != nil {
		add("model", Model)
		add("s", EncodeScenario(*l.Scenario)) // last, so that a link cut short never reads as whole
	}
	return out.String()
}

// Parse reads a fragment, with or without its "#". An empty one gives the zero Link.
func Parse(fragment string) (Link, error) {
	fragment = strings.TrimPrefix(fragment, "#")
	if fragment == "" {
		return Link{}, nil
	}
	if len(fragment) > MaxLength {
		return Link{}, fmt.Errorf("it is longer than the limit of %d KiB", MaxLength>>10)
	}
	values, err := url.ParseQuery(fragment)
	switch {
	case err != nil || values.Get("v") == "":
		return Link{}, Damage("it is not in walsim's form")
	case values.Get("v") != version:
		return Link{}, errors.New("it is in a form that only a newer walsim reads")
	}
	l := Link{Page: values.Get("page"), View: values.Get("view"), Params: maps.Clone(values)}
	for _, name := range []string{"v", "page", "view", "t", "model", "s"} {
		l.Params.Del(name)
	}
	if values.Has("t") {
		l.At, err = strconv.ParseFloat(values.Get("t"), 64)
		if err != nil || !(l.At >= 0 && l.At < 1e9) {
			return Link{}, Damage("its playhead is not a number of seconds")
		}
	}
	if values.Has("s") || values.Has("model") {
		decoded, err := DecodeScenario(values.Get("s"))
		if err != nil {
			return Link{}, err
		}
		l.Scenario, l.OtherModel = &decoded, values.Has("model") && values.Get("model") != Model
	}
	return l, nil
}

// EncodeScenario writes a scenario as a link holds it.
func EncodeScenario(s scenario.Scenario) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, s.JSON()) // which is valid
	return base64.RawURLEncoding.EncodeToString(compact.Bytes())
}

// DecodeScenario reads what EncodeScenario wrote.
func DecodeScenario(text string) (scenario.Scenario, error) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || !json.Valid(data) {
		return scenario.Scenario{}, Damage("its scenario is cut short or garbled")
	}
	decoded, err := scenario.Parse(data)
	if err != nil {
		return decoded, fmt.Errorf("its scenario is wrong at %w", err)
	}
	return decoded, nil
}
