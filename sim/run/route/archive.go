package route

import (
	"math"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/archive"
	"walsim/engine/storage/walfile"
	"walsim/sim/machine/hardware"
	"walsim/sim/scenario"
)

// Archive is what a restore finds, and where it is told to stop.
type Archive struct {
	// Open returns a WAL segment or a history file by its name, or an fs.ErrNotExist. Reading it takes no virtual time.
	Open   func(name string) (host.File, error)
	Target archive.Target
}

// Restore is one lane's view of a History.
type Restore struct {
	Archive
	// Reach is where its WAL ends. It must hold each commit whose record ends by then, and no other.
	Reach pg.LSN
	// Spoiled names the segment that has the lane's archive.fault, if any does.
	Spoiled string
}

// Restore prepares the archive and the target that a route asks for.
func (h *History) Restore(plan scenario.RoutePlan, scale hardware.Scale) Restore {
	files := h.Files.Clone().FS()
	r := Restore{Reach: h.End()}
	r.Open = func(name string) (host.File, error) { return files.Open(pg.WALDir + "/" + name) }
	if plan.Archive.LosesLastSegment {
		r.Reach = h.loseSegment(files, h.End(), scale)
	}
	if plan.Archive.Fault != "" {
		h.spoil(&r, files, plan.Archive, scale)
	}
	h.aim(&r, plan.Target)
	return r
}

// FinishedSegmentsEnd is the WAL's end without the segment that is still being written.
// One of a miniature's segments may stand for many, and then only the last of those is left out.
func FinishedSegmentsEnd(format wal.Format, end pg.LSN, scale hardware.Scale) pg.LSN {
	unfinished := format.Offset(end)
	return end - pg.LSN(min(unfinished, unfinished*int64(scale.Segment)/int64(scale.Volume)))
}

// loseSegment removes the segment that WAL up to an LSN leaves unfinished, and returns where the archive then ends.
// Where that segment stands for many, the earlier of those are kept.
func (h *History) loseSegment(files host.FS, at pg.LSN, scale hardware.Scale) pg.LSN {
	end := FinishedSegmentsEnd(h.Format, at, scale)
	if h.Format.Offset(at) > 0 {
		pg.Check(files.Remove(walfile.SegmentPath(h.Format, h.Format.Segment(end))))
	}
	if start := h.Format.SegmentStart(h.Format.Segment(end)); end > start {
		end = max(start, h.endOfRecordsBy(end)) // a record that lost only zeros would still be whole
	}
	if h.Format.Offset(end) > 0 {
		h.copySegment(files, h.Files.Clone().FS(), end)
	}
	return end
}

// spoil damages the segment of one commit record, if the archive has any.
func (h *History) spoil(r *Restore, files host.FS, plan scenario.ArchivePlan, scale hardware.Scale) {
	commits := h.CommitsBy(r.Reach)
	if len(commits) == 0 {
		return
	}
	at := h.Origin + pg.LSN(plan.FaultAt*float64(r.Reach-h.Origin))
	victim := commits[min(len(h.CommitsBy(at)), len(commits)-1)]
	segment := h.Format.Segment(victim.LSN)
	path := walfile.SegmentPath(h.Format, segment)
	r.Spoiled, r.Reach = h.Format.SegmentName(segment), h.Format.SegmentStart(segment)
	if plan.Fault == scenario.SegmentMissing {
		r.Reach = h.loseSegment(files, victim.LSN, scale)
		return
	}
	file, err := files.Open(path)
	pg.Check(err)
	defer file.Close()
	if plan.Fault == scenario.SegmentShort {
		pg.Check(file.Truncate(h.Format.SegmentSize / 2))
		return
	}
	const xidAt = 4 // in a record's header
	r.Reach = victim.LSN
	pg.Check(file.WriteAt([]byte{byte(victim.XID) ^ 1}, h.Format.Offset(victim.LSN)+xidAt))
}

// aim turns a target that counts from the workload's start into PostgreSQL's.
func (h *History) aim(r *Restore, plan scenario.TargetPlan) {
	commits, reach := h.Commits(), pg.LSN(math.MaxUint64)
	switch {
	case plan.Time > 0:
		r.Target.Time = walfile.Timestamp(h.Began + plan.Time)
		if later := slices.IndexFunc(commits, func(c Commit) bool { return c.Time > r.Target.Time }); later >= 0 {
			reach = commits[later].LSN
		}
	case plan.WALBytes > 0:
		r.Target.LSN = h.Origin + pg.LSN(plan.WALBytes)
		reach = h.endOfRecordFrom(r.Target.LSN)
	case plan.Transaction > int64(len(commits)):
		r.Target.XID = math.MaxInt32 // which no workload gets to
	case plan.Transaction > 0:
		last := commits[plan.Transaction-1]
		r.Target.XID, reach = last.XID, last.End
	}
	r.Reach = min(r.Reach, reach)
}

// endOfRecordFrom is the end of the first record that starts at an LSN or after it.
func (h *History) endOfRecordFrom(lsn pg.LSN) pg.LSN {
	for rec := range h.records() {
		if rec.LSN >= lsn {
			return rec.End
		}
	}
	return h.End()
}

// endOfRecordsBy is the end of the last record that ends by an LSN.
func (h *History) endOfRecordsBy(lsn pg.LSN) pg.LSN {
	end := min(h.Origin, lsn)
	for rec := range h.records() {
		if rec.End > lsn {
			break
		}
		end = rec.End
	}
	return end
}

// CommitsBy lists the commits whose records end by an LSN.
func (h *History) CommitsBy(end pg.LSN) []Commit {
	commits := h.Commits()
	if later := slices.IndexFunc(commits, func(c Commit) bool { return c.End > end }); later >= 0 {
		return commits[:later]
	}
	return commits
}
