//go:build !js

package e2e

import (
	"fmt"
	"testing"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
)

// holdJobs keeps jobs from their workers between hold() and release(), so that a test can
// step in while both have one. The job that release's argument picks kills its worker.
const holdJobs = `const post = Worker.prototype.postMessage;
	Worker.prototype.postMessage = function (message) {
		if (message[0] !== "start" || !window.held) return post.call(this, message);
		held.push({worker: this, message, request: new TextDecoder().decode(message[2])});
	};
	window.hold = () => (window.held = [], true);
	window.release = doomed => {
		const jobs = held, killed = jobs.filter(job => doomed && job.request.includes(doomed));
		window.held = null;
		jobs.forEach(job => post.call(job.worker, killed.includes(job) ? null : job.message));
		return killed.length;
	};`

// sixLanes are the fewest that two workers share.
func sixLanes() scenario.Scenario {
	return small().WithStrategies("stock", "on-demand", "combined-reads", "pipelined", "lean-prefetch", "parallel")
}

func openWithCores(t *testing.T, cores int) *browsertest.Tab {
	tab := browsertest.NewTab(t)
	tab.Prefer("light", true)
	tab.BeforeLoad(holdJobs + fmt.Sprintf(`Object.defineProperty(navigator, "hardwareConcurrency", {value: %d})`, cores))
	tab.Load(browsertest.SiteURL(t) + fragment("race", small()))
	tab.Wait(raceDone)
	return tab
}

func TestASecondWorkerThatStartsAfterItsRaceIsEnded(t *testing.T) {
	tab := browsertest.NewTab(t)
	tab.BeforeLoad(`Object.defineProperty(navigator, "hardwareConcurrency", {value: 2});
		let made = 0;
		window.Worker = class extends Worker {
			number = ++made;
			postMessage(...args) {
				if (this.number === 1) return super.postMessage(...args);
				window.letStart = () => (super.postMessage(...args), true);
			}
			terminate() { window.secondEnded ||= this.number === 2; super.terminate(); }
		}`)
	tab.Prefer("light", true)
	tab.Load(browsertest.SiteURL(t) + fragment("race", sixLanes()))
	tab.WaitFor("!!window.letStart")
	tab.Wait(raceDone)
	browsertest.Eval[bool](tab, "letStart()")
	tab.WaitFor("window.secondEnded")
}

// sharedWork is a race or a sweep, whose figures differ from round to round.
type sharedWork struct {
	start  func(tab *browsertest.Tab, round int)
	within string
	// ofSecond is text that only the second worker's first job has.
	ofSecond string
}

func (w sharedWork) begin(tab *browsertest.Tab, round, workers int) {
	browsertest.Eval[bool](tab, "hold()")
	w.start(tab, round)
	tab.WaitFor(fmt.Sprint("held.length === ", workers))
	tab.Wait(w.within + " .race-cancel")
}

func (w sharedWork) figures(tab *browsertest.Tab) string {
	tab.Wait(w.within + "[data-done]")
	return pictureText(tab, w.within)
}

func TestTwoWorkersRaceAsOneDoes(t *testing.T) {
	sharedWork{within: "#race", ofSecond: `"Secondary":true`, start: func(tab *browsertest.Tab, round int) {
		s := sixLanes()
		s.Crash.AfterTransactions = int64(500 + 200*round)
		tab.Follow(fragment("race", s))
	}}.test(t)
}

func TestTwoWorkersSweepAsOneDoes(t *testing.T) {
	sharedWork{within: ".sweep", ofSecond: `"iops":5000`, start: func(tab *browsertest.Tab, round int) {
		if round == 0 {
			tab.Click("#panel-sweep")
		}
		tab.Type("#sweep-values", fmt.Sprint(3000+500*round, ", 5000, 8000, 12345"))
	}}.test(t)
}

func (w sharedWork) test(t *testing.T) {
	one, two := openWithCores(t, 1), openWithCores(t, 2)
	two.ExpectError("panic")
	for round, event := range []string{"nothing", "the second worker's death", "cancelling"} {
		w.begin(one, round, 1)
		browsertest.Eval[int](one, "release()")
		want := w.figures(one)

		w.begin(two, round, 2)
		switch event {
		case "nothing":
			browsertest.Eval[int](two, "release()")
		case "cancelling":
			two.Click(w.within + " .race-cancel")
			two.WaitText(w.within, "was cancelled")
			browsertest.Eval[int](two, "release()")
			two.Click(w.within + " .race-retry")
		default:
			if killed := browsertest.Eval[int](two, "release('"+w.ofSecond+"')"); killed != 1 {
				t.Fatalf("%d workers were killed", killed)
			}
		}
		if got := w.figures(two); got != want {
			t.Errorf("after %s, two workers give\n%s\nand one gives\n%s", event, got, want)
		}
		wantText(t, want, "On-demand")
	}
}
