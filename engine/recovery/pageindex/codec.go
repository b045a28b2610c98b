package pageindex

import (
	"encoding/binary"
	"errors"

	"walsim/engine/format/crc"
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

const crcBytes = 4

var errDamaged = errors.New("it does not match its checksum")

// encoder builds checksummed pieces, one after another.
type encoder struct {
	bytes []byte
	start int // of the open piece
}

func (e *encoder) begin() {
	e.start = len(e.bytes)
	e.bytes = append(e.bytes, make([]byte, crcBytes)...)
}

// end closes the piece and returns its length. The length seeds the CRC, so that a piece of all zeros fails it.
func (e *encoder) end() int {
	piece := e.bytes[e.start:]
	le.PutUint32(piece, crc.Update(uint32(len(piece)), piece[crcBytes:]))
	return len(piece)
}

func (e *encoder) numbers(values ...uint64) {
	for _, v := range values {
		e.bytes = binary.AppendUvarint(e.bytes, v)
	}
}

func (e *encoder) page(id pg.PageID) {
	e.numbers(uint64(id.Rel.Tablespace), uint64(id.Rel.Database), uint64(id.Rel.Number), uint64(id.Fork), uint64(id.Block))
}

// decoder is the rest of a piece whose checksum held.
type decoder []byte

// readPiece fills buffer from a file, and checks it.
func readPiece(meter host.Charger, file host.File, buffer []byte, offset int64) (decoder, error) {
	if n, err := host.ReadFull(file, buffer, offset); err != nil || n < len(buffer) {
		return nil, errors.Join(errors.New("it is cut short"), err)
	}
	meter.Charge(cost.ChecksumWALByte, len(buffer))
	if le.Uint32(buffer) != crc.Update(uint32(len(buffer)), buffer[crcBytes:]) {
		return nil, errDamaged
	}
	return buffer[crcBytes:], nil
}

func (d *decoder) number() uint64 {
	v, n := binary.Uvarint(*d)
	if n <= 0 {
		pg.Raisef("the page index is malformed, though its checksum holds")
	}
	*d = (*d)[n:]
	return v
}

func (d *decoder) page() pg.PageID {
	rel := pg.Rel{Tablespace: pg.OID(d.number()), Database: pg.OID(d.number()), Number: pg.OID(d.number())}
	return rel.Fork(pg.Fork(d.number())).Page(pg.BlockNumber(d.number()))
}
