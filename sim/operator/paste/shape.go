package paste

import (
	"slices"
	"strconv"
	"strings"

	"walsim/engine/format/pg"
	"walsim/sim/operator/serverlog"
)

// Shape is what a stretch of WAL holds, from pg_stat_wal or pg_waldump --stats. Zero is unknown.
type Shape struct {
	Records int64 `json:"records"`
	Images  int64 `json:"images"`
	Bytes   int64 `json:"bytes"`
}

// Known reports whether there is enough to go by.
func (s Shape) Known() bool { return s.Records > 0 && s.Bytes > 0 }

func (s *Shape) counter(name string) *int64 {
	switch name {
	case "wal_records":
		return &s.Records
	case "wal_fpi":
		return &s.Images
	case "wal_bytes":
		return &s.Bytes
	}
	return nil
}

// set reports whether it was given one of pg_stat_wal's columns and a count.
func (s *Shape) set(name, digits string) bool {
	count, err := strconv.ParseInt(digits, 10, 64)
	counter := s.counter(name)
	if counter == nil || err != nil || count < 0 {
		return false
	}
	*counter = count
	return true
}

// waldumpTotal is the last line of pg_waldump --stats: records, their size, the images' size, and both.
var waldumpTotal = serverlog.NewPattern(`total\s+(\d{1,18})\s+\d+\s*\[[\d.,]+%\]\s+(\d{1,18})\s*\[[\d.,]+%\]\s+(\d{1,18})\s*\[100%\]`)

// readShapeLine takes a line in lower case, and reports whether it was part of either table.
func (r *reader) readShapeLine(line string) bool {
	if strings.Contains(line, "[100%]") {
		return r.readWaldumpTotal(line)
	}
	if r.statHeadings == nil && !strings.Contains(line, "wal_") {
		return false
	}
	cells := splitRow(line)
	if len(cells) < 2 {
		cells = strings.Fields(strings.NewReplacer(":", " ", "=", " ").Replace(line))
	}
	switch {
	case len(cells) == 2 && r.Shape.set(cells[0], cells[1]): // expanded
	case slices.Contains(cells, "wal_records") && slices.Contains(cells, "wal_bytes") && !strings.Contains(line, "select"):
		r.statHeadings = cells
	case r.statHeadings == nil:
		return false
	case strings.Trim(line, "-─+|: ") != "":
		for at, heading := range r.statHeadings[:min(len(cells), len(r.statHeadings))] {
			r.Shape.set(heading, cells[at])
		}
		r.statHeadings = nil
	}
	r.found++
	return true
}

func (r *reader) readWaldumpTotal(line string) bool {
	m := waldumpTotal().FindStringSubmatch(line)
	if m == nil {
		return false
	}
	r.Shape.set("wal_records", m[1])
	r.Shape.set("wal_fpi", m[2])
	r.Shape.set("wal_bytes", m[3])
	r.Shape.Images /= pg.BlockSize // it gives only their size
	r.found++
	return true
}
