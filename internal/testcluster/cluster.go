// Package testcluster runs and crashes a real PostgreSQL server for tests.
package testcluster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"walsim/internal/testtool"
)

// Cluster is a data directory, and the server that may be running on it. The
// server listens only on a socket beside that directory.
type Cluster struct {
	testtool.Postgres
	Data string

	t       testing.TB
	running bool
}

// New runs initdb with checksums, 1 MiB segments and any further arguments.
func New(t testing.TB, major int, initdb ...string) *Cluster {
	t.Helper()
	c := Empty(t, major)
	c.Run("initdb", append([]string{"--no-sync", "--data-checksums", "--wal-segsize=1", "--auth=trust", c.Data}, initdb...)...)
	return c
}

// Empty is a cluster whose directory has yet to be made.
func Empty(t testing.TB, major int) *Cluster {
	t.Helper()
	return empty(t, testtool.PostgreSQL(t, major))
}

func empty(t testing.TB, postgres testtool.Postgres) *Cluster {
	c := &Cluster{Postgres: postgres, Data: filepath.Join(postgres.TempDir(), "data"), t: t}
	t.Cleanup(func() {
		if c.running {
			c.Crash()
		}
	})
	return c
}

// Clone copies a cluster that is not running.
func (c *Cluster) Clone() *Cluster {
	c.t.Helper()
	clone := empty(c.t, c.Postgres)
	if err := os.CopyFS(clone.Data, os.DirFS(c.Data)); err != nil {
		c.t.Fatal(err)
	}
	if err := os.Chmod(clone.Data, 0o700); err != nil {
		c.t.Fatal(err)
	}
	c.Own(clone.Data)
	return clone
}

// Start starts the server with settings such as "shared_buffers=1MB", and waits
// until it accepts connections. By default nothing is synced, and no checkpoint
// or vacuum runs unasked.
func (c *Cluster) Start(settings ...string) {
	c.t.Helper()
	c.running = true
	c.Run("pg_ctl", c.startArgs(settings)...)
}

// startArgs are the arguments with which pg_ctl starts the server.
func (c *Cluster) startArgs(settings []string) []string {
	options := fmt.Sprintf("-k %s -c listen_addresses= -c fsync=off -c autovacuum=off -c max_wal_size=100GB -c checkpoint_timeout=1d"+
		" -c max_prepared_transactions=2 -c allow_in_place_tablespaces=on", c.socketDir())
	for _, setting := range settings {
		options += " -c " + setting
	}
	return []string{"start", "--wait", "-D", c.Data, "-l", c.logPath(), "-o", options}
}

// SingleUser is a server that syncs nothing, runs a statement from each line of its input, and shuts down.
func (c *Cluster) SingleUser(settings ...string) *exec.Cmd {
	args := []string{"--single", "-D", c.Data, "-c", "fsync=off"}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return c.Command("postgres", append(args, "postgres")...)
}

// Stop shuts the server down cleanly.
func (c *Cluster) Stop() { c.stop("fast") }

// Crash ends the server without a checkpoint.
func (c *Cluster) Crash() { c.stop("immediate") }

func (c *Cluster) stop(mode string) {
	c.t.Helper()
	c.running = false
	c.Run("pg_ctl", "stop", "--wait", "-D", c.Data, "-m", mode)
}

// Log is all that the server has logged.
func (c *Cluster) Log() string {
	c.t.Helper()
	text, err := os.ReadFile(c.logPath())
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}

// SQL runs a psql script in the database postgres, and returns its rows.
func (c *Cluster) SQL(script string) string {
	c.t.Helper()
	cmd := c.Command("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-h", c.socketDir(), "postgres")
	cmd.Stdin = strings.NewReader(script)
	output, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("psql: %v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

// Pgbench runs pgbench on the database postgres.
func (c *Cluster) Pgbench(args ...string) {
	c.t.Helper()
	c.Run("pgbench", append(args, "-h", c.socketDir(), "postgres")...)
}

// ReadFile reads a file of the data directory.
func (c *Cluster) ReadFile(path string) []byte {
	c.t.Helper()
	data, err := os.ReadFile(filepath.Join(c.Data, path))
	if err != nil {
		c.t.Fatal(err)
	}
	return data
}

func (c *Cluster) socketDir() string { return filepath.Dir(c.Data) }
func (c *Cluster) logPath() string   { return filepath.Join(c.socketDir(), "log") }
