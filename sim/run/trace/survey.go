package trace

import (
	"slices"
	"strings"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/engine/storage/walfile"
	"walsim/sim/run/result"
)

// Namer gives a relation's name, or "" if it has none.
type Namer func(pg.Rel) string

// Page describes a page for a result.
func (name Namer) Page(id pg.PageID) result.Page {
	page := result.Page{Relation: name(id.Rel), Rel: id.Rel, Fork: id.Fork, Block: id.Block}
	if page.Relation == "" {
		page.Relation = id.Rel.String()
	}
	return page
}

// Survey is what lies between where redo starts and where it will end. Lanes may share one.
type Survey struct {
	Redo, End pg.LSN
	stats     wal.Stats
	pages     pg.PageMap[surveyedPage]
	cells     []result.Cell
}

type surveyedPage struct {
	last    pg.LSN
	records int32
	cell    int32 // counted from 1; 0 if the page is not on the map
}

// NewSurvey reads the records between two LSNs through files, which must take no time. Where damage stops it, so will recovery.
func NewSurvey(files host.FS, format wal.Format, from, to pg.LSN, name Namer) *Survey {
	s := &Survey{Redo: from, End: from, stats: wal.Stats{Version: format.Version}}
	reader := walfile.NewReader(host.Untimed(files), format, walfile.Access{Combine: 8})
	defer reader.Close()
	reader.Seek(s.Redo)
	_ = pg.Catch(func() {
		for rec := new(wal.Record); reader.Next(rec) == nil && rec.End <= to; s.End = rec.End {
			s.stats.Add(rec)
			for i := range rec.Blocks {
				if ref := &rec.Blocks[i]; rec.Rmgr != wal.RmgrXLOG || ref.ApplyImage {
					page := s.pages.At(ref.Page)
					page.last, page.records = rec.LSN, page.records+1
				}
			}
		}
	})
	stride, i := s.stats.DistinctPages()/result.MaxLaneCells+1, int64(0)
	for id, page := range s.pages.All() {
		i++
		if i%stride == 0 {
			s.cells = append(s.cells, result.Cell{Page: name.Page(id), Records: int(page.records)})
			page.cell = int32(len(s.cells))
		}
	}
	return s
}

// SurveyOf has the totals of a WAL that was read already, and none of its pages.
func SurveyOf(stats *wal.Stats) *Survey {
	return &Survey{Redo: stats.Start, End: stats.End, stats: *stats}
}

// WAL is the survey's totals at full size.
func (s *Survey) WAL(f Factor) result.WAL {
	totals := result.WAL{
		Bytes: f.Count(int64(s.End - s.Redo)), Records: f.Count(s.stats.Records),
		FullPageImages: f.Count(s.stats.Images), DistinctPages: f.Count(s.stats.DistinctPages()),
		RecordTypes: map[string]int64{},
	}
	for _, kind := range s.stats.ByType() {
		count := f.Count(kind.Records)
		// A miniature has as many checkpoints as the full-size system.
		if strings.HasPrefix(kind.Name, "XLOG/CHECKPOINT") {
			totals.Records -= count - kind.Records
			count = kind.Records
		}
		totals.RecordTypes[kind.Name] += count
	}
	return totals
}

// Share says how far through the surveyed WAL a position is.
func (s *Survey) Share(lsn pg.LSN) float64 {
	return float64(min(max(lsn, s.Redo), s.End)-s.Redo) / float64(max(s.End-s.Redo, 1))
}

// PageMap follows one lane's pages from stale to current.
type PageMap struct {
	Cells []result.Cell
	// Finished counts the pages by who applied their last record.
	Finished [redo.ByDrain + 1]int64

	pages  pg.PageMap[surveyedPage]
	factor Factor
}

var recoverers = [...]result.Recoverer{
	redo.ByRedo: result.ByRedo, redo.ByQuery: result.ByQuery, redo.ByDrain: result.ByBackground,
}

// Recoverer is a result's name for an agent.
func Recoverer(by redo.Agent) result.Recoverer { return recoverers[by] }

// NewPageMap returns a map on which every page is stale.
func (s *Survey) NewPageMap(f Factor) *PageMap {
	// Copying a pg.PageMap shares its values, and gives this lane a look-up cache of its own.
	return &PageMap{Cells: slices.Clone(s.cells), pages: s.pages, factor: f}
}

// Redone notes that a record has reached a page.
func (m *PageMap) Redone(id pg.PageID, lsn pg.LSN, by redo.Agent, clock func() host.Time) {
	page := m.pages.Get(id)
	if lsn == page.last {
		m.Finished[by]++
	}
	if page.cell == 0 {
		return
	}
	cell := &m.Cells[page.cell-1]
	if cell.StartS == 0 {
		cell.StartS = m.factor.Seconds(clock())
	}
	if lsn == page.last {
		cell.DoneS, cell.By = m.factor.Seconds(clock()), recoverers[by]
	}
}

// Finish marks what is left when recovery is complete: pages that were dropped, and needed no replay.
func (m *PageMap) Finish(now host.Time, by redo.Agent) {
	for i := range m.Cells {
		if cell := &m.Cells[i]; cell.By == "" {
			cell.DoneS, cell.By = m.factor.Seconds(now), recoverers[by]
			if cell.StartS == 0 {
				cell.StartS = cell.DoneS
			}
		}
	}
}
