package datadir

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mholt/archives"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/sim/pgdata/locate"
)

var format = wal.Format{SegmentSize: 64 << 10, SystemID: 42, Timeline: 1, Version: 18}

// sample is a crashed directory whose WAL starts in segment 1 and ends in segment 6.
type sample struct {
	files  fstest.MapFS
	starts []pg.LSN
}

func name(segment uint64) string { return "pg_wal/" + format.SegmentName(segment) }

func (s *sample) data(segment uint64) []byte { return s.files[name(segment)].Data }

func (s *sample) put(name string, data []byte) { s.files[name] = &fstest.MapFile{Data: data} }

func (s *sample) move(from, to string) {
	s.files[to] = s.files[from]
	delete(s.files, from)
}

func newSample(seed uint64) *sample {
	s, rng := &sample{files: fstest.MapFS{}}, rand.New(rand.NewPCG(seed, 0))
	pageAt := func(addr pg.LSN) []byte {
		if s.files[name(format.Segment(addr))] == nil {
			s.put(name(format.Segment(addr)), make([]byte, format.SegmentSize))
		}
		return s.data(format.Segment(addr))[format.Offset(addr):]
	}
	var encoder wal.Encoder
	for end, prev := format.SegmentStart(1), pg.LSN(0); end < format.SegmentStart(6)+3*pg.BlockSize; {
		d := new(wal.Draft).Reset(wal.RmgrHeap, uint8(rng.IntN(3)<<4))
		d.Main = make([]byte, rng.IntN(1<<rng.IntN(15)))
		d.Add(0, pg.Rel{Number: pg.OID(rng.IntN(3))}.Page(pg.BlockNumber(rng.IntN(40))), nil, wal.NoImage)
		record := encoder.Encode(d, 1, prev, 0)
		prev, end = format.RecordStart(end), format.Place(end, record, pageAt)
		s.starts = append(s.starts, prev)
	}
	redo := s.starts[5]
	file := control.File{SystemID: 42, SegmentSize: format.SegmentSize, CheckPoint: redo, Copy: control.Checkpoint{Redo: redo, Timeline: 1}}
	s.put(pg.ControlPath, file.Bytes())
	return s
}

// from counts the records that start in a segment or later.
func (s *sample) from(segment uint64) (count int64) {
	for _, lsn := range s.starts {
		if format.Segment(lsn) >= segment {
			count++
		}
	}
	return count
}

// open leaves the Path of an Error as Input.Files has it.
func open(files fs.FS, name string) (*Input, error) {
	in := newInput(Request{Place: locate.Place{Files: files, Name: name, Shown: name}, Memory: 64 << 20})
	return in, in.open(context.Background())
}

func (s *sample) read(path string) (*Input, *wal.Stats, *Ending, error) {
	in, err := open(s.files, path)
	if err != nil {
		return nil, nil, nil, err
	}
	stats, ending, err := in.Scan(context.Background(), nil)
	if err == nil {
		err = ending.Fault
	}
	return in, stats, ending, err
}

