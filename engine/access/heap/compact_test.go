package heap

import (
	"math/rand/v2"
	"testing"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

func TestCompactStacksTuplesInLinePointerOrder(t *testing.T) {
	for seed := range uint64(100) {
		rng, p := rand.New(rand.NewPCG(seed, 0)), new(page.Page)
		p.Init(0)
		for range 20 {
			for tuple := []byte{}; tuple != nil && nextOffset(p) <= MaxTuples; {
				tuple = p.Put(nextOffset(p), headerSize+rng.IntN(1+int(seed%10)*40))
				for i := range tuple {
					tuple[i] = byte(rng.Uint32())
				}
			}
			for range rng.IntN(1 << rng.IntN(7)) {
				gone := []page.ItemID{0, 0, 0, page.NewItemID(page.Redirect, 1, 0)}[rng.IntN(4)]
				p.SetItemID(1+pg.Offset(rng.IntN(int(p.MaxOffset()))), gone)
			}
			want, upper := *p, pg.BlockSize
			for offset := pg.Offset(1); offset <= p.MaxOffset(); offset++ {
				if id := p.ItemID(offset); id.Len() > 0 {
					upper -= pg.Align(id.Len())
					copy(want[upper:], p[id.Start():][:pg.Align(id.Len())])
					want.SetItemID(offset, page.NewItemID(page.Normal, upper, id.Len()))
				}
			}
			want.SetUpper(upper)
			trimLinePointers(&want, 0)
			if !compact(p) || *p != want {
				t.Fatalf("seed %d: the page is not as moving each tuple by itself leaves it", seed)
			}
		}
	}
}
