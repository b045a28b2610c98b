package replay

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/engine/recovery/strategy"
	"walsim/sim/pgdata/datadir"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// checkState refuses a data directory that PostgreSQL would not recover.
func checkState(in *datadir.Input) error {
	if in.Control != nil && in.Restore == nil && in.Control.State == control.ShutDown {
		return &datadir.Error{Path: pg.ControlPath, Cause: "the cluster was shut down cleanly, so there is nothing to recover: give its " + pg.WALDir + " folder to time the records anyway, or an archive to roll it forward"}
	}
	return nil
}

// scope is how much of the input can really be rebuilt.
type scope struct {
	timingOnly bool
	reason     string
	notRebuilt []string
	methods    []string // of access, that have no redo routine here
	// missing are the paths of files that lack pages which the WAL changes, where nothing explains that.
	missing []string
	// skipped are those, and the relations of other access methods.
	skipped map[pg.Rel]bool
}

func scopeOf(in *datadir.Input, stats *wal.Stats, marks *datadir.Landmarks, disk *disk) scope {
	s := scope{timingOnly: true}
	switch version := in.Format.Version; {
	case !disk.hasData:
		s.notRebuilt, s.reason = []string{"every page: there are no data files"}, "the WAL came without a data directory's pg_control and relation files"
	case version != wal.NewestVersion:
		s.notRebuilt = []string{fmt.Sprintf("every page: PostgreSQL %d", version)}
		s.reason = fmt.Sprintf("the cluster is PostgreSQL %d, and only the pages of %d are rebuilt", version, wal.NewestVersion)
	default:
		s = scopeOfMethods(stats)
	}
	if disk.hasData {
		s.findMissing(stats, marks, disk.image.FS())
	}
	return s
}

// findMissing makes a test that PostgreSQL does not. Its redo creates any file that it cannot find, and
// puts there the few pages that the WAL has images of. The maps are left out: they are made with no record.
func (s *scope) findMissing(stats *wal.Stats, marks *datadir.Landmarks, files host.FS) {
	blocks := sync.OnceValue(stats.Blocks)
	for _, fork := range stats.ByFork() {
		rel, path := fork.Fork.Rel, fork.Fork.Path(0)
		if fork.Fork.Fork != pg.MainFork || marks.MakesOrDrops(rel) {
			continue
		}
		if host.Exists(files, path) {
			path = firstCutFile(fork, blocks, marks, files)
		}
		if path == "" {
			continue
		}
		s.missing, s.notRebuilt = append(s.missing, path), append(s.notRebuilt, "missing: "+path)
		if !s.timingOnly {
			s.skipped[rel] = true
		}
	}
}

// firstCutFile is the path of a file that ends before a page which it must have had, or "".
// Other access methods add pages in ways of their own, so only heaps and B-trees are judged.
func firstCutFile(fork wal.ForkStats, blocks func() map[pg.RelFork][]pg.BlockNumber, marks *datadir.Landmarks, files host.FS) string {
	if !fork.ChangedBy(wal.RmgrHeap) && !fork.ChangedBy(wal.RmgrHeap2) && !fork.ChangedBy(wal.RmgrBtree) {
		return ""
	}
	for number := range int(fork.LastBlock/pg.BlocksPerFile) + 1 {
		path, first := fork.Fork.Path(number), int64(number)*pg.BlocksPerFile
		end := first
		if file, err := files.Open(path); err == nil {
			end += file.Size() / pg.BlockSize
			file.Close()
		}
		unexplained := func(block pg.BlockNumber) bool {
			return int64(block) >= end && int64(block) < first+pg.BlocksPerFile && !marks.ExplainsAbsence(fork.Fork.Page(block))
		}
		if end <= min(int64(fork.LastBlock), first+pg.BlocksPerFile-1) && slices.ContainsFunc(blocks()[fork.Fork], unexplained) {
			return path
		}
	}
	return ""
}

// maxNamedMissing is how many missing relations a caveat names.
const maxNamedMissing = 10

func (s scope) missingCaveat() string {
	named := strings.Join(s.missing[:min(len(s.missing), maxNamedMissing)], ", ")
	if more := len(s.missing) - maxNamedMissing; more > 0 {
		named += fmt.Sprintf(" and %d more, which walsim replay --json lists", more)
	}
	return result.NotVerified + "the WAL changes pages that it does not create, in files that are missing or cut short: " + named +
		". Was the copy interrupted, or a tablespace left out? The times are too short, since redo had nothing to read there."
}

func scopeOfMethods(stats *wal.Stats) scope {
	s, forks := scope{skipped: map[pg.Rel]bool{}}, stats.ByFork()
	for _, kind := range stats.ByType() {
		if redo.Rebuilds(kind.Rmgr) || slices.Contains(s.notRebuilt, kind.Rmgr.String()) {
			continue
		}
		changesPages := false
		for _, fork := range forks {
			if fork.ChangedBy(kind.Rmgr) {
				s.skipped[fork.Fork.Rel], changesPages = true, true
			}
		}
		if changesPages {
			s.notRebuilt = append(s.notRebuilt, kind.Rmgr.String())
		}
	}
	s.methods = slices.Clone(s.notRebuilt)
	return s
}

func (s scope) caveats(options Options) (caveats []string) {
	if len(s.missing) > 0 {
		caveats = append(caveats, s.missingCaveat())
	}
	switch {
	case s.timingOnly:
		caveats = append(caveats, fmt.Sprintf("Timed, but not rebuilt or verified: %s. Pages are read, restored from images and dirtied "+
			"as redo would; the CPU time of changing their rows is left out.", s.reason))
	case len(s.methods) > 0:
		caveats = append(caveats, result.NotVerified+fmt.Sprintf("the records of %s are timed, but their pages are not rebuilt. Relations that this leaves out: %d.",
			strings.Join(s.methods, ", "), len(s.skipped)))
	case len(s.missing) > 0:
	case options.NoVerify:
		caveats = append(caveats, "Verification was turned off.")
	default:
		caveats = append(caveats, "Real files come with no ledger of commits. Here, verified means that every page which the WAL names "+
			"has a sound layout, a valid checksum if the cluster has them, and the same contents as after stock recovery.")
	}
	if options.Out != nil {
		caveats = append(caveats, "The files written are for comparison. They are no data directory, and walsim is not a repair tool.")
	}
	return caveats
}

// assumptions lists what the files cannot tell.
func assumptions(in *datadir.Input, plan scenario.Plan) (caveats []string) {
	if in.Control == nil {
		caveats = append(caveats, "With no pg_control there is no redo point, so all of the WAL is replayed.")
	} else if state := in.Control.State; in.Restore == nil && (state == control.InArchiveRecovery || state == control.ShutDownInRecovery) {
		caveats = append(caveats, "The cluster was a standby or a restore, but has no signal file now. So its local WAL is replayed as after a crash.")
	}
	if plan.Crash.Cache != scenario.CacheWarm {
		caveats = append(caveats, "The page cache starts empty, as after a reboot. To start with it full, choose that in the page or set crash.cache=warm.")
	}
	if in.Restore == nil && slices.ContainsFunc(plan.Lanes, func(l scenario.LanePlan) bool { return l.Strategy.Can(strategy.KeepIndex) }) {
		caveats = append(caveats, "No real server keeps the index that instant needs. It is made from the WAL, up to date at the crash: a best case.")
	}
	return caveats
}
