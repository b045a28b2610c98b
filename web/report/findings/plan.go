package findings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"walsim/sim/operator/plan"
	"walsim/sim/operator/question"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/report/sheet"
)

// Plan puts a plan into words.
func Plan(p *plan.Plan) sheet.Sheet {
	load := fmt.Sprintf("%s at %s of WAL a second", report.Bytes(p.DatabaseBytes), report.Bytes(int64(p.WALRate)))
	o, objective := p.Chosen(), seconds(p.ObjectiveS)
	if o == nil {
		return sheet.Sheet{
			Headline: "No disk that was tried sustains " + load + ".", Tone: sheet.Bad,
			Lead: "Check the rate, or spread the writes over more servers." + reservations(p), Sections: inputNotes(p.Notes, nil),
		}
	}
	told := sheet.Sheet{
		Headline: fmt.Sprintf("%s, at %s a month, is the cheapest disk found that is back within %s.", diskName(o.Disk), dollars(o.MonthlyUSD), objective),
		Lead:     fmt.Sprintf("With %s it sustains %s, and a crash at the worst moment takes %s.", report.List(settingLines(o)), load, seconds(o.WorstS)),
		Tone:     sheet.Good,
	}
	if p.Best == nil {
		told.Headline, told.Tone = fmt.Sprintf("No restart that was tried is back within %s.", objective), sheet.Bad
		told.Lead = fmt.Sprintf("For %s, the closest is %s, on %s at %s a month.", load, seconds(o.WorstS), diskName(o.Disk), dollars(o.MonthlyUSD))
	}
	if p.Best == nil && p.Failover.KeepsUp && max(p.Failover.PromoteS, p.Failover.PromoteHighS) < p.ObjectiveS {
		told.Lead += fmt.Sprintf(" A standby is promoted in %s, once the crash is noticed.", promotion(p.Failover))
	}
	told.Lead += reservations(p)
	told.Sections = slices.Concat([]sheet.Section{tradeoff(p), routes(p), everyDay(p), toPaste(p)}, inputNotes(p.Notes, miniature(o.Scenario.Shrink, p.Caveats)))
	return told
}

var guessedAt = map[question.Name]string{question.DatabaseSize: "the database's size", question.WALRate: "the rate of WAL", question.Memory: "the memory"}

// reservations ends the lead with what the plan takes on trust, or leaves out.
func reservations(p *plan.Plan) (text string) {
	var names []string
	for _, name := range p.Assumed {
		names = append(names, guessedAt[name])
	}
	if names != nil {
		text = " The plan had to guess " + report.List(names) + ", so give yours for a surer one."
	}
	if p.UnplannedDisk != "" {
		text += " Only gp3 and io2 volumes were tried, so this is no plan for your " + p.UnplannedDisk + " disk."
	}
	return text
}

func diskName(disk scenario.Disk) string {
	name := fmt.Sprintf("%s with %s IOPS", disk.Profile, report.Count(int64(disk.IOPS)))
	if disk.MiBPerS > 0 {
		name += fmt.Sprintf(" and %s MiB/s", report.Number(disk.MiBPerS))
	}
	return name
}

// Tradeoff is a plan's picture.
func Tradeoff(p *plan.Plan) *chart.Tradeoff {
	picture := &chart.Tradeoff{ObjectiveS: p.ObjectiveS}
	for _, o := range p.Curve {
		picture.Offers = append(picture.Offers, chart.Offer{
			Name: diskName(o.Disk), MonthlyUSD: o.MonthlyUSD, Seconds: o.WorstS, KeepsUp: o.KeepsUp, Chosen: o.Disk == p.Chosen().Disk,
		})
	}
	return picture
}

func tradeoff(p *plan.Plan) sheet.Section {
	s := sheet.Section{ID: "tradeoff", Title: "What more money buys", Tradeoff: Tradeoff(p)}
	limit := "Every disk here keeps up with the load, and a tenth more."
	for _, offer := range s.Tradeoff.Offers {
		outcome := seconds(offer.Seconds)
		if !offer.KeepsUp {
			outcome = "does not keep up"
			limit = fmt.Sprintf("The disk stops keeping up at %s: with a tenth more load, its clients or its checkpoints fall behind.", offer.Name)
		}
		s.TextOnly = append(s.TextOnly, fmt.Sprintf("%s a month, %s: %s", dollars(offer.MonthlyUSD), offer.Name, outcome))
	}
	s.Paragraphs = []string{"Each disk has the same settings. " + limit}
	s.Lines = []string{fmt.Sprintf("Prices: %s, as of %s. They leave out the instance, and are for %s.", p.Prices.Source, p.Prices.Date, volumes(p))}
	return s
}

