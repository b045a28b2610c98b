package page

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"walsim/engine/format/pg"
)

func TestVectorAndPortableChecksumsAgree(t *testing.T) {
	var p Page
	_, _ = rand.NewChaCha8([32]byte{}).Read(p[:])
	fast, portable := checksumSeeds, checksumSeeds
	mixRows(&fast, &p)
	mixRowsPortably(&portable, &p)
	if fast != portable {
		t.Errorf("%x and %x", fast, portable)
	}
}

func TestVerifyNoticesDamage(t *testing.T) {
	var p Page
	p.SetChecksum(3)
	if p != (Page{}) || p.Verify(3) != nil {
		t.Error("a new page must stay zero, and be valid")
	}
	p[5000] = 1
	if p.Verify(3) == nil {
		t.Error("a page with only its header zeroed passes")
	}
	p.Init(16)
	p.SetChecksum(3)
	if p.Verify(3) != nil || p.Verify(4) == nil {
		t.Error("a page must be valid in its own place only")
	}
	for at := 0; at < len(p); at += 61 { // not all: a 16-bit sum misses one change in 65,535
		p[at] ^= 0x10
		if p.Verify(3) == nil {
			t.Errorf("a flipped bit in byte %d passes", at)
		}
		p[at] ^= 0x10
	}
	p.SetLower(p.Upper() + 4)
	if p.VerifyHeader() == nil {
		t.Error("lower above upper passes")
	}
}

func TestItems(t *testing.T) {
	var p Page
	p.Init(16)
	copy(p.Put(1, 5), "first")
	copy(p.Put(2, 4), "last")
	copy(p.Insert(2, 6), "middle")
	if got := bytes.Join([][]byte{p.Item(1), p.Item(2), p.Item(3)}, []byte(" ")); string(got) != "first middle last" {
		t.Errorf("items are %q", got)
	}
	if p.Put(2, 1) != nil || p.Put(0, 1) != nil || p.Put(5, 1) != nil || p.Insert(5, 1) != nil {
		t.Error("an item went under a line pointer that is taken or does not exist")
	}
	p.SetItemID(2, 0)
	if p.Put(2, 8) == nil || p.MaxOffset() != 3 {
		t.Error("an unused line pointer was not reused")
	}
	room := p.FreeSpace() &^ 7
	if want := pg.BlockSize - 16 - HeaderSize - 4*8 - 4*ItemIDSize; room != want {
		t.Errorf("%d bytes are free, not %d", room, want)
	}
	if p.Put(4, room+1) != nil || p.Put(4, room) == nil || p.VerifyHeader() != nil {
		t.Error("the page does not fill exactly")
	}
}

func BenchmarkChecksum(b *testing.B) {
	var p Page
	p.Init(0)
	b.SetBytes(pg.BlockSize)
	for b.Loop() {
		p.SetChecksum(1)
	}
}
