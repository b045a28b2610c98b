package report

import (
	"slices"
	"strings"

	"walsim/sim/run/result"
)

// Table is the figures of a result, with a column for each lane.
type Table struct {
	Columns []string
	Rows    []Row
	// Extra rows are only written as CSV.
	Extra []Row
	// Notes stand under the table. As CSV they are among the Extra rows.
	Notes []string
}

// Row is one figure across the lanes.
type Row struct {
	Name  string
	Unit  string // of each cell's Exact
	Cells []Cell
}

// Cell is one figure of one lane. The zero Cell is a figure that the lane does not have.
type Cell struct {
	Text  string // rounded, with its unit
	Exact string // for a spreadsheet
}

// String is the cell's text, or a dash if it has none.
func (c Cell) String() string {
	if c.Text == "" {
		return "-"
	}
	return c.Text
}

type figure struct {
	name, unit string
	cell       func(lane) Cell
}

var figures = []figure{
	{"Origin", "", func(r lane) Cell { return wordCell(string(Origin(r.Strategy))) }},
	{"Checked against", "", func(r lane) Cell { return wordCell(r.CheckedAgainst) }},
	{"Disk", "", func(r lane) Cell { return wordCell(r.Disk) }},
	{"Verdict", "", func(r lane) Cell { return wordCell(Verdict(r)) }},
	{"Downtime", "s", ofWayBack(timed(down))},
	{"Commits lost", "", ofSecondServer(lostCell)},
	{"Lost: the last", "s", func(r lane) Cell { return secondsCell(r.LostS) }},
	{"Caught up", "s", ofCatchUp(func(r lane) Cell { return recovering(r).cell() })},
	{"Switchover", "s", ofCatchUp(opened(func(r lane) float64 { return r.DowntimeS }))},
	{"WAL replayed", "bytes", func(r lane) Cell { return BytesCell(r.WALReplayedBytes) }},
	{"Transactions missed", "", missedCell},
	{"Own history", "", historyCell},
	{"Before: fell behind", "", everyday(behindCell)},
	{"Before: commits/s", "", everyday(func(d *result.Everyday) Cell { return exactCell(Number, d.CommitsPerS) })},
	{"Before: p99 latency", "ms", everyday(func(d *result.Everyday) Cell { return latencyCell(d.LatencyMs, d.LatencyMs.P99) })},
	{"Before: WAL/s", "bytes", everyday(func(d *result.Everyday) Cell { return byteRateCell(d.WALBytesPerS) })},
	{"Before: writes/s", "", everyday(func(d *result.Everyday) Cell { return exactCell(Number, d.WritesPerS) })},
	{"Standby keeps up", "", standby(func(s *result.Standby) Cell { return yesOrNo(s.KeepsUp) })},
	{"Standby: most WAL/s", "bytes", standby(func(s *result.Standby) Cell { return ifAny(BytesCell, int64(s.MostWALBytesPerS)) })},
	{"Standby: limited by", "", standby(func(s *result.Standby) Cell { return wordCell(limitWords[s.Limit]) })},
	{"Lag", "bytes", func(r lane) Cell { return ifAny(BytesCell, r.LagBytes) }},
	{"Lag: not received", "bytes", standby(func(s *result.Standby) Cell { return BytesCell(s.NotReceivedBytes) })},
	{"Lag: not replayed", "bytes", standby(func(s *result.Standby) Cell { return BytesCell(s.NotReplayedBytes) })},
	{"Lag: time", "s", standby(func(s *result.Standby) Cell { return exactCell(Seconds, s.LagS) })},
	{"Queries finished", "", longQueries(func(q *result.Queries) Cell { return CountCell(int64(q.Finished)) })},
	{"Queries cancelled", "", longQueries(func(q *result.Queries) Cell { return CountCell(int64(q.Cancelled)) })},
	{"Waited for queries", "s", longQueries(func(q *result.Queries) Cell { return exactCell(Seconds, q.ReplayWaitedS) })},
	{"After: watched for", "s", resumed(func(c *result.Resumed) Cell { return secondsCell(c.ForS) })},
	{"After: transactions", "", resumed(func(c *result.Resumed) Cell { return CountCell(c.Transactions) })},
	{"After: p50 latency", "ms", resumed(func(c *result.Resumed) Cell { return latencyCell(c.LatencyMs, c.LatencyMs.P50) })},
	{"After: p99 latency", "ms", resumed(func(c *result.Resumed) Cell { return latencyCell(c.LatencyMs, c.LatencyMs.P99) })},
	{"After: max latency", "ms", resumed(func(c *result.Resumed) Cell { return latencyCell(c.LatencyMs, c.LatencyMs.Max) })},
	{"Accepts connections", "s", timed(accepting)},
	{"Accepts in this run", "s", onlyIf(lane.HasRange, opened(lane.AcceptsAtS))},
	{"Fully recovered", "s", ofWayBack(timed(recovering))},
	{"Late checkpoint ends", "s", backgroundCheckpointCell},
	{"Detecting the failure", "s", phaseCell(result.PhaseDetect)},
	{"Fetching the backup", "s", phaseCell(result.PhaseFetch)},
	{"From start to accept", "s", timed(afterDelay)},
	{"Start and sync", "s", func(r lane) Cell { return secondsCell(r.BeforeRedoS) }},
	{"Redo or scan", "s", func(r lane) Cell { return secondsCell(r.RedoS) }},
	{"Closing checkpoint", "s", func(r lane) Cell { return secondsCell(r.CheckpointS) }},
	{"Promotion", "s", phaseCell(result.PhasePromote)},
	{"Restartpoints", "", ofSecondServer(func(r lane) Cell { return CountCell(int64(r.Restartpoints)) })},
	{"Background drain", "s", drainCell},
	{"First table scan", "s", func(r lane) Cell { return secondsCell(r.FirstScanS) }},
	{"Limited by", "", limitCell},
	{"Redo CPU, user", "s", func(r lane) Cell { return secondsCell(r.RedoUserS) }},
	{"Redo CPU, system", "s", func(r lane) Cell { return secondsCell(r.RedoSystemS) }},
	{"WAL read calls", "", func(r lane) Cell { return CountCell(r.WALReadCalls) }},
	{"Disk reads", "", func(r lane) Cell { return CountCell(r.Device.Reads) }},
	{"Read from disk", "bytes", func(r lane) Cell { return BytesCell(r.Device.ReadBytes) }},
	{"Disk writes", "", func(r lane) Cell { return CountCell(r.Device.Writes) }},
	{"Written to disk", "bytes", func(r lane) Cell { return BytesCell(r.Device.WriteBytes) }},
	{"Pages prefetched", "", func(r lane) Cell { return CountCell(r.Prefetch.Prefetch) }},
	{"Pages read by redo", "", func(r lane) Cell { return CountCell(r.PagesRead) }},
	{"Pages written by redo", "", func(r lane) Cell { return CountCell(r.PagesWritten) }},
	{"Checkpoint buffers", "", func(r lane) Cell { return ifAny(CountCell, r.CheckpointBuffers) }},
	{"Barriers", "", func(r lane) Cell { return ifAny(CountCell, r.Barriers) }},
	{"Pages left pending", "", deferred(func(d *result.Deferred) Cell { return CountCell(d.PendingPages) })},
	{"Replayed by queries", "", deferred(func(d *result.Deferred) Cell { return CountCell(d.PagesByQueries) })},
	{"Page index size", "bytes", deferred(func(d *result.Deferred) Cell { return BytesCell(d.IndexBytes) })},
	{"Page index spilled", "bytes", deferred(func(d *result.Deferred) Cell { return ifAny(BytesCell, d.SpilledBytes) })},
	{"Unindexed WAL", "bytes", deferred(func(d *result.Deferred) Cell { return ifAny(BytesCell, d.TailBytes) })},
	{"Index's daily cost", "", deferred(func(d *result.Deferred) Cell { return shareCell(d.IndexCostShare) })},
	{"WAL read again", "bytes", deferred(func(d *result.Deferred) Cell { return BytesCell(d.WALRereadBytes) })},
	{"Reread by the scan", "bytes", deferred(func(d *result.Deferred) Cell { return ifAny(BytesCell, d.WALBeyondWindow) })},
}

