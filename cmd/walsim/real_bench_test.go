package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"walsim/internal/testcluster"
)

func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	began := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
	return time.Since(began)
}

// BenchmarkReplayBesidePostgreSQL reports how many times as fast as PostgreSQL's own recovery
// a stock replay is, whole process against whole process. Single-user mode recovers and exits.
func BenchmarkReplayBesidePostgreSQL(b *testing.B) {
	program := filepath.Join(b.TempDir(), "walsim")
	timed(b, exec.Command("go", "build", "-o", program, "."))
	for _, load := range testcluster.Loads {
		b.Run(load.Name, func(b *testing.B) {
			crashed := load.Crash(b)
			var unverified, verified, theirs time.Duration
			for b.Loop() {
				c := crashed.Clone()
				theirs += timed(b, c.Command("postgres", "--single", "-D", c.Data, "-c", "fsync=off", "-c", "shared_buffers=1GB", "postgres"))
				unverified += timed(b, exec.Command(program, "replay", crashed.Data, "--strategy=stock", "--no-verify"))
				verified += timed(b, exec.Command(program, "replay", crashed.Data, "--strategy=stock"))
			}
			b.ReportMetric(float64(unverified)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirs)/float64(unverified), "x-postgres")
			b.ReportMetric(float64(theirs)/float64(verified), "x-postgres-verified")
		})
	}
}
