package paste

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"walsim/sim/operator/serverlog"
)

var (
	jsonOpening    = serverlog.NewPattern(`^\s*(\[\s*$|\[\s*\{|"[^"]*\\n)|\{\s*("|$)`)
	csvlogOpening  = serverlog.NewPattern(`^\s*"?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? [\w+-]+"?,`)
	yamlParameters = serverlog.NewPattern(`(?i)^( *)parameters:`)
)

const longestCSVTime = len(`"2026-03-04 10:00:00.123456789 +05-30-00",`)

// readStructured reads the value that the window's line opens, if any.
// It returns how much of the window the value takes, or how far it looked before giving up.
func (r *reader) readStructured(w *window, depth int) (length int, ok bool) {
	head, _, _ := strings.Cut(w.text[:min(len(w.text), 200)], "\n")
	// The patterns are slow, so each has a quick test before it.
	body := strings.TrimSpace(head)
	if strings.Contains(body[:min(len(body), longestCSVTime)], ",") && csvlogOpening().MatchString(head) {
		return r.readCSVLog(w)
	}
	if body == "" || !strings.Contains(`Pp["`, body[:1]) && !strings.Contains(body, "{") {
		return 0, false
	}
	if match := yamlParameters().FindStringSubmatch(head); match != nil {
		return r.readYAML(w, len(match[1]), depth)
	}
	// JSON within a log message or a comment is not the line's own format.
	if match := jsonOpening().FindStringIndex(head); match != nil && !strings.Contains(head[:match[0]], "#") && !hasSeverity(strings.ToLower(head[:match[0]])) {
		return r.readJSON(w, match[0], depth)
	}
	return 0, false
}

func (r *reader) readCSVLog(w *window) (length int, ok bool) {
	const timeColumn, severityColumn, stateColumn, messageColumn, detailColumn = 0, 11, 12, 13, 14
	records := csv.NewReader(strings.NewReader(w.text))
	record, err := records.Read()
	if w.widenFor(int(records.InputOffset())) {
		return r.readCSVLog(w)
	}
	ok = err == nil && len(record) > messageColumn && len(record[stateColumn]) == len("00000") && record[messageColumn] != ""
	if ok {
		r.readMessage(record[timeColumn], record[severityColumn], record[messageColumn], append(record, "")[detailColumn])
	}
	return int(records.InputOffset()), ok
}

// readMessage takes the fields of a record as the lines that stderr would have had.
func (r *reader) readMessage(time, severity, message, detail string) {
	time = strings.ToLower(time[:min(len(time), 100)])
	r.readLogLine(lowered(severity+": "+message), time)
	if detail != "" {
		r.readLogLine(lowered("detail: "+detail), time)
	}
}

// maxYAML is several times a block that lists all of PostgreSQL's settings.
const maxYAML = 64 << 10

// readYAML reads a key and the lines indented under it, so that it does not
// matter what surrounds them.
func (r *reader) readYAML(w *window, indent, depth int) (length int, ok bool) {
	for line := range strings.Lines(w.text) {
		body := strings.TrimLeft(line, " ")
		if length > 0 && len(line)-len(body) <= indent && strings.TrimSpace(body) != "" && body[0] != '#' {
			break
		}
		length += len(line)
	}
	if length <= maxYAML && w.widenFor(length) {
		return r.readYAML(w, indent, depth)
	}
	var value any
	if length > maxYAML || yaml.Unmarshal([]byte(w.text[:length]), &value) != nil {
		return length, false
	}
	r.readTree(value, depth)
	return length, true
}

// readTree takes decoded JSON or YAML.
func (r *reader) readTree(value any, depth int) {
	switch value := value.(type) {
	case string:
		r.readText(&window{text: value}, depth+1)
	case []any:
		for _, item := range value {
			r.readTree(item, depth)
		}
	case map[string]any:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			object[strings.ToLower(key)] = value[key]
		}
		r.readObject(object, depth)
	}
}

func (r *reader) readObject(object map[string]any, depth int) {
	first := func(keys ...string) string {
		for _, key := range keys {
			if text := scalar(object[key]); text != "" {
				return text
			}
		}
		return ""
	}
	if message := first(messageKeys...); message != "" && object["record"] == nil {
		r.readMessage(first("log_time", "timestamp", "time", "ts"), first("error_severity"), message, first("detail"))
		return
	}
	if name := strings.ToLower(first("name", "parametername", "option")); known(name) {
		r.assign(name, first(append(valueHeadings, "parametervalue")...))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if known(key) {
			r.assign(key, scalar(object[key]))
		} else if r.Shape.set(key, scalar(object[key])) {
			r.found++
		} else if !strings.Contains(key, " ") || !r.readControlLine(key+": "+strings.ToLower(scalar(object[key]))) {
			r.readTree(object[key], depth)
		}
	}
}

func scalar(value any) string {
	switch value.(type) {
	case string, json.Number, bool, int, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}
