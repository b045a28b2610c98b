package experiment

import (
	"strings"
	"testing"

	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
)

func TestListsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"disk.iops=3000,64000,4000":          "3000 4000 64000",
		"disk.iops=3,000, 12,500":            "3000 12500",
		"disk.iops=3,000;12,500;":            "3000 12500",
		"disk.iops=3,000,6,000,1,000,000":    "3000 6000 1000000",
		"disk.iops=3000,6000, 9k,":           "3000 6000 9000",
		"Disk.IOPS=":                         "3000 6000 12000 24000 48000",
		"disk.mib_per_s=125,250,500":         "125 250 500",
		"max_wal_size=1GiB,512mb,1,024MB,2g": "512MB 1GB 2GB",
		"disk.profile=nvme,GP3":              "nvme gp3",
		"disk.iops=3,000,12,500":             "put a space after each comma",
		"disk.iops=3000,3k":                  "give 2 to 24 different values",
		"disk.iops=3000, fast":               `disk.iops: "fast" is not a number`,
		"work_mem=1MB,2MB":                   "walsim does not simulate",
		"lanes.disk.ipos=1,2":                "did you mean iops?",
		"lanes[0].strategy=stock,instant":    "add a lane for each value",
	} {
		axis, err := ParseAxis(scenario.Scenario{}, text)
		if got := strings.Join(axis.Values, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %s", text, got, err, want)
		}
		if again, _ := ParseAxis(scenario.Scenario{}, axis.String()); err == nil && again.String() != axis.String() {
			t.Errorf("%s is read back as %s", axis, again)
		}
	}
}

func TestSuggestedValuesAreAllowed(t *testing.T) {
	for _, field := range scenario.Fields {
		var s scenario.Scenario
		if field.Routes != nil {
			s.Via = field.Routes[0]
		}
		if field.Name == "standby.cut_for_s" {
			s.Standby.CutAtS = 1
		}
		_, err := newSweep(s, []string{field.Name}, 1, miniature.Browser)
		if err != nil && field.Name != "workload.force_preallocate" {
			t.Errorf("%s: %v", field.Name, err)
		}
	}
}

func TestAWrongSweepIsRefusedAtOnce(t *testing.T) {
	many := "=1,2,3,4,5,6,7,8,9,10"
	for want, vary := range map[string][]string{
		"at disk.iops=100: disk.iops: 100 is out of range": {"disk.iops=100,3000"},
		"has no effect on any lane":                        {"archive.fetch_ms"},
		"lanes.archive.fetch_ms: has no effect":            {"lanes.archive.fetch_ms=1,2", "disk.iops"},
		"is varied twice":                                  {"disk.iops", "disk.iops"},
		"at most 2 parameters":                             {"disk.iops", "seed", "fsync"},
		"cannot be varied together":                        {"crash.after_s=1,2", "crash.after_transactions=1,2"},
		"that is 3200 runs":                                {"host.cores" + many, "workload.clients" + many},
	} {
		if _, err := newSweep(scenario.Scenario{}, vary, MaxSeeds, miniature.Native); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", vary, err, want)
		}
	}
}
