//go:build unix

package testtool

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
	"testing"
)

func dropPrivileges(t testing.TB, cmd *exec.Cmd) {
	if os.Geteuid() != 0 {
		return
	}
	account, err := user.Lookup(serverUser)
	if err != nil {
		Missing(t, "a user named "+serverUser+", since PostgreSQL will not run as root")
	}
	uid, _ := strconv.ParseUint(account.Uid, 10, 32) // always decimal on Unix
	gid, _ := strconv.ParseUint(account.Gid, 10, 32)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
}
