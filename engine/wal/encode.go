package wal

import (
	"github.com/pierrec/lz4/v4"

	"walsim/engine/crc"
	"walsim/engine/le"
	"walsim/engine/page"
	"walsim/engine/pg"
)

// Bits of a block header's second byte, below which is the fork.
const (
	blockForkMask = 0x0F
	blockHasImage = 0x10
	blockHasData  = 0x20
	blockWillInit = 0x40
	blockSameRel  = 0x80
)

// Bits of an image header's flags, beside the ImageMethod.
const (
	imageHasHole    = 0x01
	imageApply      = 0x02
	imageMethodMask = PGLZ | LZ4 | Zstd
)

// Ids that stand in place of a block's.
const (
	idTopLevelXID = 252
	idOrigin      = 253
	idLongMain    = 254
	idShortMain   = 255
)

// crcOffset is where a record's header keeps its CRC.
const crcOffset = 20

// recordCRC computes the CRC, and may move the record to make room after it.
// Copying the header behind the body lets one call cover both, which for a small
// record is much of the cost of reading it.
func recordCRC(record []byte) ([]byte, uint32) {
	covered := append(record, record[:crcOffset]...)
	return covered[:len(record)], crc.Update(0, covered[RecordHeaderSize:])
}

// Encoder turns drafts into records.
type Encoder struct {
	FullPageWrites bool
	LZ4            bool
	// CompressedBytes is how many bytes of pages the last Encode fed to the compressor.
	CompressedBytes int

	record, payload []byte
	compressor      *compressor
}

type compressor struct {
	lz4.Compressor
	out [pg.BlockSize]byte
}

// Encode returns the whole record, in memory that the next call reuses. prev is
// the start of the record before it, and redo the latest checkpoint's redo point.
func (e *Encoder) Encode(d *Draft, xid pg.XID, prev, redo pg.LSN) []byte {
	e.CompressedBytes, e.payload = 0, e.payload[:0]
	out := le.AppendUint64(e.record[:0], uint64(xid)<<32)
	out = le.AppendUint64(out, uint64(prev))
	out = le.AppendUint64(out, uint64(d.Info)|uint64(d.Rmgr)<<8)
	for i := range d.Blocks {
		b := &d.Blocks[i]
		out = e.appendBlock(out, b, e.needsImage(b, redo), i > 0 && d.Blocks[i-1].Page.Rel == b.Page.Rel)
	}
	if len(d.Main) > 0xFF {
		out = le.AppendUint32(append(out, idLongMain), uint32(len(d.Main)))
	} else if len(d.Main) > 0 {
		out = append(out, idShortMain, byte(len(d.Main)))
	}
	out = append(append(out, e.payload...), d.Main...)
	le.PutUint32(out, uint32(len(out)))
	out, sum := recordCRC(out)
	le.PutUint32(out[crcOffset:], sum)
	e.record = out
	return out
}

func (e *Encoder) needsImage(b *DraftBlock, redo pg.LSN) bool {
	if b.Flags&ForceImage != 0 {
		return true
	}
	return e.FullPageWrites && b.Flags&(NoImage|WillInit) == 0 && b.Bytes.LSN() <= redo
}

// appendBlock adds the block's header to out, and its image and data to the payload.
func (e *Encoder) appendBlock(out []byte, b *DraftBlock, image, sameRel bool) []byte {
	flags, data := byte(b.Page.Fork), b.Data
	if image {
		flags |= blockHasImage
		if b.Flags&KeepData == 0 {
			data = nil
		}
	}
	if len(data) > 0 {
		flags |= blockHasData
	}
	if b.Flags&WillInit != 0 {
		flags |= blockWillInit
	}
	if sameRel {
		flags |= blockSameRel
	}
	out = le.AppendUint16(append(out, b.ID, flags), uint16(len(data)))
	if image {
		out = e.appendImage(out, b.Bytes, b.Flags&Standard != 0)
	}
	e.payload = append(e.payload, data...)
	if !sameRel {
		rel := b.Page.Rel
		out = le.AppendUint32(le.AppendUint32(le.AppendUint32(out, uint32(rel.Tablespace)), uint32(rel.Database)), uint32(rel.Number))
	}
	return le.AppendUint32(out, uint32(b.Page.Block))
}

func (e *Encoder) appendImage(out []byte, p *page.Page, standard bool) []byte {
	flags, holeStart, holeEnd, holeField := byte(imageApply), 0, 0, 0
	if standard && p.Lower() >= page.HeaderSize && p.Lower() < p.Upper() && p.Upper() <= pg.BlockSize {
		flags, holeStart, holeEnd, holeField = imageApply|imageHasHole, p.Lower(), p.Upper(), 2
	}
	start := len(e.payload)
	e.payload = append(append(e.payload, p[:holeStart]...), p[holeEnd:]...)
	// A compressed image has to state its hole's length, and must save more than that costs.
	packed := e.compress(e.payload[start:])
	compressed := len(packed) > 0 && len(packed)+holeField < len(e.payload)-start
	if compressed {
		e.payload, flags = append(e.payload[:start], packed...), flags|byte(LZ4)
	}
	out = append(le.AppendUint16(le.AppendUint16(out, uint16(len(e.payload)-start)), uint16(holeStart)), flags)
	if compressed && holeField > 0 {
		out = le.AppendUint16(out, uint16(holeEnd-holeStart))
	}
	return out
}

// compress returns nothing if compression is off or its output outgrows a page.
func (e *Encoder) compress(image []byte) []byte {
	if !e.LZ4 {
		return nil
	}
	if e.compressor == nil {
		e.compressor = new(compressor)
	}
	e.CompressedBytes += len(image)
	n, err := e.compressor.CompressBlock(image, e.compressor.out[:])
	if err != nil {
		return nil
	}
	return e.compressor.out[:n]
}
