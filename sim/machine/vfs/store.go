package vfs

import "slices"

// store is a file system's contents and the state of its cache, apart from time.
type store struct {
	boot  *boot // nil in an Image
	nodes []*inode

	used, cached, dirty int64 // pages
	inactive, active    queue[pageRef]
	journal             journal

	// The WAL's pages are kept apart from the rest, since they die sooner.
	walStock, otherStock stock
	fresh                func() *block // if not nil, it stands in for their supplies
}

type nodeID int32

const (
	topDir nodeID = 0
	noNode nodeID = -1
)

// clone returns a store that shares s's pages. Unless s is frozen, its inodes
// must give up their claims before it changes again.
func (s *store) clone(boot *boot) store {
	c := *s
	c.boot, c.walStock, c.otherStock = boot, stock{}, stock{}
	c.inactive, c.active, c.journal.undo = s.inactive.clone(), s.active.clone(), slices.Clone(s.journal.undo)
	c.nodes = make([]*inode, len(s.nodes))
	copies := make([]inode, len(s.nodes))
	for i, n := range s.nodes {
		copies[i], c.nodes[i] = *n, &copies[i]
		copies[i].claim, copies[i].volatile = nil, volatile{}
		if n.unlinked && n.size > 0 {
			c.truncate(c.nodes[i], 0)
		}
	}
	return c
}

func (s *store) dropClaims() {
	for _, n := range s.nodes {
		n.claim = nil
	}
}

// piece is the part of a write that falls on one page. With no bytes it writes zeros.
type piece struct {
	page     int64
	from, to int
	bytes    []byte
	donated  bool // bytes will never change
}

// pieces cuts a write of p, or of zeros if p is nil, at page boundaries.
func pieces(p []byte, offset, length int64) func(func(piece) bool) {
	return func(yield func(piece) bool) {
		for done := int64(0); done < length; {
			from := (offset + done) % pageSize
			n := min(pageSize-from, length-done)
			part := piece{page: (offset + done) / pageSize, from: int(from), to: int(from + n)}
			if p != nil {
				part.bytes = p[done : done+n]
			}
			if !yield(part) {
				return
			}
			done += n
		}
	}
}

func (p piece) whole() bool { return p.to-p.from == pageSize }

// put changes a page's current bytes.
func (s *store) put(n *inode, part piece) {
	p := s.slot(n, part.page)
	s.reserve(n, part.page)
	n.size = max(n.size, part.page*pageSize+int64(part.to))
	if part.bytes == nil && part.whole() {
		p.data = zeros
		p.flags &^= ownsData
		return
	}
	if p.flags&ownsData == 0 {
		if frozen := p.data != nil && p.flags&ownsOld == 0; frozen && part.whole() && *p.data == *(*block)(part.bytes) {
			return // as when redo rebuilds a page that had reached its file
		}
		if part.donated && part.whole() {
			p.data = (*block)(part.bytes)
			return
		}
		own := s.newBlock(n)
		if !part.whole() {
			n.load(part.page, p.data, own)
		}
		p.data = own
		p.flags |= ownsData
	}
	if part.bytes == nil {
		clear(p.data[part.from:part.to])
	}
	copy(p.data[part.from:], part.bytes)
}

func (n *inode) hasSpace(page int64) bool {
	return page < n.generated || n.peek(page).flags&reserved != 0
}

func (s *store) reserve(n *inode, page int64) {
	if !n.hasSpace(page) {
		s.slot(n, page).flags |= reserved
		s.used++
	}
}

func (s *store) allocate(n *inode, offset, length int64) {
	for page := offset / pageSize; page < pagesOf(offset+length); page++ {
		s.reserve(n, page)
	}
	n.size = max(n.size, offset+length)
}

func (s *store) setDirty(n *inode, page int64, dirty bool) {
	if n.isDirty(page) == dirty {
		return
	}
	s.slot(n, page)
	n.chunks[page/chunkPages].dirty ^= 1 << (page % chunkPages)
	change := int64(-1)
	if dirty {
		change = 1
	}
	n.dirty, s.dirty = n.dirty+change, s.dirty+change
}

func (s *store) truncate(n *inode, size int64) {
	keep := pagesOf(size)
	if tail := int(size % pageSize); tail != 0 && size < n.size && !n.isHole(keep-1) {
		s.put(n, piece{page: keep - 1, from: tail, to: pageSize})
	}
	for page := keep; page < n.pages(); page++ {
		if n.hasSpace(page) {
			s.used--
		}
		if n.peek(page).flags&cached != 0 {
			s.cached--
		}
		if n.isDirty(page) {
			n.dirty, s.dirty = n.dirty-1, s.dirty-1
		}
	}
	if chunks := (keep + chunkPages - 1) / chunkPages; chunks <= int64(len(n.chunks)) {
		s.take(n)
		clear(n.chunks[chunks:])
		n.chunks = n.chunks[:chunks]
		if first := keep % chunkPages; first != 0 {
			s.slot(n, keep)
			clear(n.chunks[chunks-1].slots[first:])
			n.chunks[chunks-1].dirty &= 1<<first - 1
		}
	}
	n.size, n.syncedSize, n.generated = size, min(n.syncedSize, size), min(n.generated, keep)
}