func volumes(p *plan.Plan) string {
	least, most := p.Chosen().VolumeBytes, p.Chosen().VolumeBytes
	for _, o := range p.Curve {
		least, most = min(least, o.VolumeBytes), max(most, o.VolumeBytes)
	}
	if report.Bytes(least) == report.Bytes(most) {
		return "a volume of " + report.Bytes(most)
	}
	return fmt.Sprintf("volumes of %s to %s, since more IOPS are sold only with more space", report.Bytes(least), report.Bytes(most))
}

func promotion(f *plan.Failover) string {
	return report.SpanOr(f.PromoteS, f.PromoteLowS, f.PromoteHighS)
}

func routes(p *plan.Plan) sheet.Section {
	o, failover, restore := p.Chosen(), p.Failover, p.Restore
	standby := "It keeps up with the load."
	if !failover.KeepsUp {
		standby = "It does not keep up with the load, so that time grows for as long as the load lasts."
	}
	safety := "It loses no commit, and needs the machine and its disk back."
	if warnings := unguarded(*o.Scenario); warnings != nil {
		safety = "It needs the machine and its disk back. Your " + strings.Join(warnings, " Your ")
	}
	items := []sheet.Item{
		{Name: "Restart", Figure: seconds(o.WorstS), Share: o.WorstS, Remark: fmt.Sprintf("Disk cost: %s a month. %s", dollars(o.MonthlyUSD), safety)},
		{Name: "Fail over", Figure: promotion(failover), Share: failover.PromoteS, Remark: fmt.Sprintf(
			"Disk cost: %s a month for both servers. The standby is asynchronous, so it may lack the last commits. %s", dollars(failover.MonthlyUSD), standby)},
		{Name: "Restore a backup that is a day old", Figure: seconds(restore.DailyS), Share: restore.DailyS, Remark: fmt.Sprintf(
			"%s for the base backup, and %s for each hour of WAL, if restore_command waits %s a call and only the disk limits the rest.",
			seconds(restore.BaseS), seconds(restore.PerHourS), report.Milliseconds(restore.FetchMs))},
	}
	for at := range items {
		items[at].Share /= max(o.WorstS, failover.PromoteS, restore.DailyS)
	}
	return sheet.Section{ID: "routes", Title: "The ways back", Items: items, Paragraphs: []string{"Each is on this disk, and counts from when somebody acts. The time to notice the crash comes on top."}}
}

func settingLines(o *plan.Option) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(o.Settings)) {
		lines = append(lines, name+" = "+o.Settings[name])
	}
	return lines
}

func toPaste(p *plan.Plan) sheet.Section {
	o := p.Chosen()
	volume := fmt.Sprintf("  --volume-type %s --iops %d", o.Disk.Profile, o.Disk.IOPS)
	if o.Disk.MiBPerS > 0 {
		volume += fmt.Sprintf(" --throughput %.0f", o.Disk.MiBPerS)
	}
	code := append([]string{"# postgresql.conf"}, settingLines(o)...)
	if slices.Contains(p.Assumed, question.Memory) {
		code = append(code, "# shared_buffers matters too: give yours, or your memory, and plan again")
	}
	code = append(code, "", fmt.Sprintf("# The volume, of at least %d GiB", o.VolumeBytes>>30), `aws ec2 modify-volume --volume-id VOLUME \`, volume, "")
	code = append(code, timeoutLines(p.Supervisor, p.TimeoutS)...)
	return sheet.Section{ID: "paste", Title: "The lines to paste", Code: code}
}

func everyDay(p *plan.Plan) sheet.Section {
	day := p.Chosen().Everyday
	s := sheet.Section{ID: "everyday", Title: "While nothing crashes", Paragraphs: []string{fmt.Sprintf(
		"A checkpoint starts every %s. The server writes %s of WAL a second, and the disk takes %s writes a second. One transaction in a hundred takes longer than %s.",
		seconds(day.ForS), report.Bytes(int64(day.WALBytesPerS)), report.Count(int64(day.WritesPerS)), report.LatencyOf(day.LatencyMs, day.LatencyMs.P99))}}
	if day.LatencyMs.P99 > 1000 {
		s.Tone = sheet.Caution
		s.Paragraphs = append(s.Paragraphs, "So clients queue during part of each cycle, and catch up in the rest. If that matters, take the next disk up.")
	}
	if day.ForS < plan.WarningS {
		s.Tone = sheet.Caution
		s.Paragraphs = append(s.Paragraphs, "PostgreSQL warns of checkpoints under 30 s apart, since each brings new page images. Those are counted here. For rarer ones, take a faster disk and a larger max_wal_size.")
	}
	return s
}
