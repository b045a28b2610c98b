package workload

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLnAndExpAgreeWithPackageMath(t *testing.T) {
	for x := 1e-12; x < 1e12; x *= 1.37 {
		if math.Abs(ln(x)-math.Log(x)) > 1e-13 || math.Abs(exp(math.Log(x))/x-1) > 1e-13 {
			t.Errorf("ln(%g) is %g, and back %g", x, ln(x), exp(math.Log(x)))
		}
	}
}

func TestKeysFollowZipfsLaw(t *testing.T) {
	const n, draws = 20, 40_000
	for _, skew := range []float64{0, 0.5, 1, 1.5, 4} {
		keys, random := newKeys(n, skew), rand.New(rand.NewPCG(1, 2))
		var counts [n + 1]float64
		for range draws {
			counts[keys.draw(random)]++
		}
		total := 0.0
		for key := 1.0; key <= n; key++ {
			total += math.Pow(key, -skew)
		}
		for key := 1; key <= n; key++ {
			if want := draws * math.Pow(float64(key), -skew) / total; math.Abs(counts[key]-want) > 4*math.Sqrt(want)+1 {
				t.Errorf("skew %g: drew key %d %g times, want about %.0f", skew, key, counts[key], want)
			}
		}
	}
}
