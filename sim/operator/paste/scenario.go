package paste

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/internal/usertext"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/scenario"
)

// Scenario is the crash that the facts describe. The notes add to f.Notes what
// it takes from the log, and what it assumes about an older server.
func (f *Facts) Scenario() (scenario.Scenario, []Note, error) {
	account := Facts{Settings: maps.Clone(f.Settings), Log: f.Log, Notes: slices.Clone(f.Notes)}
	f.describe(&account)
	account.allowForVersion()
	account.inferSettings()
	s := scenario.Scenario{Version: scenario.Version, Settings: account.Settings}
	s.Crash = scenario.Crash{Kind: scenario.ProcessCrash, Cache: scenario.CacheCold}
	a := f.Log.Furthest()
	if a != nil && a.SameKernel {
		s.Crash.Cache = scenario.CacheKept
		account.note(WasRead, "the postmaster restarted its own processes, so the page cache survived")
	}
	switch {
	case a != nil && (a.WALKnown || a.WALBytes > 0):
		most, _ := scenario.FindField("crash.after_wal_bytes")
		s.Crash.AfterWALBytes, s.Crash.HoldCheckpoints = scenario.Size(min(max(1, a.WALBytes, f.Log.TotalWAL), int64(most.Max))), true
	case a != nil && a.Route == diagnosis.Restart || f.Redo != 0:
		account.note(Missing, "the amount of WAL to replay is unknown: add the log's \"redo starts\" and \"redo done\" lines, or give the amount. The newest file in pg_wal does not tell, since files are recycled")
	}
	_, err := s.Resolve()
	return s, account.Notes, err
}

func (f *Facts) describe(account *Facts) {
	if f.Redo != 0 {
		account.note(WasRead, "pg_controldata: redo starts at %s", f.Redo)
	}
	if shape := f.Shape; shape.Known() {
		account.note(WasRead, "the WAL's shape: %s records and %s page images in %s bytes", grouped(shape.Records), grouped(shape.Images), grouped(shape.Bytes))
	}
	if c := f.Log.Checkpoints; c.Count > 0 {
		account.note(WasRead, "checkpoints of normal running: %d, with up to %s bytes of WAL between two", c.Count, grouped(c.Distance))
	}
	if rate := f.Log.Checkpoints.WALRate; rate > 0 {
		account.note(WasRead, "the log's checkpoints show up to %.2f MiB of WAL a second", rate/(1<<20))
	}
	if f.Log.Trouble != "" {
		account.note(WasRead, "while it was open, the server last reported trouble of this kind: %s", f.Log.Trouble)
	}
	if f.Log.Earlier > 0 {
		account.note(WasRead, "earlier recoveries, which opened and are not part of this incident: %d, the longest of at least %.2f s", f.Log.Earlier, f.Log.LongestEarlierS)
	}
	if f.Log.Tries > len(f.Log.Attempts) {
		account.note(WasRead, "%d attempts at recovery, of which %d are listed", f.Log.Tries, len(f.Log.Attempts))
	}
	for _, a := range f.Log.Attempts {
		account.note(WasRead, "attempt %d: %s", a.Number, summary(a))
	}
}

// inferSettings takes the settings that the log gives away.
func (f *Facts) inferSettings() {
	c := f.Log.Checkpoints
	if f.Log.UsedSyncfs && f.Settings["recovery_init_sync_method"] == "" {
		f.keep("recovery_init_sync_method", "syncfs", "the log")
	}
	const fewestPages, roughly = 16, 1.4
	given := int64(f.number("shared_buffers")) * pg.BlockSize
	switch {
	case c.PoolBytes < fewestPages*pg.BlockSize:
	case given == 0:
		f.keep("shared_buffers", scenario.Size(c.PoolBytes).String(), "from the share of it that a checkpoint wrote")
	case math.Abs(math.Log(float64(c.PoolBytes)/float64(given))) > math.Log(roughly):
		f.note(Ignored, "that the log's checkpoints ran with shared_buffers of %s. Leave the setting out to use that", scenario.Size(c.PoolBytes))
	}
	defaults := config.Defaults()
	const roundS, longestS = 30, 86400
	timeout := min(roundS*math.Round(c.TimeoutS/roundS), longestS)
	if f.Settings["checkpoint_timeout"] == "" && timeout > 0 && (c.TimeoutSeen || timeout > defaults.CheckpointTimeout.Seconds()) {
		f.keep("checkpoint_timeout", fmt.Sprintf("%.0fs", timeout), "from the time between checkpoints")
	}
	f.inferMaxWALSize(defaults)
}

