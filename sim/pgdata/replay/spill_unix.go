//go:build unix

package replay

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"walsim/engine/format/pg"
	"walsim/sim/machine/vfs"
)

const spillStep = 32 << 20

// spill is a nameless temporary file, mapped into memory, that holds the pages
// which lanes write. The operating system keeps as much of it resident as it can spare.
type spill struct {
	file *os.File
	fail func(error)

	mu     sync.Mutex
	mapped [][]byte
	free   []byte
}

// spillPages has an image's machines keep written pages in a file, until release.
// fail hears if the file cannot grow.
func spillPages(image *vfs.Image, fail func(error)) (release func(), err error) {
	s := &spill{fail: fail}
	s.file, err = os.CreateTemp("", "walsim-pages-")
	if err == nil {
		err = os.Remove(s.file.Name())
	}
	if err != nil {
		return nil, spillError(err)
	}
	image.KeepPagesIn(s.page)
	return s.release, nil
}

func spillError(err error) error {
	return fmt.Errorf("the changed pages need a temporary file, and TMPDIR says where: %w", err)
}

func (s *spill) page() *[pg.BlockSize]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == 0 {
		s.grow()
	}
	page := (*[pg.BlockSize]byte)(s.free)
	s.free = s.free[pg.BlockSize:]
	return page
}

// grow writes the file before it maps it, so that a full disk is an error and not a signal.
func (s *spill) grow() {
	at := int64(len(s.mapped)) * spillStep
	s.free = make([]byte, spillStep) // serves the lanes until they stop, if this fails
	if _, err := s.file.WriteAt(s.free, at); err != nil {
		s.fail(spillError(err))
		return
	}
	mapped, err := unix.Mmap(int(s.file.Fd()), at, spillStep, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		s.fail(spillError(err))
		return
	}
	s.mapped, s.free = append(s.mapped, mapped), mapped
}

// release loses nothing if it fails: the file goes with the process.
func (s *spill) release() {
	for _, mapped := range s.mapped {
		_ = unix.Munmap(mapped)
	}
	_ = s.file.Close()
}
