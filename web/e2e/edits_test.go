//go:build !js

package e2e

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/shell/form"
)

var editSeed = flag.Uint64("edit-seed", 1, "the seed of the random edits")

// command builds walsim, and gives a way to run it for its output.
func command(t *testing.T) func(args ...string) string {
	path := filepath.Join(t.TempDir(), "walsim")
	if output, err := exec.Command("go", "build", "-o", path, "walsim/cmd/walsim").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return func(args ...string) string {
		t.Helper()
		output, err := exec.Command(path, args...).Output()
		if len(output) == 0 {
			t.Fatalf("walsim %q: %v", args, err)
		}
		return string(output)
	}
}

// figuresOf drops the last two fields of a CSV, which say where it came from.
func figuresOf(t *testing.T, text string) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%v in %s", err, text)
	}
	for i, record := range records {
		records[i] = record[:len(record)-2]
	}
	return records
}

func openDrawer(tab *browsertest.Tab, drawer string) {
	if !tab.Has("#drawer-" + drawer) {
		tab.Click("#choose-" + drawer)
	}
	tab.Wait("#drawer-" + drawer)
	if drawer == "lanes" && !tab.Has(".form-lane-details") {
		tab.Click("#field-lanes-0-adjust")
		tab.Wait(".form-lane-details")
	}
	browsertest.Eval[bool](tab, `document.querySelectorAll(".lab-drawer details").forEach(fold => fold.open = true), true`)
}

// edit is a field, the drawer that it is in, and some values as people type them.
type edit struct {
	drawer, name string
	values       []string
}

var edits = []edit{
	{"workload", "workload.clients", []string{"2", "8"}},
	{"workload", "crash.after_transactions", []string{"1,000", "2k"}},
	{"workload", "crash.after_wal_bytes", []string{"2mb", "3MiB"}},
	{"workload", "crash.kind", []string{"process", "power"}},
	{"workload", "crash.cache", []string{"warm", "cold", "kept"}},
	{"disk", "disk.profile", []string{"gp3", "io2", "nvme"}},
	{"disk", "disk.iops", []string{"16,000", "5k", "lots"}},
	{"disk", "host.cpu_quota", []string{"500m", "0"}},
	{"settings", "shared_buffers", []string{"1mb", "16Mi"}},
	{"settings", "recovery_prefetch", []string{"off", "on"}},
	{"lanes", "lanes[0].disk.profile", []string{"nvme", "gp3", ""}},
	{"lanes", "lanes[0].disk.iops", []string{"4,000", ""}},
	{"lanes", "lanes[0].full_page_writes", []string{"off", "on"}},
	{"lanes", "lanes[1].strategy", []string{"parallel", "instant"}},
	{"fidelity", "seed", []string{"2", "3"}},
}

// makeEdit checks that the value took effect, or that its field says why not.
func makeEdit(t *testing.T, tab *browsertest.Tab, e edit, value string) {
	t.Helper()
	openDrawer(tab, e.drawer)
	control := "#" + form.ControlID(e.name)
	tab.Choose(control, value)
	tab.Wait(raceDone)
	shown := *linkOf(t, tab).Scenario
	wanted, err := shown.Set(e.name, value)
	if tab.Has(control + "[aria-invalid=true], .form-lane > .form-problem") {
		t.Logf("refused: %s", tab.Text(".form-problem"))
	} else if err != nil || wanted.Get(e.name) != shown.Get(e.name) {
		t.Fatalf("%s=%s was silently dropped from %s", e.name, value, shown.JSON())
	}
}

func checkStatements(t *testing.T, tab *browsertest.Tab, s scenario.Scenario) {
	t.Helper()
	plan, err := s.Resolve()
	if err != nil || !s.Equal(*linkOf(t, tab).Scenario) {
		t.Fatalf("the file is not the link's scenario (%v): %s", err, s.JSON())
	}
	wantText(t, tab.Text("#choose-disk"), plan.Disk.Profile+", "+report.Count(plan.Disk.IOPS)+" IOPS")
	wantText(t, tab.Text("#choose-workload"), "scale "+s.Get("workload.scale"))
	for _, lane := range plan.Lanes {
		name := report.Name(lane.Label, lane.Strategy.String())
		wantText(t, pictureText(tab, "#race"), name)
		if lane.Disk.Profile != plan.Disk.Profile {
			wantText(t, strings.ToLower(name), " on "+lane.Disk.Profile)
		} else if lane.Disk.IOPS != plan.Disk.IOPS {
			wantText(t, name, fmt.Sprint("iops=", lane.Disk.IOPS))
		}
	}
	openDrawer(tab, "workload")
	for _, name := range form.Names(scenario.CrashGroup) {
		control := "#" + form.ControlID(name)
		if got := tab.Property(control, "value"); got != s.Get(name) && !tab.Has(control+"[aria-invalid=true]") {
			t.Errorf("the field %s shows %q, and the file has %q", name, got, s.Get(name))
		}
	}
}

