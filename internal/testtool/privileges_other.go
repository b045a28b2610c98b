//go:build !unix

package testtool

import (
	"os/exec"
	"testing"
)

func dropPrivileges(testing.TB, *exec.Cmd) {}
