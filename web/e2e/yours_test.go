//go:build !js

package e2e

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"walsim/engine/recovery/strategy"
	"walsim/internal/browsertest"
	"walsim/internal/testcluster"
	"walsim/web/shell/link"
)

const (
	answered  = "#yours-answered"
	pastedLog = `db-1 | 2026-03-04 10:00:00.100 UTC [7] LOG:  database system was interrupted; last known up at 2026-03-04 09:00:00 UTC
db-1 | 2026-03-04 10:00:00.300 UTC [7] LOG:  redo starts at 0/1000000
db-1 | 2026-03-04 10:00:04.400 UTC [7] LOG:  redo done at 0/7000000 system usage: CPU: user: 0.30 s, system: 0.70 s, elapsed: 4.10 s
db-1 | 2026-03-04 10:00:06.600 UTC [1] LOG:  database system is ready to accept connections
primary_conninfo = 'password=hunter2'
`
)

func openYours(t testing.TB, view string) *browsertest.Tab {
	t.Helper()
	return browsertest.Open(t, link.Link{Page: "yours", View: view}.String())
}

func paste(tab *browsertest.Tab, text string) {
	tab.Choose("#yours-text", text)
	tab.Click("#yours-ask")
}

func TestAPastedLogGetsItsAnswer(t *testing.T) {
	tab := openYours(t, "log")
	paste(tab, pastedLog)
	tab.Wait(answered)
	tab.WaitText("#yours-headline", "opened after 6.5 s")
	tab.WaitText("#yours-today", "recovery_prefetch = off")
	tab.WaitText("#yours-patched", "on-demand")
	tab.WaitText("#yours-deadline", "PGCTLTIMEOUT=")
	wantText(t, string(saved(t, tab, "#expected-svg")), "Your database", "Simulated by walsim", "walsim advise")
	tab.CheckAccessibility()

	tab.Type("#ask-deadline", "5s")
	tab.WaitText("#yours-headline", "does not fit your deadline of 5.0 s")
	tab.Wait(answered)
	checkFitsAt(tab, 390)

	lead, fitted, shared := tab.Text("#yours-lead"), tab.Text("#yours-expected"), linkOf(t, tab)
	figures, err := base64.RawURLEncoding.DecodeString(shared.Params.Get("figures"))
	if err != nil || shared.Scenario == nil || regexp.MustCompile("hunter2|db-1|2026|pasted").Match(append(figures, shared.Scenario.JSON()...)) {
		t.Fatalf("the link holds %s and %+v", figures, shared.Scenario)
	}
	tab.Click("#embed")
	tab.WaitFor(fmt.Sprintf(`document.querySelector("#embed-snippet")?.value.includes(%q)`, link.EncodeScenario(*shared.Scenario)))
	tab.Click("#embed-close")
	tab.Click("#yours-lab")
	tab.WaitText("#race", regexp.MustCompile(`accepts connections after (\S+ s)`).FindStringSubmatch(fitted)[1])

	other := browsertest.Open(t, shared.String())
	other.Wait(answered)
	if other.Text("#yours-lead") != lead || other.Text("#yours-expected") != fitted {
		t.Errorf("the link gives %q, and not %q", other.Text("#yours-lead"), lead)
	}
}

func TestAnAnswerFollowsWhatWasGiven(t *testing.T) {
	tab := openYours(t, "log")
	tab.Upload("#yours-files", writeTemp(t, "standby.log", "LOG:  entering standby mode\n"))
	tab.Wait(answered)
	tab.Upload("#yours-files", writeTemp(t, "postgresql.conf", "shared_buffers = 3GB\n"))
	tab.WaitFor(`document.querySelector("#yours-read")?.textContent.includes("3GB")`)
	tab.WaitText("#yours-headline", "standby")

	tab.Choose("#yours-text", "LOG:  starting archive recovery")
	tab.Wait("#yours-outdated")
	if tab.Has(answered) || len(linkOf(t, tab).Params) > 0 {
		t.Error("the old answer can still be shared")
	}
	tab.Click("#yours-update")
	tab.Wait(answered)
	tab.Click("#yours-forget")
	tab.Click("#yours-update")
	tab.WaitText("#yours-headline", "restore")
}

