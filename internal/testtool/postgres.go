package testtool

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// serverUser runs PostgreSQL's programs when the tests run as root, which the server refuses.
const serverUser = "postgres"

// Postgres is one installed major version of PostgreSQL.
type Postgres struct {
	Bin string
	t   testing.TB
}

// PostgreSQL finds a major version in WALSIM_POSTGRES, in .tools, on PATH, or
// where Debian and Red Hat put it.
func PostgreSQL(t testing.TB, major int) Postgres {
	t.Helper()
	dirs := slices.Concat(
		filepath.SplitList(os.Getenv("WALSIM_POSTGRES")),
		[]string{filepath.Join(Root(t), ".tools", "postgresql", "bin")},
		filepath.SplitList(os.Getenv("PATH")),
		[]string{fmt.Sprintf("/usr/lib/postgresql/%d/bin", major), fmt.Sprintf("/usr/pgsql-%d/bin", major)},
	)
	for _, dir := range dirs {
		server, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres")) // the other programs lie beside the real file
		if err != nil {
			continue
		}
		postgres := Postgres{Bin: filepath.Dir(server), t: t}
		version, err := postgres.Command("postgres", "--version").Output()
		if err == nil && strings.Contains(string(version), fmt.Sprintf("(PostgreSQL) %d.", major)) {
			return postgres
		}
	}
	Missing(t, fmt.Sprintf("PostgreSQL %d", major))
	return Postgres{}
}

// Command prepares one of PostgreSQL's programs to run unprivileged.
// The files that it is to use must lie in a TempDir.
func (p Postgres) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.Bin, program), args...)
	cmd.Dir = os.TempDir()
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	dropPrivileges(p.t, cmd)
	return cmd
}

// Run runs a Command that must succeed, and returns its standard output.
func (p Postgres) Run(program string, args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.Command(program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, stdout, &stderr)
	}
	return string(stdout)
}

// TempDir is a directory that the programs may write, removed when the test
// ends. Its path is short enough to hold a server's socket.
func (p Postgres) TempDir() string {
	p.t.Helper()
	dir, err := os.MkdirTemp("", "walsim-pg")
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			p.t.Error(err)
		}
	})
	p.Own(dir)
	return dir
}

// Own hands the files that a test wrote under dir to the user who runs the programs.
func (p Postgres) Own(dir string) {
	p.t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	if output, err := exec.Command("chown", "-R", serverUser, dir).CombinedOutput(); err != nil {
		p.t.Fatalf("chown: %v\n%s", err, output)
	}
}
