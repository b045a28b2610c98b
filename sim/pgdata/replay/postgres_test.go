package replay

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/recovery/strategy"
	"walsim/internal/testcluster"
	"walsim/sim/pgdata/datadir"
	"walsim/sim/run/result"
)

// relations is the contents of relation files, by path.
type relations map[string][]byte

func (r relations) take(path string, contents io.Reader) (err error) {
	r[path], err = io.ReadAll(contents)
	return err
}

// postgresRecovers has PostgreSQL recover a copy. Nobody connects, so its files stay as redo left them.
func postgresRecovers(t *testing.T, crashed *testcluster.Cluster) relations {
	c := crashed.Clone()
	c.Start()
	c.Crash()
	return relationsOf(t, c)
}

func relationsOf(t *testing.T, c *testcluster.Cluster) relations {
	files := relations{}
	err := fs.WalkDir(os.DirFS(c.Data), ".", func(path string, _ fs.DirEntry, err error) error {
		if datadir.RelationFile.MatchString(path) {
			files[path] = c.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// masked hides what PostgreSQL's own consistency check hides, except for the LSN.
func masked(file []byte, block int, path string, checksums bool) page.Page {
	p := page.Page(file[block*pg.BlockSize:])
	if !checksums {
		p.SetLSN(0) // PostgreSQL then leaves it as it is when it marks a page all-visible
	}
	p.SetUint16(8, 0)
	if strings.HasSuffix(path, "_vm") {
		p.SetLSN(0) // not set by records that only imply the page
		return p
	}
	p.SetPruneXID(pg.InvalidXID)
	p.Clear(page.HasFreeLines | page.Full | page.AllVisible)
	if p.Special() == pg.BlockSize {
		heap.Mask(&p, pg.BlockNumber(block))
	} else {
		btree.Mask(&p)
	}
	clear(p[p.Lower():p.Upper()])
	return p
}

// compare holds every page but the free-space maps' against PostgreSQL's.
func compare(t *testing.T, ours, theirs relations) {
	t.Helper()
	for path := range ours {
		if theirs[path] == nil && !strings.HasSuffix(path, "_fsm") {
			t.Errorf("PostgreSQL has no %s", path)
		}
	}
	for path, want := range theirs {
		got, present := ours[path]
		if strings.HasSuffix(path, "_fsm") || present && bytes.Equal(got, want) {
			continue
		}
		if !present || len(got) != len(want) {
			t.Errorf("%s: present %v, with %d bytes, not %d", path, present, len(got), len(want))
			continue
		}
		for block := range len(want) / pg.BlockSize {
			const checksumAt = 8
			hasChecksum := (*page.Page)(want[block*pg.BlockSize:]).Uint16(checksumAt) != 0
			if err := (*page.Page)(got[block*pg.BlockSize:]).Verify(pg.BlockNumber(block)); err != nil && hasChecksum {
				t.Errorf("%s block %d: %v", path, block, err)
			}
			if a, b := masked(got, block, path, hasChecksum), masked(want, block, path, hasChecksum); a != b {
				at := 0
				for a[at] == b[at] {
					at++
				}
				t.Errorf("%s block %d differs from byte %d on; its LSN is %s, and PostgreSQL's %s", path, block, at, a.LSN(), b.LSN())
				break
			}
		}
	}
}

func everyStrategy() (names []string) {
	for _, s := range strategy.Table {
		names = append(names, s.Name)
	}
	return append(names, "on-demand+parallel+pipelined+lean-prefetch+combined-reads")
}

// checkEveryStrategy returns the record types that were replayed.
func checkEveryStrategy(t *testing.T, crashed *testcluster.Cluster) map[string]int64 {
	theirs := postgresRecovers(t, crashed)
	var first *Result
	for _, name := range everyStrategy() {
		t.Run(name, func(t *testing.T) {
			ours := relations{}
			outcome := mustReplay(t, os.DirFS(crashed.Data), Options{Out: ours.take}, []string{name}, "shared_buffers=2MB")
			if first == nil {
				first = outcome
			}
			if lane := outcome.Recoveries[0]; !lane.Verified || lane.Digest != first.Recoveries[0].Digest {
				t.Fatalf("digest %s, problems %v, not rebuilt %v", lane.Digest, lane.Problems, outcome.NotRebuilt)
			}
			compare(t, ours, theirs)
		})
	}
	return first.WAL.RecordTypes
}

func TestPgbenchCrashRecoversAsInPostgreSQL(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, 18)
	c.Start("shared_buffers=1MB") // so that the files hold pages of every age
	c.Pgbench("--initialize", "--scale=1")
	c.SQL("CHECKPOINT")
	c.Pgbench("--no-vacuum", "--client=4", "--transactions=1000")
	accounts, history := c.SQL("SELECT pg_relation_filepath('pgbench_accounts')"), c.SQL("SELECT pg_relation_filepath('pgbench_history')")
	c.Crash()
	if types := checkEveryStrategy(t, c); types["Transaction/COMMIT"] < 4000 {
		t.Errorf("replayed only %v", types)
	}
	// A power loss may take the pages that the WAL adds, but none that a checkpoint has synced.
	if err := os.Truncate(filepath.Join(c.Data, history), 0); err != nil {
		t.Fatal(err)
	}
	if outcome := mustReplay(t, os.DirFS(c.Data), Options{}, []string{"stock"}); !outcome.Verified() {
		t.Errorf("without the new pages of %s: %v", history, outcome.Caveats)
	}
	if err := os.Truncate(filepath.Join(c.Data, accounts), 4<<20); err != nil {
		t.Fatal(err)
	}
	checkMissing(t, c, accounts)
	if err := os.Remove(filepath.Join(c.Data, accounts)); err != nil {
		t.Fatal(err)
	}
	checkMissing(t, c, accounts)
}

func TestSQLCrashRecoversAsInPostgreSQL(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, 18)
	c.Start("shared_buffers=1MB")
	c.SQL(testcluster.Setup + "DROP DATABASE doomed;" + testcluster.HeapAndBtree)
	c.Crash()
	methods := map[wal.ImageMethod]bool{}
	for rec := range c.Records() {
		for _, ref := range rec.Blocks {
			methods[ref.Method] = true
		}
	}
	if len(methods) != 4 {
		t.Errorf("the WAL has only the image methods %v", methods)
	}
	checkEveryStrategy(t, c)
}

// With no images, and the files and pg_control as they were at the start, every
// record has to be redone, and redo runs on through the checkpoints that making
// and dropping a database force.
func TestRedoOfEveryRecordMatchesPostgreSQLs(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, 18)
	settings := []string{"full_page_writes=off", "wal_keep_size=1GB"}
	c.Start(settings...)
	c.SQL(testcluster.Setup)
	c.Crash()
	crashed := c.Clone()
	c.Start(settings...)
	c.SQL(testcluster.HeapAndBtree + "CREATE DATABASE copied TEMPLATE logged STRATEGY file_copy; DROP DATABASE doomed;" +
		"\\connect copied\nUPDATE t SET i = -i; CREATE SEQUENCE s; SELECT nextval('s') FROM t;")
	c.Crash()
	if err := os.RemoveAll(filepath.Join(crashed.Data, pg.WALDir)); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(c.Data, pg.WALDir), filepath.Join(crashed.Data, pg.WALDir)); err != nil {
		t.Fatal(err)
	}

	types := checkEveryStrategy(t, crashed)
	// Three are for logical decoding and change no page; the fourth is a name that PostgreSQL never writes.
	unreached := []string{"Heap/TRUNCATE", "Heap2/REWRITE", "Heap2/NEW_CID", "Heap/HOT_UPDATE+INIT"}
	for _, rmgr := range []wal.Rmgr{wal.RmgrHeap, wal.RmgrHeap2, wal.RmgrBtree, wal.RmgrStorage, wal.RmgrDatabase, wal.RmgrSequence} {
		for op := range uint8(16) {
			name := wal.NewestVersion.TypeName(rmgr, op<<4)
			if !strings.Contains(name, "UNKNOWN") && !slices.Contains(unreached, name) && types[name] == 0 {
				t.Errorf("the script wrote no %s", name)
			}
		}
	}
}

