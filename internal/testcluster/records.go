package testcluster

import (
	"errors"
	"iter"

	"walsim/engine/control"
	"walsim/engine/pg"
	"walsim/engine/wal"
)

// Records yields the WAL of a server that is not running, from its last checkpoint's redo point on.
func (c *Cluster) Records() iter.Seq[*wal.Record] {
	return func(yield func(*wal.Record) bool) {
		file, err := control.Parse(c.ReadFile(pg.ControlPath))
		if err != nil {
			c.t.Fatal(err)
		}
		reader := wal.NewReader(file.WALFormat(), &segments{cluster: c, format: file.WALFormat()})
		reader.Seek(file.Copy.Redo)
		for rec := new(wal.Record); ; {
			var end *wal.EndError
			if err := reader.Next(rec); errors.As(err, &end) {
				return
			} else if err != nil {
				c.t.Fatal(err)
			}
			if !yield(rec) {
				return
			}
		}
	}
}

type segments struct {
	cluster *Cluster
	format  wal.Format
	name    string
	bytes   []byte
}

func (s *segments) ReadPage(addr pg.LSN) ([]byte, error) {
	if name := s.format.SegmentName(s.format.Segment(addr)); name != s.name {
		s.name, s.bytes = name, s.cluster.ReadFile(pg.WALDir+"/"+name)
	}
	return s.bytes[s.format.Offset(addr):][:pg.BlockSize], nil
}
