package testcluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"walsim/engine/format/pg"
)

// Archiving is the settings under which a server copies its WAL into a folder, which must be a TempDir.
func Archiving(dir string) []string {
	return []string{"archive_mode=on", fmt.Sprintf("archive_command='cp %%p %s/%%f'", dir)}
}

// ArchiveAll ends the current segment, and waits until it is archived.
func (c *Cluster) ArchiveAll() {
	c.t.Helper()
	last := c.SQL("SELECT pg_walfile_name(pg_switch_wal() - 1)")
	c.await("the archiver", func() bool {
		_, err := os.Stat(filepath.Join(c.Data, pg.WALDir, "archive_status", last+".done"))
		return err == nil
	})
}

// BaseBackup runs pg_basebackup into a new cluster's directory.
func (c *Cluster) BaseBackup(args ...string) *Cluster {
	c.t.Helper()
	backup := empty(c.t, c.Postgres)
	c.Run("pg_basebackup", append(args, "--checkpoint=fast", "--no-sync", "--no-manifest", "-h", c.socketDir(), "-D", backup.Data)...)
	return backup
}

// UnderLoad runs work while pgbench's clients commit.
func (c *Cluster) UnderLoad(work func()) {
	c.t.Helper()
	load := c.Command("pgbench", "--no-vacuum", "--client=2", "--rate=500", "--time=600", "-h", c.socketDir(), "postgres")
	err := load.Start()
	if err != nil {
		c.t.Fatal(err)
	}
	defer func() {
		_ = load.Process.Kill()
		_ = load.Wait() // which reports the kill
	}()
	c.await("pgbench", func() bool { return c.SQL("SELECT count(*) > 0 FROM pgbench_history") == "t" })
	work()
}

// CatchUp waits until a standby has replayed all that its primary has written.
func (c *Cluster) CatchUp(primary *Cluster) {
	c.t.Helper()
	query := fmt.Sprintf("SELECT pg_last_wal_replay_lsn() >= '%s'", primary.SQL("SELECT pg_current_wal_flush_lsn()"))
	c.await("the standby", func() bool { return c.SQL(query) == "t" })
}

// Promote makes a primary of a standby.
func (c *Cluster) Promote() {
	c.t.Helper()
	c.SQL("SELECT pg_promote()")
}

// Restore runs archive recovery from a folder, or with "" from pg_wal alone, and reports whether the
// server opened. Nobody connects before it is stopped, so its files stay as redo left them.
func (c *Cluster) Restore(archive string, settings ...string) (opened bool) {
	c.t.Helper()
	command := "restore_command=false"
	if archive != "" {
		command = fmt.Sprintf("restore_command='cp %s/%%f %%p'", archive)
	}
	_ = os.Remove(filepath.Join(c.Data, pg.StandbySignalPath)) // a standby would wait for more
	err := os.WriteFile(filepath.Join(c.Data, pg.RecoverySignalPath), nil, 0o644)
	if err != nil {
		c.t.Fatal(err)
	}
	args := c.startArgs(append(settings, command, "hot_standby=off", "recovery_target_action=promote"))
	// Whether pg_ctl sees a failure depends on how soon it comes.
	_ = c.Command("pg_ctl", args...).Run()
	c.running = true
	c.await("the end of recovery", func() bool {
		_, err := os.Stat(filepath.Join(c.Data, "postmaster.pid"))
		c.running = err == nil
		opened = strings.Contains(c.Log(), "ready to accept connections")
		return opened || !c.running
	})
	if opened {
		c.Crash()
	}
	return opened
}

func (c *Cluster) await(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s\n%s", what, c.Log())
		}
	}
}
