package replay

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"walsim/engine/access"
	"walsim/engine/access/btree"
	"walsim/engine/format/crc"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// maxProblems is how many bad pages a lane lists.
const maxProblems = 10

// checker examines the pages that the WAL names. No strategy changes any other, except
// in the free-space map, which is only a hint and may differ with the order of replay.
type checker struct {
	forks  []wal.ForkStats
	blocks map[pg.RelFork][]pg.BlockNumber
}

func newChecker(stats *wal.Stats, scope scope) *checker {
	c := &checker{blocks: stats.Blocks()}
	for _, fork := range stats.ByFork() {
		if fork.Fork.Fork != pg.FSMFork && !scope.skipped[fork.Fork.Rel] {
			c.forks = append(c.forks, fork)
		}
	}
	return c
}

func (c *checker) check(view access.View) (digest string, problems []string) {
	sum, scratch := sha256.New(), new(page.Page)
	var summary []byte
	for _, fork := range c.forks {
		length := view.Blocks(fork.Fork)
		summary = wal.AppendUint32s(wal.AppendRel(summary[:0], fork.Fork.Rel), uint32(fork.Fork.Fork), uint32(length))
		for _, block := range c.blocks[fork.Fork] {
			if block >= length {
				break // truncated or dropped later in the WAL
			}
			id := fork.Fork.Page(block)
			p, err := view.Page(id, scratch) // which checks a stored page's checksum
			if err == nil {
				if err = checkLayout(p, fork); err != nil {
					err = fmt.Errorf("%s is unsound: %w", id, err)
				}
			}
			if err != nil {
				problems = append(problems, err.Error())
				if len(problems) == maxProblems {
					return "", problems
				}
				continue
			}
			const checksumAt, flagsAt = 8, 10 // a page in memory has no checksum yet
			summary = le.AppendUint32(summary, crc.Update(crc.Update(0, p[:checksumAt]), p[flagsAt:]))
		}
		sum.Write(summary)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8]), problems
}

// checkLayout checks the header, and that a heap's or a B-tree's line pointers lead to its items.
func checkLayout(p *page.Page, fork wal.ForkStats) error {
	if err := p.VerifyHeader(); err != nil || p.IsNew() || fork.Fork.Fork == pg.VMFork {
		return err
	}
	if p.Special() != pg.BlockSize { // only a heap has no special space
		if !fork.ChangedBy(wal.RmgrBtree) {
			return nil
		}
		if node, err := btree.AsNode(p); err != nil || !node.HoldsItems() {
			return err
		}
	}
	upper, special, last, stored := p.Upper(), p.Special(), p.MaxOffset(), 0
	for offset := pg.Offset(1); offset <= last; offset++ {
		switch id := p.ItemID(offset); {
		case id.State() == page.Redirect:
			if id.Start() == 0 || id.Start() > int(last) {
				return fmt.Errorf("line pointer %d redirects to %d, of %d", offset, id.Start(), last)
			}
		case id.State() == page.Normal || id.Len() > 0:
			stored += id.Len()
			if id.Start() < upper || id.Start()+id.Len() > special || id.Start() != pg.Align(id.Start()) {
				return fmt.Errorf("item %d lies at bytes %d to %d, outside its page's items", offset, id.Start(), id.Start()+id.Len())
			}
		}
	}
	if stored > special-upper {
		return fmt.Errorf("its items overlap: %d bytes in a space of %d", stored, special-upper)
	}
	return nil
}
