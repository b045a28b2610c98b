package testcluster

import (
	"errors"
	"iter"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// Control is what pg_control holds now.
func (c *Cluster) Control() control.File {
	c.t.Helper()
	file, err := control.Parse(c.ReadFile(pg.ControlPath))
	if err != nil {
		c.t.Fatal(err)
	}
	return file
}

// Records yields the WAL of a server that is not running, from its last checkpoint's redo point on.
func (c *Cluster) Records() iter.Seq[*wal.Record] { return c.RecordsFrom(c.Control().Copy.Redo) }

// RecordsFrom is Records from any record on.
func (c *Cluster) RecordsFrom(first pg.LSN) iter.Seq[*wal.Record] {
	return func(yield func(*wal.Record) bool) {
		format := c.Control().WALFormat()
		reader := wal.NewReader(format, &segments{cluster: c, format: format})
		reader.Seek(first)
		rec := new(wal.Record)
		for {
			err := reader.Next(rec)
			if _, ended := errors.AsType[*wal.EndError](err); ended {
				return
			}
			if err != nil {
				c.t.Fatal(err)
			}
			if !yield(rec) {
				return
			}
		}
	}
}

// segments reads pages from a cluster's pg_wal, and holds one file at a time.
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
