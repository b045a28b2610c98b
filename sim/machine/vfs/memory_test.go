package vfs

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"walsim/engine/host"
)

func TestWhatWasBorrowedOrDonatedNeverChanges(t *testing.T) {
	const pages = 4
	r, random := mount(t, imageOf(pages, "f"), nil), rand.New(rand.NewPCG(1, 2))
	var loans, copies [][]byte
	borrowed, inPlace := 0, 0
	r.run(func() {
		f := r.open("f")
		for step := range 2000 {
			switch page := random.Int64N(pages); random.IntN(8) {
			case 0:
				r.must(f.Sync())
			case 1:
				r.Crash(random.IntN(2) == 0)
			case 2:
				gift := bytes.Repeat([]byte{byte(step)}, pageSize)
				loans, copies = append(loans, gift), append(copies, bytes.Clone(gift))
				r.must(f.Donate(gift, page*pageSize))
				if !bytes.Equal(gift, contents(r.Peek(), "f")[page*pageSize:][:pageSize]) {
					t.Errorf("step %d donated what a read does not give", step)
				}
			case 3, 4:
				r.write(f, page, 1, byte(step))
			default:
				scratch := make([]byte, pageSize)
				loan, err := f.Borrow(scratch, page*pageSize)
				r.must(err)
				borrowed++
				if !bytes.Equal(loan, contents(r.Peek(), "f")[page*pageSize:][:pageSize]) {
					t.Errorf("step %d borrowed what a read would not give", step)
				}
				loans, copies = append(loans, loan), append(copies, bytes.Clone(loan))
				if &loan[0] != &scratch[0] {
					inPlace++
				}
			}
		}
	})
	for i := range loans {
		if !bytes.Equal(loans[i], copies[i]) {
			t.Fatalf("loan %d has changed", i)
		}
	}
	if inPlace == 0 || inPlace == borrowed {
		t.Errorf("%d of %d loans were in place", inPlace, borrowed)
	}
}

func TestAForgottenFileGivesUpItsMemoryAndCostsTheSameToRead(t *testing.T) {
	coldRead := func(forget bool) (took host.Time, spare int) {
		r := mount(t, NewImage(), nil)
		r.run(func() { r.write(r.create("f"), 0, 10, 1) })
		if forget {
			r.Forget("f")
		}
		image, _ := r.Crash(false)
		next := mount(t, image.WithCache(false), nil)
		return next.run(func() { next.read(next.open("f"), 0, 10) }), len(r.otherStock.spare)
	}
	kept, _ := coldRead(false)
	if forgotten, spare := coldRead(true); forgotten != kept || spare != 10 {
		t.Errorf("%d pages are spare, and reading took %d ns in place of %d", spare, forgotten, kept)
	}
}
