package report

import (
	"fmt"
	"strings"
	"unicode"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Provenance is what every export says about where its numbers came from.
type Provenance struct {
	Version string // walsim's
	Machine string // see Machine
	// Lanes explains the labels that users chose: see Legend.
	Lanes  string
	Shrink int // Result.Shrink, or 0 for several runs
	// Reproduce is a command or a link that gives the same result.
	Reproduce string
	// Real marks counts of a user's own WAL, in which nothing is simulated.
	Real bool
}

// Machine describes the simulated host and its disk.
func Machine(plan scenario.Plan) string {
	machine := fmt.Sprintf("%s, %s of memory, %s disk (%s IOPS, %s MiB/s)",
		Counted(int64(plan.Host.Cores), "core"), Bytes(plan.Host.Memory),
		plan.Disk.Profile, Count(plan.Disk.IOPS), Number(float64(plan.Disk.BytesPerS)/(1<<20)))
	if prices := result.ChangedPrices(plan.Host); len(prices) > 0 {
		machine += ", where " + priceWords(prices)
	}
	return machine
}

func priceWords(prices []result.Price) string {
	words := make([]string, len(prices))
	for i, price := range prices {
		words[i] = fmt.Sprintf("%s is %s ns in place of %s", price.Field, unrounded(price.Ns), unrounded(price.TableNs))
	}
	return List(words)
}

// Command writes walsim's arguments as a shell takes them.
func Command(args []string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.,=+/:@-", r)
	}
	command := "walsim"
	for _, word := range args {
		if word == "" || strings.ContainsFunc(word, special) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		command += " " + word
	}
	return command
}

// Legend says what each lane with a label of the user's own is, so that an export states how it differs.
func Legend(lanes []scenario.LanePlan) (text string) {
	for _, lane := range lanes {
		if meaning := Name(lane.Description, lane.Strategy.String()); lane.Description != "" && meaning != lane.Label {
			text += ` "` + lane.Label + `" is ` + meaning + "."
		}
	}
	return text
}

// Statement says that the numbers are simulated, by what, on what and at what size.
func (p Provenance) Statement() string {
	if p.Real {
		return "Counted in real WAL by walsim " + p.Version + "."
	}
	size := "Run at full size (shrink factor 1)."
	if p.Shrink > 1 {
		size = fmt.Sprintf("Run as a miniature (shrink factor %d) and scaled back.", p.Shrink)
	} else if p.Shrink == 0 {
		size = "Each run has a shrink factor of its own."
	}
	return fmt.Sprintf("Simulated by walsim %s, not measured. Machine: %s. %s", p.Version, p.Machine, size) + p.Lanes
}
