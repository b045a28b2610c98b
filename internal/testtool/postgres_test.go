package testtool

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPostgreSQLWritesItsTempDir(t *testing.T) {
	postgres := PostgreSQL(t, 18)
	data := filepath.Join(postgres.TempDir(), "data")
	postgres.Run("initdb", "--no-sync", data)
	if version, err := os.ReadFile(filepath.Join(data, "PG_VERSION")); err != nil || string(version) != "18\n" {
		t.Errorf("PG_VERSION is %q, %v", version, err)
	}
}
