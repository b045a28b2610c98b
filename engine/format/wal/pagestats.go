package wal

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"walsim/engine/format/pg"
)

// ForkStats is what the records say about one fork of one relation.
type ForkStats struct {
	Fork       pg.RelFork
	References int64
	Pages      int64 // distinct ones
	Images     int64
	Bytes      int64 // of images and block data
	LastBlock  pg.BlockNumber

	rmgrs uint32
}

// bit is the resource manager's place in a 32-bit set. Those of extensions all share the last.
func (r Rmgr) bit() uint32 { return 1 << min(r, 31) }

// ChangedBy reports whether a resource manager's records may refer to the fork.
func (f ForkStats) ChangedBy(rmgr Rmgr) bool { return f.rmgrs&rmgr.bit() != 0 }

// PageStats is how often records refer to one page.
type PageStats struct {
	Page       pg.PageID
	References int64
}

// pageCounter counts references to pages in an open-addressed table. Real WAL
// touches a thin scatter of a big database, where pg.PageMap's arrays would be
// mostly empty; here memory follows the number of pages touched.
type pageCounter struct {
	forks     []ForkStats
	forkIndex map[pg.RelFork]uint32
	recent    [64]uint32 // a cache of forkIndex, checked before use
	slots     []pageSlot // a power of two, at most three quarters used
	used      int
}

type pageSlot struct {
	fork       uint32
	block      pg.BlockNumber
	references uint32 // 0 in a free slot
}

// add counts one reference.
func (c *pageCounter) add(id *pg.PageID) *ForkStats {
	guess := &c.recent[(uint32(id.Rel.Number)*3+uint32(id.Fork))%uint32(len(c.recent))]
	if int(*guess) >= len(c.forks) || c.forks[*guess].Fork != id.RelFork {
		*guess = c.indexOf(id.RelFork)
	}
	fork, slot := &c.forks[*guess], c.slot(*guess, id.Block)
	if slot.references == 0 {
		slot = c.claim(slot, *guess, id.Block)
	}
	fork.References++
	if slot.references < math.MaxUint32 {
		slot.references++
	}
	return fork
}

// claim gives a page the free slot that was found for it, or another if the table has to grow.
func (c *pageCounter) claim(slot *pageSlot, fork uint32, block pg.BlockNumber) *pageSlot {
	c.used++
	if c.used*4 > len(c.slots)*3 {
		c.grow()
		slot = c.slot(fork, block)
	}
	slot.fork, slot.block = fork, block
	stats := &c.forks[fork]
	stats.Pages, stats.LastBlock = stats.Pages+1, max(stats.LastBlock, block)
	return slot
}

func (c *pageCounter) merge(other *pageCounter) {
	indexes := make([]uint32, len(other.forks))
	for i, more := range other.forks {
		indexes[i] = c.indexOf(more.Fork)
		fork := &c.forks[indexes[i]]
		fork.References += more.References
		fork.Images, fork.Bytes, fork.rmgrs = fork.Images+more.Images, fork.Bytes+more.Bytes, fork.rmgrs|more.rmgrs
	}
	// Slots come in the order of their hashes, and would pile up in a table that had yet to grow.
	for (c.used+other.used)*4 > len(c.slots)*3 {
		c.grow()
	}
	for _, more := range other.slots {
		if more.references == 0 {
			continue
		}
		slot := c.slot(indexes[more.fork], more.block)
		if slot.references == 0 {
			slot = c.claim(slot, indexes[more.fork], more.block)
		}
		slot.references += min(more.references, math.MaxUint32-slot.references)
	}
}

func (c *pageCounter) indexOf(fork pg.RelFork) uint32 {
	index, seen := c.forkIndex[fork]
	if !seen {
		if c.forkIndex == nil {
			c.forkIndex = map[pg.RelFork]uint32{}
		}
		if c.slots == nil {
			c.grow()
		}
		index = uint32(len(c.forks))
		c.forkIndex[fork], c.forks = index, append(c.forks, ForkStats{Fork: fork})
	}
	return index
}

// slot finds a page's slot, or the free one that it would take.
func (c *pageCounter) slot(fork uint32, block pg.BlockNumber) *pageSlot {
	mask := uint64(len(c.slots) - 1)
	at := (uint64(fork)<<32 | uint64(block)) * 0x9E3779B97F4A7C15 >> bits.LeadingZeros64(mask)
	for ; ; at = (at + 1) & mask {
		if s := &c.slots[at]; s.references == 0 || s.block == block && s.fork == fork {
			return s
		}
	}
}

func (c *pageCounter) grow() {
	old := c.slots
	c.slots = make([]pageSlot, max(256, 2*len(old)))
	clear(c.slots) // new memory that is first read, and only then written, faults twice: a tenth of a short inspect
	for _, s := range old {
		if s.references != 0 {
			*c.slot(s.fork, s.block) = s
		}
	}
}

// DistinctPages is how many pages the records refer to.
func (s *Stats) DistinctPages() int64 { return int64(s.pages.used) }

// ByFork lists the forks that the records refer to, in the order of RelFork.Compare.
func (s *Stats) ByFork() []ForkStats {
	return slices.SortedFunc(slices.Values(s.pages.forks), func(a, b ForkStats) int { return a.Fork.Compare(b.Fork) })
}

// Blocks lists the pages that the records refer to, each fork's in rising order.
func (s *Stats) Blocks() map[pg.RelFork][]pg.BlockNumber {
	lists := make([][]pg.BlockNumber, len(s.pages.forks))
	for _, slot := range s.pages.slots {
		if slot.references != 0 {
			lists[slot.fork] = append(lists[slot.fork], slot.block)
		}
	}
	blocks := make(map[pg.RelFork][]pg.BlockNumber, len(lists))
	for i, list := range lists {
		slices.Sort(list)
		blocks[s.pages.forks[i].Fork] = list
	}
	return blocks
}

// Hottest lists the n pages with the most references, most first.
func (s *Stats) Hottest(n int) []PageStats {
	var top []PageStats
	for _, slot := range s.pages.slots {
		if slot.references == 0 || n > 0 && len(top) == n && int64(slot.references) < top[n-1].References {
			continue
		}
		page := PageStats{s.pages.forks[slot.fork].Fork.Page(slot.block), int64(slot.references)}
		if at, _ := slices.BinarySearchFunc(top, page, hotterFirst); at < n {
			top = slices.Insert(top[:min(len(top), n-1)], at, page)
		}
	}
	return top
}

func hotterFirst(a, b PageStats) int {
	return cmp.Or(cmp.Compare(b.References, a.References), a.Page.ComparePage(b.Page))
}
