package pageindex

import (
	"encoding/binary"
	"fmt"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

// Dir holds the index's files.
const Dir = "pg_walindex"

const (
	blockBytes = 1024
	// stepUnit is the lowest bit that a Ref uses, so every step between two is a multiple of it.
	stepUnit = overwrites
	// spillFile is the number of the file that on-demand replay spills to. A Keeper numbers its files from 1.
	spillFile = 0
)

func runPath(file uint64) string { return fmt.Sprintf("%s/%08X", Dir, file) }

// extent says where a run is, and what it covers.
type extent struct {
	file               uint64
	start, footer, end int64
	from, to           pg.LSN
	level              int // how many merges made it
}

// contents is all that a run holds.
type contents struct {
	table
	committed []pg.XID
}

// fence marks a block by its first page.
type fence struct {
	first  pg.PageID
	offset int64
	length int
}

// run is an extent opened for reading.
type run struct {
	extent
	handle host.File
	fences []fence
	// rebuilt stands in for a run that proved damaged.
	rebuilt *table
}

// writeRun writes contents at e.start, and fills in the rest of the extent.
func writeRun(meter host.Charger, file host.File, e extent, c *contents) (*run, error) {
	r := &run{extent: e, handle: file}
	var out encoder
	var refs []Ref
	var steps []byte
	var previous pg.PageID
	endBlock := func() {
		if len(r.fences) > 0 {
			r.fences[len(r.fences)-1].length = out.end()
		}
	}
	for id, l := range c.lists.All() {
		refs, steps = c.appendRefs(refs[:0], *l), steps[:0]
		last := Ref(e.from)
		for _, ref := range refs {
			steps = binary.AppendUvarint(steps, uint64((ref-last)/stepUnit))
			last = ref
		}
		// A hot page's long list gets a block to itself, so that its neighbours need not read it.
		if len(r.fences) == 0 || id.RelFork != previous.RelFork || len(out.bytes)-out.start+len(steps) > blockBytes {
			endBlock()
			out.begin()
			r.fences = append(r.fences, fence{first: id, offset: e.start + int64(out.start)})
			previous = id
		}
		out.numbers(uint64(id.Block-previous.Block), uint64(len(steps)))
		out.bytes = append(out.bytes, steps...)
		previous = id
	}
	endBlock()

	r.footer = e.start + int64(len(out.bytes))
	out.begin()
	out.numbers(uint64(len(r.fences)))
	for _, f := range r.fences {
		out.page(f.first)
		out.numbers(uint64(f.length))
	}
	slices.Sort(c.committed)
	var last pg.XID
	for _, xid := range c.committed {
		out.numbers(uint64(xid - last))
		last = xid
	}
	out.end()
	r.end = e.start + int64(len(out.bytes))

	meter.Charge(cost.IndexCoding, int(c.refs)+int(c.pages)+len(c.committed))
	meter.Charge(cost.ChecksumWALByte, len(out.bytes))
	return r, file.WriteAt(out.bytes, e.start)
}

// open reads the footer, and returns the transactions that committed in the run's stretch.
func (r *run) open(h host.Host) (committed []pg.XID, err error) {
	r.handle, err = h.Open(runPath(r.file))
	if err != nil {
		return nil, err
	}
	in, err := readPiece(h, r.handle, make([]byte, r.end-r.footer), r.footer)
	if err != nil {
		return nil, err
	}
	r.fences = make([]fence, in.number())
	offset := r.start
	for i := range r.fences {
		r.fences[i] = fence{first: in.page(), offset: offset, length: int(in.number())}
		offset += int64(r.fences[i].length)
	}
	for xid := pg.XID(0); len(in) > 0; {
		xid += pg.XID(in.number())
		committed = append(committed, xid)
	}
	h.Charge(cost.IndexCoding, len(r.fences)+len(committed))
	return committed, nil
}

// Scratch is memory that one process reuses across look-ups.
type Scratch struct {
	block []byte
	refs  []Ref
}

// scanBlock calls visit with each page of a block and its encoded references, until that returns false.
func (r *run) scanBlock(meter host.Charger, f fence, s *Scratch, visit func(pg.PageID, decoder) bool) error {
	s.block = slices.Grow(s.block[:0], f.length)[:f.length]
	in, err := readPiece(meter, r.handle, s.block, f.offset)
	pages := 0
	for id, more := f.first, true; len(in) > 0 && more; pages++ {
		id.Block += pg.BlockNumber(in.number())
		length := in.number()
		more, in = visit(id, in[:length]), in[length:]
	}
	meter.Charge(cost.IndexCoding, pages)
	return err
}

func (r *run) decodeRefs(meter host.Charger, refs []Ref, steps decoder) []Ref {
	before := len(refs)
	for ref := Ref(r.from); len(steps) > 0; {
		ref += Ref(steps.number()) * stepUnit
		refs = append(refs, ref)
	}
	meter.Charge(cost.IndexCoding, len(refs)-before)
	return refs
}

// lookUp appends a page's references to s.refs.
func (r *run) lookUp(meter host.Charger, id pg.PageID, s *Scratch) error {
	if r.rebuilt != nil {
		s.refs = r.rebuilt.appendRefs(s.refs, r.rebuilt.lists.Get(id))
		return nil
	}
	at, found := slices.BinarySearchFunc(r.fences, id, func(f fence, id pg.PageID) int { return f.first.ComparePage(id) })
	if !found {
		at--
	}
	if at < 0 || r.fences[at].first.RelFork != id.RelFork {
		return nil
	}
	return r.scanBlock(meter, r.fences[at], s, func(other pg.PageID, steps decoder) bool {
		if other.Block == id.Block { // a block holds one fork
			s.refs = r.decodeRefs(meter, s.refs, steps)
		}
		return other.Block < id.Block
	})
}

// scan calls visit with every page and its references.
func (r *run) scan(h host.Host, visit func(pg.PageID, []Ref)) error {
	var s Scratch
	if r.rebuilt != nil {
		for id, l := range r.rebuilt.lists.All() {
			s.refs = r.rebuilt.appendRefs(s.refs[:0], *l)
			visit(id, s.refs)
		}
		return nil
	}
	for _, f := range r.fences {
		err := r.scanBlock(h, f, &s, func(id pg.PageID, steps decoder) bool {
			s.refs = r.decodeRefs(h, s.refs[:0], steps)
			visit(id, s.refs)
			return true
		})
		if err != nil {
			return err
		}
	}
	return nil
}
