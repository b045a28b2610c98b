// Package report puts a result into words and tables. The page and the command
// both use it, so they say the same thing. It computes no result of its own.
package report

import (
	"math"
	"strings"

	"walsim/internal/usertext"
)

// Seconds writes a duration to about three digits: "42 ms", "0.61 s", "21.0 s", "507 s", "17.5 min".
func Seconds(s float64) string {
	switch size := math.Abs(s); {
	case size == 0:
		return "0 s"
	case size < 0.0995:
		return Number(s*1000) + " ms"
	case size < 0.995:
		return usertext.Decimal(s, 2) + " s"
	case size < 99.95:
		return usertext.Decimal(s, 1) + " s"
	case size < 999.5:
		return usertext.Decimal(s, 0) + " s"
	case size < 7200:
		return usertext.Decimal(s/60, 1) + " min"
	}
	return usertext.Decimal(s/3600, 1) + " h"
}

// Milliseconds is Seconds, for a latency.
func Milliseconds(ms float64) string { return Seconds(ms / 1000) }

// About writes a count that varies with the seed, to three digits: "25,100".
func About(n int64) string {
	step := int64(1)
	for n/step >= 1000 {
		step *= 10
	}
	return Count((n + step/2) / step * step)
}

// Number writes a measure with no more digits than matter: "0.042", "3.1", "47", "1,240".
func Number(n float64) string {
	size := math.Abs(n)
	if size >= 9.95 || size == 0 {
		return usertext.Decimal(n, 0)
	}
	decimals := 1
	for ; size < 0.995 && decimals < 6; size *= 10 {
		decimals++
	}
	return strings.TrimSuffix(strings.TrimRight(usertext.Decimal(n, decimals), "0"), ".")
}

// Count writes a whole number with its thousands set apart.
func Count(n int64) string { return usertext.Decimal(float64(n), 0) }

// Counted writes a count and its noun, which takes an "s" unless there is one.
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Bytes writes a size in PostgreSQL's units, which are powers of 1,024.
func Bytes(n int64) string {
	size, units := float64(n), []string{"bytes", "kB", "MB", "GB", "TB"}
	for math.Abs(size) >= 1023.5 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return Number(size) + " " + units[0]
}

// Percent writes a share of 1. It never rounds a part to none or to all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.005:
		return "<1%"
	case share >= 0.995 && share < 1:
		return ">99%"
	}
	return usertext.Decimal(share*100, 0) + "%"
}

// Dollars writes money, with cents only where they matter.
func Dollars(amount float64) string {
	if amount < 9.995 {
		return "$" + usertext.Decimal(amount, 2)
	}
	return "$" + usertext.Decimal(amount, 0)
}

// Times writes a ratio, such as "6.8 times". One that would round to 1 keeps two decimals.
func Times(ratio float64) string {
	if Number(ratio) == "1" {
		return usertext.Decimal(ratio, 2) + " times"
	}
	return Number(ratio) + " times"
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string { return usertext.And(words) }
