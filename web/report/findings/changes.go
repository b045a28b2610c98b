package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"walsim/sim/operator/advice"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/sheet"
)

// unguarded warns of each safeguard that the user has turned off.
func unguarded(s scenario.Scenario) (warnings []string) {
	for _, safeguard := range []string{"fsync", "full_page_writes"} {
		if s.Get(safeguard) == "off" {
			warnings = append(warnings, safeguard+" is off, so a power loss can leave a database that no recovery mends.")
		}
	}
	return warnings
}

func changes(a *advice.Answer) []sheet.Section {
	if len(a.Changes) == 0 {
		return nil
	}
	today := ranking(a, false, sheet.Section{ID: "today", Title: "What would help today", Paragraphs: []string{
		fmt.Sprintf("Each change was simulated alone, against %s, so the gains do not add up. None gives up durability.", measuredAgainst(a)),
	}})
	today.Paragraphs = append(today.Paragraphs, unguarded(a.Scenario)...)
	patched := ranking(a, true, sheet.Section{ID: "patched", Title: "What would need a patch", Paragraphs: []string{
		"No released PostgreSQL has these.",
	}})
	return []sheet.Section{today, patched}
}

func measuredAgainst(a *advice.Answer) string {
	if a.StartIsWorst {
		return "a start that takes " + seconds(a.StartS) + " after a crash at the worst moment"
	}
	return "a start that takes " + seconds(a.StartS)
}

func ranking(a *advice.Answer, patch bool, s sheet.Section) sheet.Section {
	var useless []string
	for _, change := range a.Changes {
		gain := a.Gain(change)
		switch {
		case change.Patch != patch:
		case gain == 0:
			useless = append(useless, change.Title)
		default:
			s.Items = append(s.Items, sheet.Item{
				Name: change.Title, Figure: fmt.Sprintf("%s, %s less", seconds(change.Seconds), report.Percent(gain)), Remark: priceOf(change), Share: gain,
			})
		}
	}
	if len(useless) > 0 {
		s.Lines = []string{"No help here: " + strings.Join(useless, "; ") + "."}
	}
	return s
}

func priceOf(change advice.Change) string {
	text := "Price: " + change.Price
	if change.Replaces != "" {
		text = "Disk cost: " + diskCost(change) + " " + change.Price
	}
	if change.Since != 0 {
		text += fmt.Sprintf(" It needs PostgreSQL %d or later.", change.Since)
	}
	if change.FullyRecoveredS > 0 {
		text += fmt.Sprintf(" With no clients that takes %s.", seconds(change.FullyRecoveredS))
	}
	if normal := change.Normal; normal != nil {
		effects := slices.Concat(effect(normal.Throughput, "throughput"), effect(normal.WALPerTransaction, "WAL"), effect(normal.WritesPerTransaction, "disk writing"))
		text += " Effect on normal running: " + cmp.Or(report.List(effects), "no measurable change") + "."
	}
	return text
}

func diskCost(change advice.Change) string {
	difference := dollars(change.MonthlyUSD) + " a month more"
	if change.MonthlyUSD < 0 {
		difference = dollars(-change.MonthlyUSD) + " a month less"
	}
	switch {
	case change.Replaces == advice.BaselineGP3:
		return difference + " than a baseline gp3, at list prices."
	case change.Replaces == advice.GivenDisk:
		return difference + " than the disk that you gave, at list prices."
	case change.SpaceLeftOut && change.MonthlyUSD == 0:
		return "only its space, in place of what your disk costs, which is unknown."
	case change.SpaceLeftOut:
		return dollars(change.MonthlyUSD) + " a month at list prices, and its space, in place of what your disk costs, which is unknown."
	}
	return dollars(change.MonthlyUSD) + " a month at list prices, in place of what your disk costs, which is unknown."
}

func effect(ratio float64, what string) []string {
	switch {
	case ratio == 0 || math.Abs(ratio-1) < advice.Noise:
		return nil
	case ratio > 1:
		return []string{report.Percent(ratio-1) + " more " + what}
	}
	return []string{report.Percent(1-ratio) + " less " + what}
}