func TestTheLastDropWins(t *testing.T) {
	tab := openYours(t, "log")
	// A folder's listing lasts until endListing is called.
	browsertest.Eval[bool](tab, `(asEntry => DataTransferItem.prototype.webkitGetAsEntry = function () {
		const entry = asEntry.call(this);
		if (entry.isDirectory) entry.createReader = () => ({readEntries: listed => window.endListing = () => listed([])});
		return entry;
	})(DataTransferItem.prototype.webkitGetAsEntry), true`)
	drop(tab, t.TempDir())
	tab.WaitText(".yours-work", "Listing the files")
	drop(tab, writeTemp(t, "standby.log", "LOG:  entering standby mode\n"))
	tab.Wait(answered)
	if !browsertest.Eval[bool](tab, `endListing(), Promise.resolve().then(() => Boolean(document.querySelector("`+answered+`")))`) {
		t.Error("the earlier drop took the answer away")
	}
	if chosen := tab.Text(".yours-chosen"); chosen != "standby.log" {
		t.Errorf("the page has %s", chosen)
	}
}

// cancelJob cancels the job that start asks for, which is kept from its worker so that it cannot end first.
func cancelJob(tab *browsertest.Tab, start func()) {
	browsertest.Eval[bool](tab, holdJobs+"hold()")
	start()
	tab.Click("#yours-cancel")
	tab.Wait("#yours-cancelled")
	browsertest.Eval[int](tab, "release()")
}

func askForPlan(tab *browsertest.Tab, objective, size, rate string) {
	tab.Type("#ask-objective", objective)
	tab.Type("#ask-database-size", size)
	tab.Type("#ask-wal-rate", rate)
	tab.Click("#yours-plan")
}

func TestAPlanInThePage(t *testing.T) {
	tab := openYours(t, "plan")
	cancelJob(tab, func() { askForPlan(tab, "2min", "50GB", "100kB/s") })
	tab.Click("#yours-plan")
	tab.Wait(answered)
	tab.WaitText("#yours-headline", "gp3 with 3,000 IOPS and 125 MiB/s, at $4.")
	tab.WaitText("#yours-routes", "Fail over")
	wantText(t, string(saved(t, tab, "#yours-save")), "max_wal_size = ", "startupProbe", "Restore a backup")
	wantText(t, string(saved(t, tab, "#tradeoff-svg")), "Disk cost a month", "walsim plan")
	tab.CheckAccessibility()
	checkFitsAt(tab, 390)
}

func TestChosenFilesBadInputAndCancelling(t *testing.T) {
	tab := openYours(t, "log")
	paste(tab, "<b>hello</b>")
	tab.WaitText("#yours-error", "holds no crash recovery log")
	tab.Click("#yours-view-wal")
	tab.Click("#yours-view-log")
	if kept := tab.Property("#yours-text", "value"); kept != "<b>hello</b>" {
		t.Errorf("after a look at the other tab, the text is %q", kept)
	}
	tab.Type("#ask-deadline", "soon")
	tab.WaitText("#ask-deadline-note", "is not a number")
	tab.Type("#ask-deadline", "30s")

	cancelJob(tab, func() {
		tab.Upload("#yours-files", writeTemp(t, "killed.log", "LOG:  redo starts at 0/1000000\nLOG:  redo in progress, elapsed time: 3.00 s, current LSN: 0/5000000\n"))
		tab.WaitText(".yours-chosen", "killed.log")
	})
	tab.Click("#yours-ask")
	tab.WaitText("#yours-headline", "still recovering")
	tab.WaitText("#yours-deadline", "no telling")
}

const walRaced = "#yours-race[data-done]"

// crashedCluster is PostgreSQL 18, killed under pgbench with at least so much WAL to replay.
func crashedCluster(t testing.TB, scale string, walBytes int, initdb ...string) *testcluster.Cluster {
	cluster := testcluster.New(t, 18, initdb...)
	cluster.Start()
	cluster.Pgbench("-i", "-s", scale)
	cluster.SQL("checkpoint")
	enough := fmt.Sprintf("select pg_current_wal_lsn() - redo_lsn >= %d from pg_control_checkpoint()", walBytes)
	for !strings.HasPrefix(cluster.SQL(enough), "t") {
		cluster.Pgbench("-n", "-c", "4", "-t", "250")
	}
	cluster.Crash()
	return cluster
}

// drop drags files or folders from the desktop onto the page.
func drop(tab *browsertest.Tab, paths ...string) {
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		browsertest.Call(tab, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 200, Y: 200, Data: data})
	}
}

