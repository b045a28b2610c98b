package paste

import (
	"strconv"

	"walsim/internal/usertext"
	"walsim/sim/operator/serverlog"
)

var (
	controlRedo    = serverlog.NewPattern(`(?:checkpoint's\s+redo\s+location|redo-position\s+des\s+letzten\s+checkpoints)\W+` + serverlog.LSNPattern)
	controlSetting = serverlog.NewPattern(`(?:(bytes\s+per\s+wal\s+segment|bytes\s+pro\s+wal-segment)|checkpoint's\s+full_page_writes)\W+(\w+)`)
	controlState   = serverlog.NewPattern(`database\s+cluster\s+state\W+(in archive recovery|shut down in recovery|shut down)`)
	// serverVersion is the setting, or what version() returns.
	serverVersion    = serverlog.NewPattern(`^\W*(?:server_version\W+|postgresql )(\d{1,2})\.\d+(?:\s*$|\s*[|(,'"]| on )`)
	controlChecksums = serverlog.NewPattern(`(?:data\s+page\s+checksum\s+version|datenseitenprüfsummenversion)\W+([01])\b`)
	controlBlock     = serverlog.NewPattern(`database\s+block\s+size\W+(\d+)`)
)

// readControlLine takes a line in lower case, and reports whether it is one of pg_controldata's.
func (r *reader) readControlLine(line string) bool {
	if usertext.ContainsAny(line, "version", "postgresql ") && r.readVersion(line) {
		return true
	}
	if usertext.ContainsAny(line, "checksum", "prüfsumme") && r.readChecksums(line) {
		return true
	}
	if !usertext.ContainsAny(line, "checkpoint", "segment", "cluster", "block") {
		return false
	}
	setting, state, block := controlSetting().FindStringSubmatch(line), controlState().FindStringSubmatch(line), controlBlock().FindStringSubmatch(line)
	switch redo := controlRedo.FindLSN(line); {
	case redo != 0:
		r.Redo = redo
		r.found++
	case setting != nil && setting[1] != "":
		r.assign("wal_segment_size", setting[2])
	case setting != nil:
		r.assign("full_page_writes", setting[2])
	case state != nil && state[1] == "shut down":
		r.note(WasRead, "pg_controldata says that the server was shut down cleanly, so its next start needs no recovery")
	case state != nil:
		r.note(WasRead, "pg_controldata is a standby's or a restore's")
	case block != nil && block[1] != "8192":
		r.note(Assumed, "pages of 8 KiB, although pg_controldata gives another block size")
	default:
		return false
	}
	return true
}

func (r *reader) readVersion(line string) bool {
	m := serverVersion().FindStringSubmatch(line)
	if m != nil {
		r.serverVersion, _ = strconv.Atoi(m[1])
	}
	return m != nil
}

func (r *reader) readChecksums(line string) bool {
	m := controlChecksums().FindStringSubmatch(line)
	if m != nil {
		r.assign("data_checksums", m[1])
	}
	return m != nil
}
