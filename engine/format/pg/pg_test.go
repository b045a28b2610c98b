package pg

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPageMapAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var m PageMap[int]
	want := map[PageID]int{}
	for step := 1; step < 20_000; step++ {
		rel := Rel{DefaultTablespace, OID(rng.IntN(2)), OID(rng.IntN(100))}
		id := rel.Fork(Fork(rng.IntN(3))).Page(BlockNumber(rng.IntN(40) * 31))
		if got := m.Get(id); got != want[id] {
			t.Fatalf("%s holds %d, not %d", id, got, want[id])
		}
		*m.At(id), want[id] = step, step
		if step%4 == 0 {
			*m.At(id) = 0
			delete(want, id)
		}
	}
	order := slices.SortedFunc(maps.Keys(want), func(a, b PageID) int {
		return cmp.Or(a.Compare(b.RelFork), cmp.Compare(a.Block, b.Block))
	})
	var all []PageID
	for id := range m.All() {
		all = append(all, id)
	}
	if !slices.Equal(all, order) {
		t.Error("All is not the held pages in order")
	}
	for id := range m.From(order[1]) {
		if id != order[1] {
			t.Errorf("From(%s) starts at %s", order[1], id)
		}
		break
	}
}

func TestPaths(t *testing.T) {
	for want, got := range map[string]string{
		"base/5/16384":                         Rel{DefaultTablespace, 5, 16384}.Fork(MainFork).Path(0),
		"base/5/16384_vm.2":                    Rel{DefaultTablespace, 5, 16384}.Fork(VMFork).Path(2),
		"global/1262_fsm":                      Rel{GlobalTablespace, 0, 1262}.Fork(FSMFork).Path(0),
		"pg_tblspc/9/PG_18_202506291/5/7_init": Rel{9, 5, 7}.Fork(InitFork).Path(0),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestXIDsWrapAround(t *testing.T) {
	if last := XID(0xFFFFFFFF); !last.Precedes(FirstXID) || FirstXID.Precedes(last) || last.Precedes(last) {
		t.Error("the last id must come just before the first")
	}
}

func TestCatchTakesOnlyRaisedErrors(t *testing.T) {
	damage := errors.New("damage")
	if err := Catch(func() { Check(nil); Check(damage) }); err != damage {
		t.Errorf("caught %v", err)
	}
	defer func() {
		if thrown := recover(); thrown != "bug" {
			t.Errorf("recovered %v", thrown)
		}
	}()
	t.Errorf("a panic became %v", Catch(func() { panic("bug") }))
}
