package scenario

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/sim/machine/hardware"
)

// Resolve checks the scenario as a whole and fills in its defaults. Its error is a *FieldError.
func (s Scenario) Resolve() (Plan, error) {
	if err := checkVersion(s.Version); err != nil {
		return Plan{}, err
	}
	s, err := s.checked("")
	if err != nil {
		return Plan{}, err
	}
	if err := s.contradiction(); err != nil {
		return Plan{}, err
	}
	s = s.withDefaults()
	plan := Plan{
		Seed: *s.Seed, Shrink: s.Shrink, Host: s.Host.plan(),
		Resume: ResumePlan{Clients: *s.Resume.Clients, For: duration(s.Resume.ForS), Scan: s.Resume.Scan},
	}
	plan.Host.PriceChanges = s.Prices.plan()
	plan.Settings, err = s.Settings.resolve("")
	if err != nil {
		return Plan{}, err
	}
	plan.Disk, err = s.Disk.resolve("")
	if err != nil {
		return Plan{}, err
	}
	plan.Crash, err = s.Crash.plan()
	if err != nil {
		return Plan{}, err
	}
	plan.Workload = s.Workload.plan(plan.Settings)
	plan.Lanes, err = s.lanePlans()
	if err != nil {
		return Plan{}, err
	}
	plan.Crash.KeepsArchive = slices.ContainsFunc(plan.Lanes, func(l LanePlan) bool { return l.Route.Via != ViaRestart })
	if err := plan.checkRoom(); err != nil {
		return Plan{}, err
	}
	return plan, nil
}

// checkRoom refuses a disk that could never have held the tables. One that fills later is a result.
func (p Plan) checkRoom() error {
	const accountsPerPage = 61
	tables := int64(p.Workload.Accounts) / accountsPerPage * pg.BlockSize
	check := func(prefix string, disk hardware.Disk) error {
		if disk.Size == 0 || disk.Size >= tables || p.Workload.Kind == Load {
			return nil
		}
		return faultf(prefix+"disk.size", "the database's rows alone take %dMB: use more than that, or a smaller workload.scale", tables>>20)
	}
	err := check("", p.Disk)
	for at, lane := range p.Lanes {
		err = cmp.Or(err, check(index("lanes", at)+".", lane.Disk))
	}
	return err
}

