package serverlog

import (
	"strconv"
	"strings"
	"time"
)

// Stamp is the time of a log line. The zero Stamp is unknown.
type Stamp struct {
	clock time.Time
	// zone is as written. Only times in one zone are compared, since an
	// abbreviation does not say what its offset is.
	zone string
}

// The zones that are not as written.
const (
	universal = "utc"
	noYear    = "syslog"
	noDate    = "time of day"
)

var (
	calendarStamp = NewPattern(`(\d{4})[-/](\d\d)[-/](\d\d)(t|\s+)(\d\d:\d\d:\d\d)([.,]\d{1,9})?(\s+[a-z]{1,4}[tck]\b|\s*[+-]\d\d(?::?\d\d)?\b|z)?`)
	epochStamp    = NewPattern(`\b(\d{10})\.(\d{3})`)
	syslogStamp   = NewPattern(`\b[a-z]{3}\s+\d\d? \d\d:\d\d:\d\d(\.\d+)?`)
	dayStamp      = NewPattern(`\b\d\d?:\d\d:\d\d([.,]\d{1,9})?`)
)

// findStamp picks the server's own time among those that wrappers put before it:
// the one most like the server's format and, of equals, the innermost.
func findStamp(prefix string) (best Stamp) {
	if prefix == "" {
		return Stamp{}
	}
	bestLikeness := -1
	for _, m := range calendarStamp().FindAllStringSubmatch(prefix, -1) {
		clock, err := time.Parse(time.DateTime, m[1]+"-"+m[2]+"-"+m[3]+" "+m[5]+m[6])
		likeness := 0
		if m[4] != "t" && m[7] != "" {
			likeness = 1 + min(1, len(m[6]))
		}
		if err == nil && likeness >= bestLikeness {
			best, bestLikeness = inZone(clock, strings.TrimSpace(m[7])), likeness
		}
	}
	if bestLikeness > 0 {
		return best
	}
	if m := epochStamp().FindStringSubmatch(prefix); m != nil {
		milliseconds, _ := strconv.ParseInt(m[1]+m[2], 10, 64) // 13 digits
		return Stamp{time.UnixMilli(milliseconds).UTC(), universal}
	}
	if best.Known() {
		return best
	}
	if clock, err := time.Parse(time.Stamp, syslogStamp().FindString(prefix)); err == nil {
		return Stamp{clock, noYear}
	}
	if clock, err := time.Parse(time.TimeOnly, dayStamp().FindString(prefix)); err == nil {
		return Stamp{clock, noDate}
	}
	return Stamp{}
}

// inZone moves a time to UTC if its zone gives the offset.
func inZone(clock time.Time, zone string) Stamp {
	if zone == "z" || zone == "gmt" {
		return Stamp{clock, universal}
	}
	for _, layout := range []string{"-07", "-0700", "-07:00"} {
		if midnight, err := time.Parse(layout, zone); err == nil {
			_, offset := midnight.Zone()
			return Stamp{clock.Add(-time.Duration(offset) * time.Second), universal}
		}
	}
	return Stamp{clock, zone}
}

// Known reports whether the line had a time.
func (s Stamp) Known() bool { return s != Stamp{} }

func (s Stamp) comparable(other Stamp) bool {
	return s.Known() && other.Known() && s.zone == other.zone
}

// Sub gives the seconds since another time, which are negative if that is later.
func (s Stamp) Sub(other Stamp) (seconds float64, known bool) {
	if !s.comparable(other) {
		return 0, false
	}
	between := s.clock.Sub(other.clock)
	if s.zone == noDate && between < -12*time.Hour {
		between += 24 * time.Hour // midnight has passed
	}
	return float64(between.Round(time.Millisecond).Milliseconds()) / 1000, true
}

// Until gives the seconds to a later time, or nil if the log does not tell.
func (s Stamp) Until(later Stamp) *float64 {
	seconds, known := later.Sub(s)
	if !known || seconds < 0 {
		return nil
	}
	return &seconds
}

// Minus is so many seconds earlier. It is unknown if either is.
func (s Stamp) Minus(seconds *float64) Stamp {
	const century = 100 * 365 * 24 * 60 * 60
	if !s.Known() || seconds == nil || *seconds > century {
		return Stamp{}
	}
	return Stamp{s.clock.Add(-time.Duration(*seconds * float64(time.Second))), s.zone}
}