// extraFigures would crowd a table that people read.
var extraFigures = []figure{
	{"Accepts at the earliest", "s", opened(func(r lane) float64 { return accepting(r).low })},
	{"Accepts at the latest", "s", opened(func(r lane) float64 { return accepting(r).high })},
	{"Recovered at the earliest", "s", opened(func(r lane) float64 { return recovering(r).low })},
	{"Recovered at the latest", "s", opened(func(r lane) float64 { return recovering(r).high })},
	{"Commits lost at most", "", func(r lane) Cell { return ifAny(CountCell, r.LostCommitsHigh) }},
	{"Latencies", "", onlyIf(hasRoughLatency, func(lane) Cell { return wordCell("rough, from a miniature") })},
	{"Back to 90% speed", "s", opened(lane.NormalAtS)},
	{"Started or asked to promote", "s", func(r lane) Cell { return secondsCell(r.StartedS) }},
	{"Route", "", ofSecondServer(func(r lane) Cell { return wordCell(r.Via) })},
	{"Notes", "", func(r lane) Cell { return wordCell(strings.Join(r.Notes, " ")) }},
	{"Before: p50 latency", "ms", everyday(func(d *result.Everyday) Cell { return latencyCell(d.LatencyMs, d.LatencyMs.P50) })},
	{"Before: max latency", "ms", everyday(func(d *result.Everyday) Cell { return latencyCell(d.LatencyMs, d.LatencyMs.Max) })},
	{"Before: written/s", "bytes", everyday(func(d *result.Everyday) Cell { return byteRateCell(d.WriteBytesPerS) })},
	{"Before: most WAL to replay", "bytes", everyday(func(d *result.Everyday) Cell { return BytesCell(d.PeakWALBytes) })},
}

var limitWords = map[result.Limit]string{
	result.LimitCPU: "CPU", result.LimitIOPS: "IOPS", result.LimitThroughput: "throughput", result.LimitLatency: "latency",
	result.LimitArchive: "archive", result.LimitNetwork: "network", result.LimitQueries: "queries",
}

// Figures tabulates the lanes, and leaves out any row that none of them has.
func Figures(lanes []result.Recovery) Table {
	var table Table
	for i := range lanes {
		table.Columns = append(table.Columns, LaneName(&lanes[i]))
	}
	table.Rows, table.Extra = rows(figures, lanes), rows(extraFigures, lanes)
	table.Notes = Notes(lanes)
	if slices.ContainsFunc(lanes, func(r result.Recovery) bool { return hasRoughLatency(&r) }) {
		table.Notes = append(table.Notes, roughNote(lanes))
	}
	return table
}

func rows(figures []figure, lanes []result.Recovery) (rows []Row) {
	for _, figure := range figures {
		row := Row{Name: figure.name, Unit: figure.unit}
		for i := range lanes {
			row.Cells = append(row.Cells, figure.cell(&lanes[i]))
		}
		if slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Text != "" }) {
			rows = append(rows, row)
		}
	}
	return rows
}
