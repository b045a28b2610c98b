package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A measurement is one value in the output of "go test -bench".
type measurement struct {
	name, sub, unit string
	value           float64
}

// parse reads lines such as "BenchmarkName/sub 3 1200 ns/op 0.5 run-s".
func parse(output string) (found []measurement) {
	for text := range strings.Lines(output) {
		text, isResult := strings.CutPrefix(text, "Benchmark")
		fields := strings.Fields(text)
		for at := 2; isResult && at+1 < len(fields); at += 2 {
			name, sub, _ := strings.Cut(fields[0], "/")
			if value, err := strconv.ParseFloat(fields[at], 64); err == nil {
				found = append(found, measurement{name, sub, fields[at+1], value})
			}
		}
	}
	return found
}

// An amount is a figure's value, with times in seconds.
type amount struct {
	value float64
	unit  string
	worst string // the sub-benchmark that it was chosen from
}

func (f figure) among(measured []measurement) (a amount, ok bool) {
	for _, m := range measured {
		if m.name == f.name && m.unit == f.unit && (f.sub == "" || m.sub == f.sub) && (!ok || m.value > a.value) {
			a.value, a.worst, ok = m.value, strings.TrimPrefix(m.sub, f.sub), true
		}
	}
	a.unit, _, _ = strings.Cut(f.unit[strings.LastIndex(f.unit, "-")+1:], "@")
	if perSecond := map[string]float64{"ns/op": 1e9, "ms": 1e3}[a.unit]; perSecond != 0 {
		a.value, a.unit = a.value/perSecond, "s"
	}
	return a, ok
}

func (a amount) String() string {
	if a.unit == "s" && a.value < 0.1 {
		a.value, a.unit = a.value*1000, "ms"
	}
	if a.unit == "×" {
		return digits(a.value) + a.unit
	}
	return digits(a.value) + " " + a.unit
}

// digits keeps three, and has no exponent.
func digits(x float64) string {
	if x >= 100 {
		return fmt.Sprint(int64(math.Round(x)))
	}
	return fmt.Sprintf("%.3g", x)
}

// cells are a line's Beside, Reached, Target and Met.
func (l line) cells(measured []measurement) [4]string {
	ours, ok := l.ours.among(measured)
	beside, reached, score := l.beside, ours.String(), ours.value
	target, atLeast := amount{value: l.target, unit: ours.unit}.String(), strings.HasSuffix(ours.unit, "/s")
	if ours.worst != "" {
		reached += " (" + ours.worst + ")"
	}
	if l.beside != "" {
		peer, peerOK := l.peer.among(measured)
		score, target, atLeast = peer.value/ours.value, digits(l.target)+"×", true
		ok = ok && peerOK
		if ok {
			beside, reached = beside+": "+peer.String(), reached+", "+digits(score)+"×"
		}
	}
	met := "**no**"
	if atLeast && score >= l.target || !atLeast && score <= l.target {
		met = "yes"
	}
	if l.target == 0 {
		target, met = "", ""
	}
	if !ok {
		reached, met = "not measured", ""
	}
	return [4]string{beside, reached, target, met}
}

func table(lines []line, measured []measurement) string {
	text := "| Row | Work | Beside | Reached | Target | Met |\n|---|---|---|---|---|---|\n"
	for _, l := range lines {
		cells := l.cells(measured)
		text += fmt.Sprintf("| `%s` | %s | %s |\n", l.row, l.work, strings.Join(cells[:], " | "))
	}
	return text
}