func TestFormsOfGoodInput(t *testing.T) {
	all := newSample(1).from(1)
	for _, c := range []struct {
		what, path string
		change     func(*sample)
		records    int64
		end        wal.Reason
		note       string
	}{
		{"a data directory, from its redo point", ".", nil, all - 5, wal.Unwritten, ""},
		{"pg_wal, from its first record", "pg_wal", nil, all, wal.Unwritten, ""},
		{"no pg_control", ".", func(s *sample) { delete(s.files, pg.ControlPath) }, all, wal.Unwritten, ""},
		{"one segment, which opens with a continuation", name(6), nil, newSample(1).from(6), wal.Unwritten, ""},
		{"recycled, blank and other files", ".", func(s *sample) {
			s.put(name(7), s.data(2))
			s.put(name(8), make([]byte, format.SegmentSize))
			s.put("pg_wal/00000002.history", []byte("1\t0/0\tno reason"))
			s.put("pg_wal/archive_status/x.done", nil)
		}, all - 5, wal.Unwritten, ""},
		{"names changed", "pg_wal", func(s *sample) {
			for segment, letter := range "fedcba" {
				s.move(name(uint64(segment+1)), "pg_wal/copy "+string(letter))
			}
			s.put("pg_wal/.DS_Store", []byte("?"))
		}, all, wal.Unwritten, ""},
		{"a recycled segment alone", name(9), func(s *sample) { s.put(name(9), s.data(6)) }, newSample(1).from(6), wal.Unwritten, "recycled or renamed"},
		{"a .partial file cut in its last record", "pg_wal", func(s *sample) {
			s.put(name(6)+".partial", s.data(6)[:format.Offset(s.starts[all-1])+10])
			delete(s.files, name(6))
		}, all - 1, wal.CutShort, ""},
		{"a .partial file beside the whole one", "pg_wal", func(s *sample) { s.put(name(3)+".partial", s.data(3)[:100]) }, all, wal.Unwritten, ""},
		{"a .partial file in a data directory", ".", func(s *sample) { s.put(name(7)+".partial", nil) }, all - 5, wal.Unwritten, "never opens"},
		{"an encrypted copy", "pg_wal", func(s *sample) { s.put(name(7)+".gpg", nil) }, all, wal.Unwritten, ".gpg is left out"},
		{"a second timeline", "pg_wal", func(s *sample) {
			for segment := uint64(4); segment <= 6; segment++ {
				s.put(strings.Replace(name(segment), "00000001", "00000002", 1), bytes.Clone(s.data(segment)))
				clear(s.data(segment)[1000:])
			}
		}, all, wal.Unwritten, "timeline 2"},
		{"zeros in place of the first pages", name(6), func(s *sample) { clear(s.data(6)[:pg.BlockSize]) }, -1, wal.Unwritten, "no segment header"},
	} {
		s := newSample(1)
		if c.change != nil {
			c.change(s)
		}
		in, stats, ending, err := s.read(c.path)
		if err != nil {
			t.Errorf("%s: %v", c.what, err)
			continue
		}
		notes := strings.Join(in.Notes, " ")
		if c.records >= 0 && stats.Records != c.records || ending.Reason != c.end || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: %d records, not %d; ends as %q; notes %q", c.what, stats.Records, c.records, ending.Reason, notes)
		}
	}
}

func TestBadInputNamesTheFileAndTheCause(t *testing.T) {
	put := binary.LittleEndian.PutUint16
	for _, c := range []struct {
		path, file, cause string
		change            func(*sample)
	}{
		{".", name(3), "segment is missing", func(s *sample) { delete(s.files, name(3)) }},
		{".", name(6) + ".lzo", "unpack it first", func(s *sample) { s.move(name(6), name(6)+".lzo") }},
		{".", name(3), "cut short: it has", func(s *sample) { s.put(name(3), compress(archives.Gz{}, s.data(3))[:300]) }},
		{"joined", "joined", "several joined together", func(s *sample) { s.put("joined", slices.Concat(s.data(1), s.data(2))) }},
		{"joined.gz", "joined.gz", "several joined together", func(s *sample) { s.put("joined.gz", compress(archives.Gz{}, slices.Concat(s.data(1), s.data(2)))) }},
		{".", name(2), "several joined together", func(s *sample) {
			s.put(name(2), compress(archives.Zstd{}, slices.Concat(s.data(2), s.data(3))))
			delete(s.files, name(3))
		}},
		{".", name(1), "segment is missing", func(s *sample) { delete(s.files, name(1)) }},
		{".", name(3), "cut short: it has 20000 of", func(s *sample) { s.put(name(3), s.data(3)[:20000]) }},
		{".", name(6), "cut short: it has 9000 of", func(s *sample) { s.put(name(6), s.data(6)[:9000]) }},
		{".", name(3), "is damaged at byte 16384", func(s *sample) { clear(s.data(3)[2*pg.BlockSize:]) }},
		{".", name(3), "is damaged at byte 0", func(s *sample) { s.put(name(3), s.data(2)) }},
		{".", name(4), "system identifier 43, and global/pg_control has 42", func(s *sample) { s.data(4)[24]++ }},
		{".", name(4), "of PostgreSQL 15", func(s *sample) { put(s.data(4), 0xD110) }},
		{".", name(4), "is not WAL: at byte 0", func(s *sample) { s.put(name(4), bytes.Repeat([]byte("text"), 50)) }},
		{".", pg.ControlPath, "CRC", func(s *sample) { s.files[pg.ControlPath].Data[40]++ }},
		{".", "pg_wal", "is missing, or is a link", func(s *sample) {
			maps.DeleteFunc(s.files, func(name string, _ *fstest.MapFile) bool { return name != pg.ControlPath })
		}},
		{"global", "pg_control", "is not WAL", nil},
		{"nowhere", "nowhere", "does not exist", nil},
		{name(2), name(2), "unsupported version of PostgreSQL: the page magic at byte 0 is 0xD10D", func(s *sample) { put(s.data(2), 0xD10D) }},
		{name(2), name(2), "big-endian", func(s *sample) { put(s.data(2), 0x18D1) }},
		{name(2), name(2), "WAL pages of 32768 bytes", func(s *sample) { put(s.data(2)[36:], 32768) }},
		{name(2), name(2), "compressed data is damaged", func(s *sample) { put(s.data(2), 0x8B1F) }},
		{name(2), name(2), "a piece of a segment", func(s *sample) { s.put(name(2), s.data(2)[pg.BlockSize:]) }},
		{name(2), name(2), "its 10 bytes", func(s *sample) { s.put(name(2), s.data(2)[:10]) }},
		{name(2), name(2), "empty", func(s *sample) { s.put(name(2), nil) }},
		{name(1), name(1), "no record can be read", func(s *sample) { s.data(1)[44]++ }},
		{"two", "b", "same segment as a", func(s *sample) { s.put("two/a", s.data(2)); s.put("two/b", s.data(2)) }},
	} {
		s := newSample(1)
		if c.change != nil {
			c.change(s)
		}
		_, _, _, err := s.read(c.path)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Path != c.file || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("want %s: %s; got %v", c.file, c.cause, err)
		}
	}
}