func TestUnusualClusterRecoversAsInPostgreSQL(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, 18, "--no-data-checksums", "--wal-segsize=4")
	c.Start("shared_buffers=1MB", "wal_level=minimal", "max_wal_senders=0", "wal_skip_threshold=100kB")
	c.SQL("CREATE TABLESPACE apart LOCATION ''; SET default_tablespace = apart;" + testcluster.Setup + testcluster.HeapAndBtree)
	orders := c.SQL("SELECT pg_relation_filepath('orders')")
	c.Crash()
	theirs := postgresRecovers(t, c)
	tablespaces, _ := filepath.Glob(filepath.Join(c.Data, "pg_tblspc", "*"))
	for _, dir := range []string{tablespaces[0], filepath.Join(c.Data, pg.WALDir)} {
		moved := filepath.Join(c.TempDir(), "moved")
		if err := errors.Join(os.Rename(dir, moved), os.Symlink(moved, dir)); err != nil {
			t.Fatal(err)
		}
	}
	ours := relations{}
	if outcome := mustReplay(t, os.DirFS(c.Data), Options{Out: ours.take}, []string{"on-demand", "parallel"}); !outcome.Verified() {
		t.Fatalf("%+v", outcome.Recoveries[0].Problems)
	}
	compare(t, ours, theirs)

	emptied, _ := filepath.Glob(filepath.Join(tablespaces[0], "*"))
	if err := os.RemoveAll(emptied[0]); err != nil {
		t.Fatal(err)
	}
	checkMissing(t, c, orders)
}

