package scenario

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"walsim/engine/config"
	"walsim/engine/host"
	"walsim/sim/machine/hardware"
)

func mustResolve(t *testing.T, text string) Plan {
	t.Helper()
	plan, err := mustParse(t, text).Resolve()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestDefaults(t *testing.T) {
	plan := mustResolve(t, fixture(t, "shortest.json"))
	equal(t, "workload", plan.Workload, WorkloadPlan{Kind: TPCBLike, Accounts: 2_000_000, Tellers: 200, Branches: 20, Clients: 4})
	equal(t, "crash", plan.Crash, CrashPlan{Kind: ProcessCrash, Cache: CacheKept, AfterTransactions: 100_000})
	equal(t, "settings", plan.Settings, config.Defaults())
	equal(t, "host", plan.Host, hardware.DefaultHost())
	equal(t, "resumed clients", plan.Resume.Clients, 4)
	equal(t, "lanes", labels(plan), []string{"stock", "on-demand"})

	load := mustResolve(t, `{"version": 1, "workload": {"kind": "load", "preallocate": 0}}`)
	equal(t, "a load's crash", load.Crash, CrashPlan{Kind: ProcessCrash, Cache: CacheKept})
	equal(t, "preallocation", load.Workload.Preallocate, 80<<20)
}

func TestEveryFieldOfVersion1KeepsItsMeaning(t *testing.T) {
	plan := mustResolve(t, fixture(t, "every-field.json"))
	equal(t, "seed and shrink", []int{int(plan.Seed), plan.Shrink}, []int{0, 4})
	equal(t, "workload", plan.Workload, WorkloadPlan{Kind: Churn, Accounts: 50_000, Tellers: 5, Branches: 1, Clients: 3, Rate: 200, Skew: 0.9, Preallocate: 2 << 30, ForcePreallocate: true})
	equal(t, "crash", plan.Crash, CrashPlan{Kind: ProcessCrash, Cache: CacheWarm, AfterWALBytes: 1000001, HoldCheckpoints: true, Again: []RecrashPlan{{Kind: PowerLoss, After: 1500 * host.Millisecond}}})
	equal(t, "host", plan.Host, hardware.Host{Cores: 8, CPUSpeed: 1.5, CPUQuota: 0.2, Memory: 2 << 30, MaxRequest: 512 << 10, DirtyExpire: 600 * host.Second})
	equal(t, "resume", plan.Resume, ResumePlan{For: 10 * host.Second, Scan: true})
	lane := plan.Lanes[0]
	wantDisk := plan.Disk
	wantDisk.IOPS = 9000
	equal(t, "lane's disk", lane.Disk, wantDisk)
	want := config.Defaults()
	want.SharedBuffers, want.FullPageWrites, want.CheckpointTimeout, want.WALCompression = 4096, false, 900*host.Second, config.LZ4
	equal(t, "settings", plan.Settings, want)
	want.OnDemandDrainWorkers, want.OnDemandAsyncReads, want.OnDemandDrainOrder = 2, true, config.DrainByWAL
	equal(t, "instant's settings", lane.Settings, want)
}

func TestALaneThatNamesAProfileStartsFromIt(t *testing.T) {
	nvme, _ := hardware.NewDisk(hardware.Spec{Profile: "nvme"})
	equal(t, "disk", mustResolve(t, fixture(t, "lanes.json")).Lanes[1].Disk, nvme)
}

func labels(plan Plan) []string {
	var all []string
	for _, lane := range plan.Lanes {
		all = append(all, lane.Label)
	}
	return all
}

func TestLabelsTellLanesApart(t *testing.T) {
	plan := mustResolve(t, `{"version": 1, "lanes": [{}, {"settings": {"fsync": true}}, {"settings": {"shared_buffers": 131072}},
		{"disk": {"profile": "nvme", "iops": 9000}}, {"disk": {"profile": "gp3"}}, {"disk": {"profile": "gp3", "iops": 9000}}, {"label": "mine"}]}`)
	equal(t, "labels", labels(plan), []string{"stock on gp3", "stock on gp3 (2)", "stock on gp3, shared_buffers=1GB", "stock on nvme, iops=9000", "stock on gp3 (3)", "stock on gp3, iops=9000", "mine"})
}

func TestSetAndGet(t *testing.T) {
	original := mustParse(t, fixture(t, "lanes.json"))
	s := original
	for _, change := range [][2]string{{"Shared_Buffers", "1024MB"}, {"crash.after_s", "9"}, {"crash.kind", "power"}, {"disk.iops", ""}, {"lanes[1].settings.wal_recycle", "no"}, {"lanes[0].strategy", "instant"}} {
		var err error
		s, err = s.Set(change[0], change[1])
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"shared_buffers": "1GB", "crash.after_s": "9", "crash.after_transactions": "", "crash.cache": "cold", "disk.iops": "3000",
		"wal_recycle": "on", "lanes[1].wal_recycle": "off", "lanes[1].disk.profile": "nvme", "lanes[0].on_demand_drain_workers": "4",
	} {
		equal(t, name, s.Get(name), want)
	}
	equal(t, "the original", original, mustParse(t, fixture(t, "lanes.json")))
	for _, name := range []string{"nonsense", "disk.speed", "lanes[3].strategy", "lanes[0].host.cores", "lanes[0].lanes[0].label", "workload.kind"} {
		if _, err := s.Set(name, "2"); err == nil {
			t.Errorf("set %s", name)
		}
	}
}

func TestEveryFieldHoldsTheEndsOfItsRange(t *testing.T) {
	for _, field := range Fields {
		values := slices.Clone(field.Choices)
		switch field.Type {
		case config.Bool:
			values = []string{"on", "off"}
		case config.Integer, config.Real:
			values = []string{field.Format(field.Min), field.Format(field.Max)}
		}
		for _, value := range values {
			s, err := Scenario{}.Set(field.Name, value)
			if got := mustParse(t, string(s.JSON())).Get(field.Name); err != nil || got != value {
				t.Errorf("%s = %s came back as %q (%v)", field.Name, value, got, err)
			}
		}
	}
}

func TestAFigureOutOfRangeQuotesItsProfile(t *testing.T) {
	for changes, want := range map[string]string{
		"disk.iops=5":                            "disk.iops: 5 is out of range: gp3 allows 3000 to 80000",
		"disk.iops=20000000":                     "gp3 allows 3000 to 80000",
		"disk.iops=5 disk.profile=io2":           "io2 allows 100 to 256000",
		"disk.iops=5 disk.profile=nvme":          "a disk allows 10 to 10000000",
		"disk.profile=io2 lanes[1].disk.iops=5":  "lanes[1].disk.iops: 5 is out of range: io2",
		"disk.mib_per_s=0.3":                     "0.3 is out of range: gp3 with 3000 IOPS allows 125 to 750",
		"disk.size=1kB":                          "1kB is out of range: gp3 allows 1GB to 64TB",
		"disk.size=1kB disk.profile=custom":      "a disk, in MiB, allows 1 to",
		"disk.size=2048TB disk.profile=custom":   "a disk, in MiB, allows 1 to",
		"disk.mib_per_s=1e6 disk.profile=custom": "a disk allows 1 to 100000",
		"disk.iops=0":                            "is out of range",
	} {
		s, err := Scenario{}.SetAll(strings.Fields(changes))
		if err == nil {
			_, err = s.Resolve()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", changes, err, want)
		}
	}
}
