package inspect

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"walsim/internal/testcluster"
	"walsim/sim/run"
	"walsim/sim/scenario"
)

func TestWaldumpReadsTheSimulatorsWAL(t *testing.T) {
	for _, settings := range []string{
		"workload.kind=tpcb-like",
		"workload.kind=churn wal_compression=lz4 max_wal_size=4MB min_wal_size=2MB wal_segment_size=1MB",
		"workload.kind=truncating crash.kind=power wal_segment_size=1MB",
		"workload.kind=load wal_segment_size=1MB",
	} {
		t.Run(settings, func(t *testing.T) {
			base := "shrink=1 workload.scale=0.3 crash.after_transactions=3000 "
			if strings.Contains(settings, "=load") {
				base = "shrink=1 workload.scale=0.3 "
			}
			s, err := scenario.Scenario{Version: scenario.Version}.SetAll(strings.Fields(base + settings))
			if err != nil {
				t.Fatal(err)
			}
			c := testcluster.Empty(t, 18)
			outcome, err := run.Run(t.Context(), s, run.Options{NoLanes: true, Export: func(path string, contents io.Reader) error {
				data, err := io.ReadAll(contents)
				path = filepath.Join(c.Data, path)
				if err == nil {
					err = os.MkdirAll(filepath.Dir(path), 0o755)
				}
				if err != nil {
					return err
				}
				return os.WriteFile(path, data, 0o644)
			}})
			if err != nil {
				t.Fatal(err)
			}
			report := inspectDir(t, c.Data)
			if !reflect.DeepEqual(report.WAL, outcome.WAL) || report.WAL.Records < 500 {
				t.Errorf("the files hold %+v, and the run says %+v", report.WAL, outcome.WAL)
			}
			checkAgainstWaldump(t, c, report)
		})
	}
}
