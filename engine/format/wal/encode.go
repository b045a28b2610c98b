package wal

import (
	"github.com/pierrec/lz4/v4"

	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// Encoder turns drafts into records.
type Encoder struct {
	FullPageWrites bool
	LZ4            bool
	// CompressedBytes is how many bytes of pages the last Encode fed to the compressor.
	CompressedBytes int

	// The headers come first, and their length is known last. So payload starts
	// with room for the longest, and an image is copied only once.
	payload    []byte
	headers    [maxHeadersSize]byte
	compressor *compressor
}

const (
	maxBlockHeaderSize = 4 + 7 + 12 + 4
	maxHeadersSize     = RecordHeaderSize + MaxBlocks*maxBlockHeaderSize + 5
)

type compressor struct {
	lz4.Compressor
	out [pg.BlockSize]byte
}

// Encode returns the whole record, in memory that the next call reuses. prev is the start of the
// record before it, and redo the latest checkpoint's redo point. It is XLogRecordAssemble.
func (e *Encoder) Encode(d *Draft, xid pg.XID, prev, redo pg.LSN) []byte {
	if e.payload == nil {
		e.payload = make([]byte, maxHeadersSize)
	}
	e.CompressedBytes, e.payload = 0, e.payload[:maxHeadersSize]
	h, size := e.headers[:], RecordHeaderSize
	for i := range d.Blocks {
		b := &d.Blocks[i]
		size += e.addBlock((*[maxBlockHeaderSize]byte)(h[size:]), b, e.needsImage(b, redo), i > 0 && d.Blocks[i-1].Page.Rel == b.Page.Rel)
	}
	if len(d.Main) > 0xFF {
		le.PutUint32(h[size+1:], uint32(len(d.Main)))
		h[size], size = idLongMain, size+5
	} else if len(d.Main) > 0 {
		h[size], h[size+1], size = idShortMain, byte(len(d.Main)), size+2
	}
	e.payload = append(e.payload, d.Main...)
	record := e.payload[maxHeadersSize-size:]
	le.PutUint64(h, uint64(len(record))|uint64(xid)<<32)
	le.PutUint64(h[8:], uint64(prev))
	le.PutUint64(h[16:], uint64(d.Info)|uint64(d.Rmgr)<<8)
	copy(record, h[:size])
	le.PutUint32(record[crcOffset:], recordCRC(record))
	return record
}

func (e *Encoder) needsImage(b *DraftBlock, redo pg.LSN) bool {
	if b.Flags&ForceImage != 0 {
		return true
	}
	return e.FullPageWrites && b.Flags&(NoImage|WillInit|OnlyHint) == 0 && b.Bytes.LSN() <= redo
}

// addBlock adds the block's image and data to the payload, writes its header, and returns that header's size.
func (e *Encoder) addBlock(h *[maxBlockHeaderSize]byte, b *DraftBlock, image, sameRel bool) (size int) {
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
	le.PutUint32(h[:], uint32(b.ID)|uint32(flags)<<8|uint32(len(data))<<16)
	size = 4
	if image {
		size += e.addImage(h[size:], b.Bytes, b.Flags&Standard != 0)
	}
	if len(data) > 0 {
		e.payload = append(e.payload, data...)
	}
	if rel := &b.Page.Rel; !sameRel {
		le.PutUint64(h[size:], uint64(rel.Tablespace)|uint64(rel.Database)<<32)
		le.PutUint32(h[size+8:], uint32(rel.Number))
		size += 12
	}
	le.PutUint32(h[size:], uint32(b.Page.Block))
	return size + 4
}

// addImage is addBlock for the image.
func (e *Encoder) addImage(h []byte, p *page.Page, standard bool) (size int) {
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
	le.PutUint32(h, uint32(len(e.payload)-start)|uint32(holeStart)<<16)
	h[4] = flags
	if !compressed {
		return 5
	}
	le.PutUint16(h[5:], uint16(holeEnd-holeStart))
	return 5 + holeField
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
