package main

import (
	"strings"
	"testing"
)

func TestTorturePrintsItsTallyOrAScenarioThatFails(t *testing.T) {
	if got := typed(t, "", "torture", "--seeds", "3", "--first-seed", "7"); got.status != exitDone || !strings.HasPrefix(got.stdout, "3 seeds passed") {
		t.Errorf("%+v", got)
	}
	found := typed(t, "", "torture", "--set", "break_recovery=defer-commit-status")
	if found.status != exitUnverified || !strings.Contains(found.stderr, "at seed") {
		t.Fatalf("%+v", found)
	}
	if again := typed(t, found.stdout, "run", "-"); again.status != exitUnverified {
		t.Errorf("its scenario gives %+v", again)
	}
	for _, flag := range []string{"--seeds=0", "--first-seed=9007199254740991", "--set=fsync=perhaps"} {
		name, _, _ := strings.Cut(flag, "=")
		if got := typed(t, "", "torture", flag); got.status != exitBadInput || !strings.Contains(got.stderr, name) {
			t.Errorf("%s: %+v", flag, got)
		}
	}
}