func checkMissing(t *testing.T, c *testcluster.Cluster, path string) {
	t.Helper()
	outcome := mustReplay(t, os.DirFS(c.Data), Options{}, []string{"stock", "on-demand"})
	verified := slices.ContainsFunc(outcome.Recoveries, func(r result.Recovery) bool { return r.Verified })
	if verified || !slices.Contains(outcome.NotRebuilt, "missing: "+path) || !strings.Contains(outcome.Caveats[0], path) {
		t.Errorf("without %s: verified %v, not rebuilt %v, caveats %v", path, verified, outcome.NotRebuilt, outcome.Caveats)
	}
}

func TestOtherMethodsAreTimedAndLeftOut(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, 18)
	c.Start()
	c.SQL(testcluster.OtherMethods)
	indexes := strings.Fields(c.SQL("SELECT pg_relation_filepath(indexrelid) FROM pg_index WHERE indrelid = 'shapes'::regclass"))
	c.Crash()
	ours, theirs := relations{}, postgresRecovers(t, c)
	outcome := mustReplay(t, os.DirFS(c.Data), Options{Out: ours.take}, everyStrategy())
	checkOnlyTimed(t, outcome, "Hash Gin Gist SPGist BRIN")
	for _, index := range indexes {
		delete(theirs, index)
	}
	compare(t, ours, theirs)
}

func checkOnlyTimed(t *testing.T, outcome *Result, notRebuilt string) {
	t.Helper()
	if got := strings.Join(outcome.NotRebuilt, " "); !strings.Contains(got, notRebuilt) {
		t.Errorf("not rebuilt: %q", got)
	}
	for _, lane := range outcome.Recoveries {
		if lane.Verified || !lane.Sound() || lane.FullyRecoveredS == 0 {
			t.Errorf("%s: verified %v, recovered at %v s, problems %v", lane.Label, lane.Verified, lane.FullyRecoveredS, lane.Problems)
		}
	}
	if stock := outcome.Recoveries[0]; stock.RecordsReplayed != outcome.WAL.Records || stock.CheckpointBuffers == 0 {
		t.Errorf("stock replayed %d of %d records, and wrote %d buffers", stock.RecordsReplayed, outcome.WAL.Records, stock.CheckpointBuffers)
	}
}

func TestOlderVersionsAndBareWALAreTimed(t *testing.T) {
	t.Parallel()
	c := testcluster.New(t, int(wal.OldestVersion))
	c.Start()
	c.SQL(testcluster.Setup + testcluster.HeapAndBtree)
	c.Crash()
	checkOnlyTimed(t, mustReplay(t, os.DirFS(c.Data), Options{}, everyStrategy()), "PostgreSQL "+strconv.Itoa(int(wal.OldestVersion)))
	checkOnlyTimed(t, mustReplay(t, os.DirFS(filepath.Join(c.Data, pg.WALDir)), Options{}, everyStrategy()), "no data files")
	if _, err := tryReplay(t, os.DirFS(c.Data), Options{Out: relations{}.take}, nil); err == nil || !strings.Contains(err.Error(), "no recovered files") {
		t.Errorf("writing pages that were not rebuilt: %v", err)
	}
}