func TestAfterRandomEditsThePageTheFileAndTheCommandAgree(t *testing.T) {
	walsim, dice := command(t), rand.New(rand.NewPCG(*editSeed, 0))
	s := small()
	s.Lanes = defaultScenario().Lanes[:3]
	tab := browsertest.NewTab(t)
	tab.Prefer("light", true)
	tab.Load(browsertest.SiteURL(t) + fragment("machine", s))
	tab.Click([]string{"#kill-process", "#pull-plug"}[dice.IntN(2)])
	tab.Click("#panel-figures")
	shuffled := slices.Clone(edits)
	dice.Shuffle(len(shuffled), reflect.Swapper(shuffled))
	// The last makes it a miniature, whose factor nobody has written down.
	for step, e := range append(shuffled, edit{"workload", "workload.scale", []string{"40"}}) {
		value := e.values[dice.IntN(len(e.values))]
		t.Logf("%s=%s", e.name, value)
		makeEdit(t, tab, e, value)

		openDrawer(tab, "examples")
		file := tab.Download("#save-scenario")
		data, _ := os.ReadFile(file)
		written, err := scenario.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		checkStatements(t, tab, written)
		inPage, fromCommand := figuresOf(t, string(saved(t, tab, "#figures-csv"))), figuresOf(t, walsim("report", file, "--as", "csv"))
		if !reflect.DeepEqual(inPage, fromCommand) {
			t.Fatalf("for %s\nthe page has %q\nand the command %q", data, inPage, fromCommand)
		}
		if step%4 == 3 {
			wantText(t, strings.Join(strings.Fields(walsim("run", file)), " "), tab.Text("h1"))
		}
	}
	wantText(t, tab.Text("#choose-fidelity"), "miniature")
}

func TestAWarmCacheTakesEffectOrSaysWhyNot(t *testing.T) {
	tab := browsertest.Open(t, fragment("machine", small()))
	tab.Click("#pull-plug")
	tab.Wait(raceDone)
	openDrawer(tab, "workload")
	tab.Choose("#field-crash-cache", "warm")
	tab.WaitText("#field-crash-cache-note", "a power loss empties the page cache")
	tab.Choose("#field-crash-kind", "process")
	tab.Wait(raceDone)
	if crash := linkOf(t, tab).Scenario.Crash; crash.Cache != scenario.CacheWarm || crash.AfterS == 0 {
		t.Errorf("the crash is %+v", crash)
	}
}

func TestCancellingAtOnceGoesBackToTheRunningDatabase(t *testing.T) {
	tab := openWithCores(t, 1)
	tab.Click("#rewind")
	tab.Wait(recording)
	browsertest.Eval[bool](tab, "hold()")
	tab.Click("#pull-plug")
	tab.Click("#race .race-cancel")
	tab.Wait(recording)
}

func TestTheKeyboardKeepsItsPlace(t *testing.T) {
	tab := openWithCores(t, 1)
	for _, button := range []string{"pull-again", "kill-again", "undo-again"} {
		tab.Press("#"+button, kb.Enter)
		tab.Wait(raceDone)
		if want := strings.Replace(button, "undo", "kill", 1); focused(tab) != want {
			t.Errorf("after %s the focus is on %s", button, focused(tab))
		}
	}
	browsertest.Eval[bool](tab, "hold()")
	tab.Click("#pull-again")
	for _, button := range []string{".race-cancel", ".race-retry"} {
		tab.Press("#race "+button, kb.Enter)
		tab.WaitGone("#race " + button)
		if slices.Contains([]string{"BODY", "HTML"}, focused(tab)) {
			t.Errorf("%s loses the focus", button)
		}
	}
}