// checked holds each field to its range, as Parse does, for a scenario that was
// built in Go. It returns the values in their usual spelling.
func (s Scenario) checked(prefix string) (Scenario, error) {
	written := s.Settings
	s.Settings = nil
	for _, name := range slices.Sorted(maps.Keys(written)) {
		field, ok := FindField(name)
		if !ok || field.Group != SettingsGroup {
			return s, unknown(prefix+"settings.", name, SettingsGroup.keys())
		}
		if err := field.set(&s, prefix, written[name]); err != nil {
			return s, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Prices)) {
		if keys := PricesGroup.keys(); !slices.Contains(keys, key) {
			return s, unknown(prefix+"prices.", key, keys)
		}
	}
	for _, field := range slices.Concat(dottedFields, pricedFields) {
		if text := field.get(&s); text != "" {
			if err := field.set(&s, prefix, text); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

func (s Scenario) momentsGiven() []string {
	return slices.DeleteFunc(slices.Clone(moments), func(name string) bool { return !s.IsSet(name) })
}

func (s Scenario) contradiction() error {
	given := s.momentsGiven()
	switch {
	case len(given) > 1:
		return faultf(given[1], "a crash has one moment: keep one of %s", strings.Join(given, " and "))
	case s.Workload.Kind == Load && s.Crash.AfterTransactions > 0:
		return faultf("crash.after_transactions", "a load is not counted in transactions: use crash.after_wal_bytes, crash.after_s, or neither to crash at its end")
	case s.Workload.Kind == Load && s.Crash.Moment != "":
		return faultf("crash.moment", "a load has no steady state: use crash.after_wal_bytes, crash.after_s, or neither to crash at its end")
	case s.Crash.HoldCheckpoints && s.Crash.Moment != "":
		return faultf("crash.hold_checkpoints", "crash.moment needs checkpoints to run: keep one of the two")
	case s.Workload.Kind == Load && s.Workload.WALRate > 0:
		return faultf("workload.wal_rate", "a load runs as fast as it can: leave this out, or use another workload.kind")
	case s.Workload.Rate > 0 && s.Workload.WALRate > 0:
		return faultf("workload.wal_rate", "a workload has one rate: keep one of workload.rate and workload.wal_rate")
	case s.Crash.Kind == PowerLoss && cmp.Or(s.Crash.Cache, CacheCold) != CacheCold:
		return faultf("crash.cache", "a power loss empties the page cache, so it cannot be %s: leave this out, or set crash.kind to process", s.Crash.Cache)
	case s.Crash.Inside.InRecovery():
		return faultf("crash.inside", "the first crash comes before any %s: put this in an entry of crash.again", s.Crash.Inside)
	case s.Workload.ForcePreallocate && s.Workload.Preallocate == nil:
		return faultf("workload.force_preallocate", "has nothing to force: also give workload.preallocate")
	case s.Workload.Rate > 0 && s.Workload.Rate < 1:
		return faultf("workload.rate", "use at least 1, or 0 for as fast as the clients can")
	case s.Host.CPUQuota > 0 && s.Host.CPUQuota < 0.01:
		return faultf("host.cpu_quota", "use at least 0.01, or 0 for no limit")
	}
	return nil
}

// withDefaults writes out every dotted field that has a default, but for the disk's figures.
func (s Scenario) withDefaults() Scenario {
	for _, field := range dottedFields {
		if field.Default != "" && field.get(&s) == "" {
			if err := field.set(&s, "", field.Default); err != nil {
				panic(err)
			}
		}
	}
	if s.Workload.Kind == Load {
		s.Workload.Clients = cmp.Or(s.Workload.Clients, 1)
	} else if len(s.momentsGiven()) == 0 {
		s.Crash.AfterTransactions = 100_000
	}
	s.Workload.Clients = cmp.Or(s.Workload.Clients, 4)
	s.Resume.Clients = cmp.Or(s.Resume.Clients, new(s.Workload.Clients))
	if s.Crash.Kind == PowerLoss {
		s.Crash.Cache = CacheCold
	}
	s.Crash.Cache = cmp.Or(s.Crash.Cache, CacheKept)
	return s
}

// resolve lays the settings over their defaults.
func (s Settings) resolve(prefix string) (config.Settings, error) {
	settings := config.Defaults()
	for _, setting := range config.Table {
		if text := s[setting.Name]; text != "" {
			if err := settings.Set(setting.Name, text); err != nil {
				return settings, faultf(prefix+setting.Name, "%v", err)
			}
		}
	}
	if s["min_wal_size"] == "" {
		settings.MinWALSize = 5 * settings.WALSegmentSize // as initdb sets it
	}
	if s["max_wal_size"] == "" {
		settings.MaxWALSize = max(settings.MaxWALSize, 2*settings.WALSegmentSize)
	}
	if name, err := settings.Check(); err != nil {
		return settings, faultf(prefix+name, "%v", err)
	}
	return settings, nil
}

func (w Workload) plan(settings config.Settings) WorkloadPlan {
	rows := func(perScale float64) int { return max(1, int(math.Round(w.Scale*perScale))) }
	plan := WorkloadPlan{
		Kind: w.Kind, Accounts: rows(100_000), Tellers: rows(10), Branches: rows(1),
		Clients: w.Clients, Rate: w.Rate, WALRate: int64(w.WALRate), Skew: w.Skew, ForcePreallocate: w.ForcePreallocate, Drops: w.Drops,
		HistoryFiller: w.HistoryFiller,
	}
	if w.Preallocate != nil {
		plan.Preallocate = cmp.Or(int64(*w.Preallocate), settings.MinWALSize)
	}
	return plan
}

func (c Crash) plan() (CrashPlan, error) {
	plan := CrashPlan{
		Kind: c.Kind, Cache: c.Cache, HoldCheckpoints: c.HoldCheckpoints, OldSegments: c.OldSegments, Inside: c.Inside, Fault: c.faultPlan(),
		AfterTransactions: c.AfterTransactions, AfterWALBytes: int64(c.AfterWALBytes), After: duration(c.AfterS),
		Steady: c.Moment != "", CycleShare: c.Moment.share(),
	}
	for at, again := range c.Again {
		path := index("crash.again", at)
		own, err := Scenario{Crash: Crash{Kind: again.Kind, AfterS: again.AfterS, Inside: again.Inside}}.checked(path + ": ")
		if err != nil {
			return plan, err
		}
		if again.AfterS == 0 {
			return plan, faultf(path+".after_s", "missing: give the seconds from the server's start to this crash")
		}
		plan.Again = append(plan.Again, RecrashPlan{Kind: cmp.Or(own.Crash.Kind, ProcessCrash), After: duration(again.AfterS), Inside: own.Crash.Inside})
	}
	return plan, checkLength("crash.again", len(c.Again), MaxRecrashes)
}

func (h Host) plan() hardware.Host {
	return hardware.Host{
		Cores: h.Cores, CPUSpeed: h.CPUSpeed, CPUQuota: h.CPUQuota, Memory: int64(h.Memory),
		Readahead: int64(*h.ReadaheadKB) << 10, MaxRequest: int64(h.MaxRequestKB) << 10,
		DirtyExpire: duration(h.DirtyExpireS), Files: *h.Files, FileSync: duration(h.FileSyncMs / 1000), UnloggedTables: h.UnloggedTables,
	}
}

func duration(seconds float64) host.Time {
	return host.Time(math.Round(seconds * float64(host.Second)))
}
