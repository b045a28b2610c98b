package server

import (
	"time"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/walfile"
)

// ReadControl reads a data directory's pg_control.
func ReadControl(files host.FS) (control.File, error) {
	file, err := files.Open(pg.ControlPath)
	if err != nil {
		return control.File{}, err
	}
	bytes := make([]byte, control.FileSize)
	n, err := host.ReadFull(file, bytes, 0)
	file.Close()
	if err != nil {
		return control.File{}, err
	}
	return control.Parse(bytes[:n])
}

// ReadFormat is ReadControl, and also gives the format of the WAL that pg_control points into.
func ReadFormat(files host.FS) (control.File, wal.Format, error) {
	file, err := ReadControl(files)
	if err != nil {
		return control.File{}, wal.Format{}, err
	}
	format, err := walfile.FormatOf(files, file)
	return file, format, err
}

// Format is that of the WAL, once the server has started.
func (s *Server) Format() wal.Format { return s.format }

func (s *Server) readControl() {
	file, format, err := ReadFormat(s.host)
	pg.Check(err)
	format.CheckedTo = s.config.WALCheckedTo
	s.adoptControl(file, format)
}

func (s *Server) adoptControl(file control.File, format wal.Format) {
	s.control, s.format, s.lastTimeline = file, format, file.Copy.Timeline
	s.settings.WALSegmentSize = file.SegmentSize
	s.segments = walfile.NewSegments(s.host, s.settings, s.format)
	if s.store.Pool != nil {
		s.store.Pool.NoChecksums = !file.Checksums
	}
}

func (s *Server) date() time.Time { return walfile.Date(walfile.Timestamp(s.host.Now())) }

func (s *Server) writeControl(state control.State) {
	s.control.State, s.control.Time = state, s.date().Unix()
	file, err := host.OpenOrCreate(s.host, pg.ControlPath)
	pg.Check(err)
	pg.Check(file.WriteAt(s.control.Bytes(), 0))
	pg.Check(file.Sync())
	file.Close()
}
