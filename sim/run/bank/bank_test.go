package bank

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"walsim/sim/run/bank/scene"
)

func play(t *testing.T, setup scene.Setup, actions string) scene.Scene {
	t.Helper()
	script := scene.Script{Setup: setup}
	for action := range strings.FieldsSeq(actions) {
		script.Actions = append(script.Actions, scene.Action(action))
	}
	var session Session
	defer session.Close()
	shown, err := session.Play(script)
	if err != nil {
		t.Fatal(err)
	}
	return shown
}

// sketch writes "phase | memory | disk | lines to replay | lines in memory". A pending balance has a "?", and a line with an image a "+".
func sketch(s scene.Scene) string {
	rows := func(rows []scene.Row) string {
		var words []string
		for _, row := range rows {
			switch {
			case row.Absent:
				words = append(words, "-")
			case row.Torn:
				words = append(words, "torn")
			case row.Pending:
				words = append(words, fmt.Sprint(row.Balance, "?"))
			default:
				words = append(words, fmt.Sprint(row.Balance))
			}
		}
		return strings.Join(words, " ")
	}
	lines := func(lines []scene.Line) string {
		var words []string
		for _, line := range lines {
			word := string(line.Kind)
			if line.Kind == scene.Change {
				word = fmt.Sprint(line.Account, "=", line.Balance)
			}
			if line.Image {
				word += "+"
			}
			words = append(words, word)
		}
		return strings.Join(words, " ")
	}
	return strings.Join([]string{string(s.Phase), rows(s.Memory), rows(s.Disk), lines(s.Lines[len(s.Lines)-s.Needed:]), lines(s.Waiting)}, " | ")
}

func TestWhatEachActionLeaves(t *testing.T) {
	plain, noLog := scene.Setup{}, scene.Setup{NoLog: true}
	images, noImages := scene.Setup{Checksums: true, Images: true}, scene.Setup{Checksums: true}
	for _, c := range []struct {
		setup         scene.Setup
		actions, want string
	}{
		{plain, "", "open | 100 50 | 100 50 |  | "},
		{plain, "transfer", "open | 90 60 | 100 50 | 0=90 1=60 commit | "},
		{plain, "transfer cut", "off | - - | 100 50 | 0=90 1=60 commit | "},
		{plain, "transfer cut start", "replaying | - - | 100 50 | 0=90 1=60 commit | "},
		{plain, "transfer cut start replay", "replaying | 90? - | 100 50 | 0=90 1=60 commit | "},
		{plain, "transfer cut start replay replay", "replaying | 90? 60? | 100 50 | 0=90 1=60 commit | "},
		{plain, "transfer cut start replay replay replay", "open | 90 60 | 90 60 |  | "},
		{plain, "transfer cut start replay cut start replay-all", "open | 90 60 | 90 60 |  | "},
		{plain, "transfer checkpoint", "open | 90 60 | 90 60 |  | "},
		{plain, "transfer checkpoint cut start", "open | 90 60 | 90 60 |  | "},
		{plain, "start replay nonsense", "open | 100 50 | 100 50 |  | "},

		{plain, "step", "open | 90? 50 | 100 50 |  | 0=90"},
		{plain, "step step", "open | 90? 60? | 100 50 |  | 0=90 1=60"},
		{plain, "step step step", "open | 90 60 | 100 50 | 0=90 1=60 commit | "},
		{plain, "step step cut start", "open | 100 50 | 100 50 |  | "},
		// The log goes ahead of the page, and half a transfer on the disk still counts for nothing.
		{plain, "step save", "open | 90? 50 | 100 50 | 0=90 | "},
		{plain, "step save cut start replay", "open | 100 50 | 100 50 |  | "},

		{noLog, "transfer cut start", "open | 100 50 | 100 50 |  | "},
		{noLog, "transfer save cut start", "open | 90 50 | 90 50 |  | "},
		{plain, "transfer save cut start replay-all", "open | 90 60 | 90 60 |  | "},

		{images, "transfer tear", "off | - - | torn 50 | 0=90+ 1=60+ commit | "},
		{images, "transfer tear start replay", "replaying | 90? - | torn 50 | 0=90+ 1=60+ commit | "},
		{images, "transfer tear start replay-all", "open | 90 60 | 90 60 |  | "},
		{noImages, "transfer tear start replay", "failed | - - | torn 50 | 0=90 1=60 commit | "},
	} {
		if got := sketch(play(t, c.setup, c.actions)); got != c.want {
			t.Errorf("%+v, %s:\n got %s\nwant %s", c.setup, c.actions, got, c.want)
		}
	}
}

func TestWithoutALogTheLossIsCounted(t *testing.T) {
	s := play(t, scene.Setup{NoLog: true}, "transfer save cut start")
	if s.Deposited-s.Total != scene.Amount || s.Wrong != 1 {
		t.Errorf("%d of %d dollars are left, and %d accounts are wrong", s.Total, s.Deposited, s.Wrong)
	}
}

func TestACheckpointShortensReplay(t *testing.T) {
	crowd := scene.Setup{Crowd: true}
	without := play(t, crowd, "thousand thousand cut start replay-all")
	with := play(t, crowd, "thousand checkpoint thousand cut start replay-all")
	if without.Replayed != 6*scene.Burst || with.Replayed != 3*scene.Burst || !slices.Equal(with.Memory, without.Memory) {
		t.Errorf("replayed %d lines without a checkpoint and %d with, to %v and %v", without.Replayed, with.Replayed, without.Memory, with.Memory)
	}
}

func TestTheLimitsEndIt(t *testing.T) {
	busy := play(t, scene.Setup{Crowd: true}, strings.Repeat("thousand ", 25)+"cut start replay-all")
	if busy.Confirmed != scene.MaxTransfers || busy.Wrong != 0 || busy.Replayed <= 3*scene.MaxTransfers {
		t.Errorf("%d transfers, %d lines with the pruning, %d accounts wrong", busy.Confirmed, busy.Replayed, busy.Wrong)
	}
	long := play(t, scene.Setup{}, strings.Repeat("transfer ", scene.MaxActions+1))
	if long.Confirmed != scene.MaxActions || len(long.Can) > 0 || long.Wrong != 0 {
		t.Errorf("%d transfers, %d accounts wrong, and it still allows %v", long.Confirmed, long.Wrong, long.Can)
	}
}

func TestNoOrderOfActionsLosesAConfirmedTransfer(t *testing.T) {
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 0))
		script := scene.Script{Setup: []scene.Setup{{}, {Checksums: true, Images: true}, {Crowd: true}}[seed%3]}
		var session Session
		var shown scene.Scene
		for range 40 {
			var err error
			shown, err = session.Play(script)
			if err != nil {
				t.Fatalf("%+v: %v", script, err)
			}
			if shown.Phase == scene.Failed || shown.Phase == scene.Open && (shown.Wrong > 0 || shown.Total != shown.Deposited) {
				t.Fatalf("%+v gives %+v", script, shown)
			}
			script.Actions = append(script.Actions, shown.Can[random.IntN(len(shown.Can))])
		}
		// A worker that was thrown away must come to the same scene from the start.
		session.Close()
		script.Actions = script.Actions[:len(script.Actions)-1]
		if again, _ := session.Play(script); !reflect.DeepEqual(again, shown) {
			t.Errorf("%+v gives\n%+v in one go, and by steps\n%+v", script, again, shown)
		}
		session.Close()
	}
}