func TestARenamedSegmentIsNamedAsLeftOut(t *testing.T) {
	s := newSample(1)
	s.move(name(6), "pg_wal/last")
	s.put("pg_wal/notes.txt", []byte("copied on Tuesday, from the second server in the rack"))
	in, _, _, err := s.read("pg_wal")
	if err != nil || len(in.Notes) != 1 || !strings.HasPrefix(in.Notes[0], "last is left out") {
		t.Errorf("got %v, %v", in.Notes, err)
	}
}

func TestPagesBeyondAHoleAreCounted(t *testing.T) {
	s := newSample(1)
	clear(s.data(6)[pg.BlockSize : 2*pg.BlockSize])
	if _, _, ending, err := s.read("."); err != nil || ending.LaterPages < 2 {
		t.Errorf("%+v, %v", ending, err)
	}
}

func TestAGapBeforeRecycledFilesIsNoticed(t *testing.T) {
	for _, recycled := range []bool{false, true} {
		s := newSample(1)
		delete(s.files, name(6))
		if recycled {
			s.put(name(7), s.data(2))
		}
		if _, _, ending, err := s.read("."); err != nil || ending.Removed != recycled {
			t.Errorf("%+v, %v", ending, err)
		}
	}
}

// checkStretches holds scans in several stretches against a scan in one.
func checkStretches(t *testing.T, in *Input) {
	outcome := func(count int) []any {
		stats, ending, err := in.scan(context.Background(), nil, min(count, 3), in.Bytes()/int64(count))
		if err != nil {
			return []any{err}
		}
		return []any{stats.Start, stats.Bytes, stats.Records, stats.DistinctPages(), stats.ByType(), stats.ByFork(), stats.Hottest(5), *ending}
	}
	want := outcome(1)
	for _, count := range []int{2, 3, 100} {
		if got := outcome(count); !reflect.DeepEqual(got, want) {
			t.Fatalf("%d stretches give\n%v, and one\n%v", count, got, want)
		}
	}
}

func TestStretchesChangeNothing(t *testing.T) {
	for seed := range uint64(30) {
		s := newSample(seed)
		if seed%2 == 0 {
			s.data(2 + seed%5)[seed*997]++
		}
		if in, err := open(s.files, "."); err == nil {
			checkStretches(t, in)
		}
	}
}

func TestScanReportsProgressAndStops(t *testing.T) {
	in, err := open(newSample(1).files, ".")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if _, _, err := in.Scan(ctx, func(int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzInput(f *testing.F) {
	f.Add(uint8(1), uint16(0), []byte{0x10, 0xD1}, uint16(0), true)
	f.Add(uint8(2), uint16(8), []byte{0, 0, 0, 0, 0, 0, 0xFF, 0xFF}, uint16(30000), false)
	f.Add(uint8(0), uint16(32), []byte{0, 0, 0, 0x40}, uint16(0), false)
	good := newSample(1)
	f.Fuzz(func(t *testing.T, segment uint8, offset uint16, damage []byte, cut uint16, whole bool) {
		s, number, path := &sample{files: maps.Clone(good.files)}, uint64(segment%6+1), "pg_wal"
		data := bytes.Clone(s.data(number))
		copy(data[offset:], damage)
		s.put(name(number), data[:len(data)-int(cut)])
		if whole {
			path = "."
		}
		for _, path := range []string{path, name(number)} {
			in, err := open(s.files, path)
			if _, named := errors.AsType[*Error](err); err == nil {
				checkStretches(t, in)
			} else if !named {
				t.Fatalf("%v names no file", err)
			}
		}
	})
}
