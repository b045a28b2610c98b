package torture

import (
	"testing"
)

func BenchmarkSeed(b *testing.B) {
	b.ReportAllocs()
	for seed := uint64(1); b.Loop(); seed++ {
		if t := (Options{}).try(b.Context(), seed); t.err != nil || t.wrong != "" {
			b.Fatalf("seed %d: %v %s", seed, t.err, t.wrong)
		}
	}
}
