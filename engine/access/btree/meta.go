package btree

import (
	"errors"
	"math"

	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// MetaBlock is the metapage.
const MetaBlock pg.BlockNumber = 0

const (
	magic   = 0x053162
	version = 4

	// Where the fields of BTMetaPageData lie.
	magicAt      = page.HeaderSize
	metaFieldsAt = magicAt + 4
	metaRootAt   = metaFieldsAt + 4
	metaLevelAt  = metaFieldsAt + 8
	heapTuplesAt = page.HeaderSize + 32
	equalImageAt = page.HeaderSize + 40
	metaEnd      = page.HeaderSize + 48

	// A record's copy, xl_btree_metadata, is the six words from the version on, and then btm_allequalimage.
	metaWordsSize  = 24
	metaRecordSize = 28
)

// Root reads a metapage. An index that never had an entry has NoSibling for a root.
func Root(meta *page.Page) (root pg.BlockNumber, level uint32, err error) {
	if meta.Uint32(magicAt) != magic || !(Node{meta}).flagged(flagMeta) {
		return 0, 0, errors.New("it is not a B-tree metapage")
	}
	return pg.BlockNumber(meta.Uint32(metaRootAt)), meta.Uint32(metaLevelAt), nil
}

// appendMeta describes a metapage as records do. Pages are never deleted here, so
// the fast root (btm_fastroot) is always the root.
func appendMeta(dst []byte, root pg.BlockNumber, level uint32) []byte {
	const deletedPages, allEqualImage = 0, 1
	for _, word := range [...]uint32{version, uint32(root), level, uint32(root), level, deletedPages, allEqualImage} {
		dst = le.AppendUint32(dst, word)
	}
	return dst
}

func writeMeta(p *page.Page, described []byte) {
	need(described, metaRecordSize)
	initNode(p, links{flags: flagMeta})
	p.SetUint32(magicAt, magic)
	copy(p[metaFieldsAt:], described[:metaWordsSize])
	le.PutUint64(p[heapTuplesAt:], math.Float64bits(-1))
	p[equalImageAt] = described[metaWordsSize]
	p.SetLower(metaEnd)
}
