package config

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ungrouped removes thousands separators, as in "3,000". A plain space is not
// one, since it also separates the columns of a pasted table.
func ungrouped(digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	groups := strings.Split(thousandsMarks.Replace(whole), ",")
	first := strings.TrimLeft(groups[0], "+-")
	notThree := func(group string) bool { return len(group) != 3 }
	if len(groups) == 1 || first == "" || first[0] == '0' || len(first) > 3 || slices.ContainsFunc(groups[1:], notThree) {
		return digits
	}
	return strings.Join(groups, "") + "." + fraction
}

var thousandsMarks = strings.NewReplacer("_", ",", "'", ",", "\u00a0", ",", "\u2009", ",", "\u202f", ",")

func withoutPerSecond(text string) string {
	for _, ending := range []string{"/s", "/sec", "iops", "tps"} {
		if at := len(text) - len(ending); at > 0 && strings.EqualFold(text[at:], ending) {
			return text[:at]
		}
	}
	return text
}

// parseNumber reads postgresql.conf's syntax, and what people type elsewhere for the same values.
func (d Domain) parseNumber(text string) (number float64, fault string) {
	if d.cIntegers && !strings.ContainsAny(text, "_oO") {
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			return float64(whole), ""
		}
	}
	if d.PerSecond {
		text = withoutPerSecond(text)
	}
	digits, unit := splitUnit(text)
	digits = ungrouped(digits)
	if span, err := time.ParseDuration(text); err == nil && strings.ContainsAny(digits, "hms") {
		digits, unit = strconv.FormatInt(span.Microseconds(), 10), "us" // "1m30s"
	}
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case strings.Contains(digits, ","):
		return 0, "has a comma that does not mark thousands (write decimals with a point)"
	case err != nil || strings.ContainsAny(digits, "_xX"):
		return 0, "is not a number"
	}
	if unit != "" {
		number, fault = d.convert(number, unit)
		if fault != "" {
			return 0, fault
		}
	}
	if d.Type != Integer {
		return number, ""
	}
	if d.Unit == "" && number != math.Trunc(number) {
		return 0, "is not a whole number"
	}
	return math.RoundToEven(number), ""
}

// splitUnit cuts "1.5 GB" into "1.5" and "GB".
func splitUnit(text string) (digits, unit string) {
	end := strings.LastIndexAny(text, "0123456789.") + 1
	return text[:end], strings.TrimSpace(text[end:])
}

// convert turns a number of some unit into what a bare number counts.
func (d Domain) convert(number float64, unit string) (converted float64, fault string) {
	base := cmp.Or(d.Unit, d.Counts)
	units := unitsLike(base)
	switch {
	case units != nil && sizeOf(unit, units) == 0:
		return 0, "has the wrong unit"
	case units != nil:
		number = number * sizeOf(unit, units) / sizeOf(base, units)
	case base == Cores && unit == "m":
		number /= 1000
	case base == Cores && (unit == "core" || unit == Cores):
	case unit == "%" && d.Type == Real && d.Max <= 1:
		number /= 100
	case unit == "k" || unit == "K":
		number *= 1e3
	case unit == "M":
		number *= 1e6
	default:
		return 0, "is not a number"
	}
	if d.Unit == "" { // round off the error of multiplying, so that 16.1k is a whole number
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	}
	return number, ""
}