// inferMaxWALSize uses that a checkpoint starts after max_wal_size / (1 + checkpoint_completion_target).
func (f *Facts) inferMaxWALSize(defaults config.Settings) {
	const mb, roundMB, mostMB = 1 << 20, 64, 1<<31 - 1
	if f.Settings["max_wal_size"] != "" {
		return
	}
	c, cycles := f.Log.Checkpoints, 1+defaults.CheckpointCompletionTarget
	if f.Settings["checkpoint_completion_target"] != "" {
		cycles = 1 + f.number("checkpoint_completion_target")
	}
	size, from := float64(c.Distance)*cycles, "at least, from the WAL between checkpoints"
	if c.WALCycle > 0 {
		size, from = float64(c.WALCycle)*cycles, "from the WAL after which checkpoints started"
	}
	if a := f.Log.Furthest(); a != nil && a.Route == diagnosis.Restart && c.WALCycle == 0 && float64(a.WALBytes) > size {
		size, from = float64(a.WALBytes), "at least, from the WAL that was replayed"
	}
	if size > 1.1*float64(defaults.MaxWALSize) {
		f.keep("max_wal_size", scenario.Size(min(math.Ceil(size/mb/roundMB)*roundMB, mostMB)*mb).String(), from)
	}
}

// allowForVersion gives an older server the defaults that it had.
func (f *Facts) allowForVersion() {
	newest := f.Log.Versions.Max
	if newest == 0 || newest >= 18 {
		return
	}
	name := fmt.Sprintf("PostgreSQL %d", newest)
	if f.Log.Versions.Min != newest {
		name += " or older"
		f.note(WasRead, "the log is worded as by %s", name)
	}
	f.note(Assumed, "%s recovers as 18 does, with its own defaults", name)
	for _, old := range []struct {
		before         int
		setting, value string
	}{{18, "data_checksums", "off"}, {18, "maintenance_io_concurrency", "10"}, {15, "recovery_prefetch", "off"}, {14, "checkpoint_completion_target", "0.5"}} {
		if newest < old.before && f.Settings[old.setting] == "" {
			f.keep(old.setting, old.value, "as in "+name)
		}
	}
}

func summary(a diagnosis.Attempt) string {
	var parts []string
	if a.RedoStart != 0 {
		parts = append(parts, fmt.Sprintf("from %s", a.RedoStart))
	}
	switch {
	case a.WALKnown:
		parts = append(parts, grouped(a.WALBytes)+" bytes of WAL")
	case a.WALBytes > 0:
		parts = append(parts, "at least "+grouped(a.WALBytes)+" bytes of WAL")
	default:
		parts = append(parts, "an unknown amount of WAL")
	}
	if a.RedoS != nil {
		parts = append(parts, fmt.Sprintf("redo %.2f s", *a.RedoS))
	}
	switch {
	case a.Opened && a.TotalS != nil:
		parts = append(parts, fmt.Sprintf("accepting connections after %.2f s", *a.TotalS))
	case a.Opened:
		parts = append(parts, "accepting connections after an unknown total")
	case a.Route == diagnosis.StandbyRoute:
		parts = append(parts, "as a standby")
	case a.TotalS != nil:
		parts = append(parts, fmt.Sprintf("still closed when its log ends after %.2f s", *a.TotalS))
	default:
		parts = append(parts, "still closed when its log ends")
	}
	return strings.Join(parts, ", ")
}

func grouped(number int64) string { return usertext.Decimal(float64(number), 0) }
