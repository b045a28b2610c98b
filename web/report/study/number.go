package study

import (
	"math"
	"strconv"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/sim/scenario"
	"walsim/web/report"
)

func figure(m experiment.Measure, value float64) string {
	switch m.Unit {
	case experiment.Seconds:
		return report.Seconds(value)
	case experiment.Milliseconds:
		return report.Milliseconds(value)
	case experiment.Bytes:
		return report.Bytes(int64(value))
	case experiment.BytesPerS:
		return report.Bytes(int64(value)) + "/s"
	case experiment.CommitsPerS:
		return report.Number(value) + "/s"
	}
	return report.Number(value)
}

// banded writes a median, and its range if that shows at this precision.
func banded(m experiment.Measure, band experiment.Band) string {
	text := figure(m, band.Median)
	low, high := figure(m, band.Low), figure(m, band.High)
	if low == high {
		return text
	}
	unitOf := func(text string) string { return strings.TrimLeft(text, "0123456789.,") }
	if unit := unitOf(text); unitOf(low) == unit && unitOf(high) == unit {
		low, high = strings.TrimSuffix(low, unit), strings.TrimSuffix(high, unit)
	}
	return text + " (" + low + " to " + high + ")"
}

// margin writes how many times better a winner is, with the digits that tell it from 1.
func margin(times float64) string {
	switch {
	case times > 0.1 && times < 1.5:
		return strconv.FormatFloat(times, 'f', 2, 64)
	case times >= 1.5 && times < 9.95:
		return strconv.FormatFloat(times, 'f', 1, 64)
	}
	return report.Number(times)
}

var spoken = strings.NewReplacer("mib_per_s", "throughput (MiB/s)", "iops", "IOPS", "cpu", "CPU", "after_wal_bytes", "after WAL written",
	"wal_", "WAL ", "_ms", " (ms)", "_kb", " (kB)", "after_s", "after (s)", "for_s", "for (s)", "expire_s", "expiry (s)",
	"detect_s", "time to detect (s)", "query_s", "query length (s)", "cut_at_s", "cut at (s)", "time_s", "time (s)", "workload.rate", "workload rate (transactions/s)", "prices.", "price of ", "_", " ", ".", " ")

// fieldTitle names a field for a reader, with the unit of its bare numbers. A setting keeps its name in PostgreSQL.
func fieldTitle(field scenario.Field) string {
	if field.Group == scenario.SettingsGroup {
		return field.Name
	}
	title := spoken.Replace(field.Name)
	if field.Group == scenario.PricesGroup {
		title += " (ns)"
	}
	return strings.ToUpper(title[:1]) + title[1:]
}

func axisTitle(axis experiment.Axis) string {
	switch lane := strings.TrimSuffix(axis.Name, "."+axis.Field.Name); {
	case !axis.InLanes():
		return fieldTitle(axis.Field)
	case lane+"." == experiment.EveryLane:
		return fieldTitle(axis.Field) + " in recovery"
	default:
		return fieldTitle(axis.Field) + " in " + lane
	}
}

func axisLabels(axis experiment.Axis) []string {
	labels := make([]string, len(axis.Values))
	for i, value := range axis.Values {
		labels[i] = value
		if whole, err := strconv.ParseInt(value, 10, 64); err == nil && axis.Field.Name != "seed" {
			labels[i] = report.Count(whole)
		}
	}
	return labels
}

func twoDigits(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 2, 64), 64)
	return value
}

// roughly writes an interpolated value of a field.
func roughly(field scenario.Field, value float64) string {
	switch field.Unit {
	case "":
		return report.Number(twoDigits(value))
	case "s", "ms":
		return report.Seconds(twoDigits(value * field.UnitSize() / 1e9))
	}
	bytes := value * field.UnitSize()
	unit := math.Pow(1024, math.Floor(math.Log2(max(bytes, 1))/10))
	return report.Bytes(int64(twoDigits(bytes/unit) * unit))
}