// wantAllVerified wants a verified lane for each strategy that works in a mode.
func wantAllVerified(t *testing.T, tab *browsertest.Tab, mode strategy.Mode) {
	t.Helper()
	count := 0
	for _, one := range strategy.Each() {
		if one.In(mode) == one {
			count++
		}
	}
	if figures := tab.Property("#yours-race table", "textContent"); strings.Count(figures, "verified") != count || strings.Contains(figures, "not verified") {
		t.Errorf("not every strategy verified: %s", figures)
	}
}

func TestRealWALDroppedOnThePage(t *testing.T) {
	cluster := crashedCluster(t, "1", 3<<20)
	tab := openYours(t, "log")
	drop(tab, cluster.Data)
	tab.Wait(walRaced)
	tab.WaitText("#yours-contents", "PostgreSQL 18 WAL")
	tab.WaitText("#yours-types", "Heap/HOT_UPDATE")
	wantText(t, string(saved(t, tab, "#types-csv")), "Heap/HOT_UPDATE", "Counted in real WAL")
	wantAllVerified(t, tab, strategy.CrashRecovery)
	checkFitsAt(tab, 390)
	tab.Resize(1440, 900)

	tab.Upload("#yours-folder", filepath.Join(cluster.Data, "pg_wal"))
	tab.WaitText("#yours-contents", "from its first record")
	tab.Wait(walRaced)
	if figures := tab.Property("#yours-race table", "textContent"); !strings.Contains(figures, "not verified") {
		t.Errorf("WAL alone was called verified: %s", figures)
	}

	pgbenchFiles, _ := filepath.Glob(filepath.Join(cluster.Data, "base", "*", "16???"))
	for _, name := range pgbenchFiles {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	drop(tab, cluster.Data)
	tab.WaitText("#yours-race > .notice", "missing or cut short")

	tab.Upload("#yours-segments", filepath.Join(cluster.Data, "postgresql.conf"))
	tab.WaitText("#yours-error", "postgresql.conf")
	tab.CheckAccessibility()
}

func TestABackupAndItsArchiveDroppedOnThePage(t *testing.T) {
	primary := testcluster.New(t, 18)
	archive := primary.TempDir()
	primary.Start("archive_mode=on", fmt.Sprintf("archive_command='gzip -1 <%%p >%s/%%f.gz'", archive))
	backup := primary.BaseBackup("--format=tar", "--gzip", "--wal-method=none")
	primary.SQL("CREATE TABLE t AS SELECT generate_series(1, 30000) i; CREATE INDEX ON t (i)")
	primary.ArchiveAll()
	both := filepath.Join(t.TempDir(), "restore")
	if err := errors.Join(os.CopyFS(filepath.Join(both, "backup"), os.DirFS(backup.Data)), os.CopyFS(filepath.Join(both, "wal"), os.DirFS(archive))); err != nil {
		t.Fatal(err)
	}
	tab := openYours(t, "wal")
	drop(tab, both)
	tab.Wait(walRaced)
	tab.WaitText("#yours-contents", "with WAL from the archive restore/wal")
	wantAllVerified(t, tab, strategy.ArchiveRecovery)
}

// BenchmarkRealWAL drops 256 MB of pgbench's WAL, cancels once, and then times
// it from the drop to the first lane and to the last.
func BenchmarkRealWAL(b *testing.B) {
	cluster := crashedCluster(b, sized("20", "1"), sized(256<<20, 8<<20), "--wal-segsize=16")
	for b.Loop() {
		b.StopTimer()
		tab := openYours(b, "wal")
		drop(tab, cluster.Data)
		tab.Click("#yours-cancel")
		tab.Wait("#yours-cancelled")
		b.StartTimer()
		dropped := time.Now()
		drop(tab, cluster.Data)
		tab.Wait("#yours-race")
		b.ReportMetric(time.Since(dropped).Seconds(), "first-lane-s")
		tab.Wait(walRaced)
	}
}

// BenchmarkPastedLog times a log from the click to its diagnosis and to the whole
// answer. The worker loads while the user pastes, for which it is given a second.
func BenchmarkPastedLog(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		tab := openYours(b, "log")
		tab.Choose("#yours-text", pastedLog)
		time.Sleep(time.Second)
		b.StartTimer()
		clicked := time.Now()
		tab.Click("#yours-ask")
		tab.WaitText("#yours-headline", "opened after")
		b.ReportMetric(time.Since(clicked).Seconds(), "diagnosis-s")
		tab.Wait(answered)
	}
}

func BenchmarkPlan(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		tab := openYours(b, "plan")
		b.StartTimer()
		askForPlan(tab, "60s", sized("2TB", "50GB"), sized("30MB/s", "100kB/s"))
		tab.Wait(answered)
	}
}
