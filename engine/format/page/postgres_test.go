package page_test

import (
	"testing"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/internal/testcluster"
)

func TestChecksumsMatchPostgreSQLs(t *testing.T) {
	const pgProc = "base/1/1255"
	data := testcluster.New(t, 18).ReadFile(pgProc)
	if len(data) < 50*pg.BlockSize {
		t.Fatalf("%s has only %d bytes", pgProc, len(data))
	}
	for block := range pg.BlockNumber(len(data) / pg.BlockSize) {
		p := (*page.Page)(data[block*pg.BlockSize:])
		if err := p.Verify(block); err != nil {
			t.Fatalf("block %d: %v", block, err)
		}
		stamped := *p
		stamped.SetUint16(8, 0)
		stamped.SetChecksum(block)
		if stamped != *p {
			t.Fatalf("block %d is stamped %d, not %d", block, stamped.Uint16(8), p.Uint16(8))
		}
	}
}
