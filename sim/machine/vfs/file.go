package vfs

import (
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

// file is an open file.
type file struct {
	fs     *FS
	node   *inode
	path   string
	wait   host.Wait // what waiting for its pages is booked as
	closed bool

	window   window
	group    *span // once known, for a miniature's WAL segment
	previous int64 // the last page read
}

func (h *file) Size() int64 { return h.node.size }

func kibOf(bytes int64) int { return int((bytes + 1023) / 1024) }

func (h *file) ReadAt(p []byte, offset int64) (int, error) {
	length, err := h.await(int64(len(p)), offset)
	if err != nil {
		return 0, err
	}
	read := h.node.read(p[:length], offset)
	h.yield()
	return read, nil
}

func (h *file) Borrow(scratch []byte, offset int64) ([]byte, error) {
	length, err := h.await(int64(len(scratch)), offset)
	if err != nil {
		return nil, err
	}
	read := h.node.borrow(scratch[:length], offset)
	h.yield()
	return read, nil
}

func (h *file) ReadAndDrop(n int, offset int64) (int, error) {
	length, err := h.await(int64(n), offset)
	if err != nil {
		return 0, err
	}
	read := h.node.readable(int(length), offset)
	h.yield()
	return read, nil
}

func (h *file) yield() {
	if k := h.fs.kernel; !k.Closed() {
		k.Yield()
	}
}

// await pays for a read and waits for its pages. It returns how many bytes the read is to give.
func (h *file) await(wanted, offset int64) (int64, error) {
	f, n := h.fs, h.node
	if f.kernel.Closed() {
		return wanted, nil
	}
	f.kernel.Charge(cost.SystemCall, 1)
	length := max(0, min(wanted, n.size-offset))
	if f.faults.any() && length > 0 {
		var err error
		length, err = f.injectIntoRead(h, offset, length)
		if err != nil {
			return 0, err
		}
	}
	f.kernel.Charge(cost.CopyFromCacheKiB, kibOf(length))
	for page, end := offset/pageSize, pagesOf(offset+length); length > 0 && page < min(end, n.pages()); page++ {
		s := f.slot(n, page)
		if s.flags&(cached|marked) != cached {
			h.readAhead(page, end-page)
			if f.slot(n, page).flags&marked != 0 {
				h.readAhead(page, end-page)
			}
			s = f.slot(n, page)
		}
		if s.flags&readOnce != 0 {
			s.flags |= readAgain
		}
		s.flags |= readOnce
		h.previous = page
		if s.readAt != 0 {
			f.kernel.WaitUntil(h.wait, s.readAt)
		}
	}
	return length, nil
}

func (h *file) WriteAt(p []byte, offset int64) error { return h.write(p, offset, int64(len(p)), false) }
func (h *file) Donate(p []byte, offset int64) error  { return h.write(p, offset, int64(len(p)), true) }
func (h *file) WriteZeros(offset, n int64) error     { return h.write(nil, offset, n, false) }

func (h *file) write(p []byte, offset, length int64, donated bool) error {
	f, n := h.fs, h.node
	if f.kernel.Closed() {
		return nil
	}
	f.kernel.Charge(cost.SystemCall, 1)
	if err := h.checkWrite(offset, length); err != nil {
		return err
	}
	caller := f.enterBulk(length)
	f.kernel.Charge(cost.CopyToCacheKiB, kibOf(length))
	var readAt host.Time
	if f.disk.CopyOnWrite {
		readAt = f.unpackRecords(n, offset/pageSize, pagesOf(offset+length))
	}
	for part := range pieces(p, offset, length) {
		if !part.whole() && n.peek(part.page).flags&cached == 0 {
			f.fetch(span{node: n}, part.page, 1, noMark) // the rest of the page has to come from the disk
		}
		readAt = max(readAt, f.slot(n, part.page).readAt)
		f.admit(n, part.page)
		f.soil(n, part.page)
		part.donated = donated
		f.put(n, part)
	}
	f.kernel.SetScope(caller)
	n.touched = f.journal.running
	f.evict()
	f.flusher.notice(f)
	f.kernel.WaitUntil(h.wait, readAt)
	f.throttle()
	f.kernel.Yield()
	return nil
}

// checkWrite refuses a write that does not fit on the disk, or that a fault hits.
func (h *file) checkWrite(offset, length int64) error {
	f := h.fs
	if f.faults.strikes(f.faults.odds.IOError, &f.faults.Count.IOErrors) {
		return pathError("write", h.path, host.ErrIO)
	}
	if f.disk.Size == 0 {
		return nil
	}
	needed := int64(0)
	for page := offset / pageSize; page < pagesOf(offset+length); page++ {
		if !h.node.hasSpace(page) {
			needed++
		}
	}
	if needed > 0 && (f.used+needed)*pageSize > f.disk.Size {
		return pathError("write", h.path, host.ErrNoSpace)
	}
	return nil
}

func (h *file) Allocate(offset, n int64) error {
	return h.fs.alter(func() error {
		err := h.checkWrite(offset, n)
		if err == nil {
			h.fs.allocate(h.node, offset, n)
			h.node.reshaped = h.fs.journal.running
		}
		return err
	})
}

func (h *file) Truncate(size int64) error {
	return h.fs.alter(func() error {
		h.fs.resize(h.node, size)
		return nil
	})
}

func (h *file) StartWriteback(offset, n int64) {
	f, end := h.fs, pagesOf(offset+n)
	if f.kernel.Closed() {
		return
	}
	if n == 0 {
		end = h.node.pages()
	}
	f.kernel.Charge(cost.SystemCall, 1)
	f.writeBack(h.node, offset/pageSize, end, end, started)
	f.kernel.Yield()
}

func (h *file) Sync() error     { return h.fs.sync(h.path, h.node, true) }
func (h *file) DataSync() error { return h.fs.sync(h.path, h.node, false) }

func (h *file) Close() {
	f, n := h.fs, h.node
	if h.closed || f.kernel.Closed() {
		return
	}
	h.closed = true
	n.opens--
	if n.opens == 0 && n.unlinked {
		before := f.cached
		f.truncate(n, 0)
		f.chargeDropped(before - f.cached)
	}
}
