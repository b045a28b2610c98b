package findings

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/question"
	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

var answered = flag.Int("logs", 6, "how many of the random logs get a whole answer")

// ownLogs are those of real runs, at full size so that their positions are true.
func ownLogs(t *testing.T) (logs [][]result.LogLine) {
	for _, changes := range []string{"disk.profile=gp3", "disk.profile=nvme crash.cache=warm", "full_page_writes=off crash.after_wal_bytes=1MB recovery_prefetch=off"} {
		s, err := scenario.Scenario{Version: 1, Shrink: 1}.WithStrategies("stock").
			SetAll(strings.Fields("workload.scale=2 crash.cache=cold crash.after_wal_bytes=10MB " + changes))
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := run.Run(t.Context(), s, run.Options{Unverified: true})
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, outcome.Recoveries[0].Log)
	}
	return logs
}

// mangled is a log that was slowed, cut and filtered, and what is true of it.
type mangled struct {
	text string
	// shownS lies between its first line and its last, and wholeS is the whole recovery.
	shownS, wholeS float64
	ready, closed  bool // it has the opening; it ends before the closing checkpoint does
}

var figureInSeconds = regexp.MustCompile(`(elapsed: |write=|sync=|total=)([\d.]+)`)

func mangle(log []result.LogLine, random *rand.Rand) (m mangled) {
	slower := []float64{1, 3, 20, 300}[random.IntN(4)]
	from, to := random.IntN(2)*random.IntN(len(log)), len(log)
	to -= random.IntN(2) * random.IntN(to-from)
	layout := []string{"2006-01-02 15:04:05.000 MST", time.DateTime, "15:04:05.000"}[random.IntN(3)]
	kept := slices.DeleteFunc(slices.Clone(log[from:to]), func(result.LogLine) bool { return random.IntN(5) == 0 })
	for _, line := range kept {
		message := figureInSeconds.ReplaceAllStringFunc(line.Message, func(figure string) string {
			parts := figureInSeconds.FindStringSubmatch(figure)
			seconds, _ := strconv.ParseFloat(parts[2], 64)
			return fmt.Sprintf("%s%.3f", parts[1], seconds*slower)
		})
		at := time.Date(2026, 3, 4, 23, 59, 58, 0, time.UTC).Add(time.Duration(line.AtS * slower * float64(time.Second)))
		m.text += at.Format(layout) + " LOG:  " + message + "\n"
		m.shownS = (line.AtS - kept[0].AtS) * slower
		m.ready = strings.Contains(message, "ready to accept")
		m.closed = !m.ready && !strings.Contains(message, "checkpoint complete")
	}
	// The figures in a message have two decimals before they are slowed.
	m.wholeS = (log[len(log)-1].AtS + 0.01) * slower
	return m
}

func TestNoAnswerContradictsItsLog(t *testing.T) {
	const diagnosed, resolutionS = 2000, 1.01
	logs, whole := ownLogs(t), 0
	for seed := range uint64(max(diagnosed, 3**answered)) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := mangle(logs[random.IntN(len(logs))], random)
		facts, err := paste.Read(paste.Source{Name: "log", Text: strings.NewReader(m.text)})
		if err != nil || facts.Log.State == diagnosis.NoCrash {
			if strings.Contains(m.text, "redo starts") || strings.Contains(m.text, "redo done") || strings.Contains(m.text, "interrupted") {
				t.Fatalf("seed %d: no crash was found in\n%s", seed, m.text)
			}
			continue
		}
		d := facts.Log
		if m.ready && d.State != diagnosis.Opened || m.closed && d.State != diagnosis.Recovering || len(d.Attempts) != 1 ||
			d.OutageS < m.shownS-resolutionS || d.OutageS > m.wholeS+resolutionS {
			t.Fatalf("seed %d: %s after %v s, in %d attempts, from\n%s", seed, d.State, d.OutageS, len(d.Attempts), m.text)
		}
		whole++
		if whole <= *answered {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				t.Parallel()
				checkAnswer(t, facts, m, random)
			})
		}
	}
}

func checkAnswer(t *testing.T, facts *paste.Facts, m mangled, random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	answers := question.Answers{
		question.Deadline: pick("2s", "30s", "10min", "1d"), question.Disk: pick("", "gp3", "nvme"), question.CPULimit: pick("", "", "0.5"),
		question.DatabaseSize: pick("", "30MB", "50GB"), question.WALRate: pick("", "", "3MB"),
	}
	a, err := advice.Ask(t.Context(), facts, answers, advice.Options{})
	if err != nil {
		t.Fatalf("%v, with %v, from\n%s", err, answers, m.text)
	}
	told, proven, w, d := Advice(a), facts.Log.OutageS, a.Worst, a.Deadline
	for claim, holds := range map[string]bool{
		"the range is in order, and above the log": proven <= a.LowS && a.LowS <= a.DowntimeS && a.DowntimeS <= a.HighS,
		"a timed recovery is its own answer":       !facts.Log.Timed || a.OpenEnded || a.HighS == proven,
		"the worst is no better than the log":      proven <= w.LowS && w.LowS <= w.Seconds && w.Seconds <= w.HighS && w.WALBytes >= a.Logged.WALBytes,
		"the worst is no better than the answer":   w.Seconds >= 0.999*a.DowntimeS,
		"a start is no shorter than the log":       a.StartS >= 0.999*proven,
		"changes are held against the worst":       a.StartS >= w.Seconds/(1+advice.Noise) && (!a.StartIsWorst || a.StartS == w.Seconds),
		"too long does not fit":                    proven <= d.Seconds || d.Verdict == advice.DoesNotFit,
		"it fits only if all of it does":           d.Verdict != advice.Fits || a.State == diagnosis.Opened && max(a.HighS, w.HighS) <= d.Seconds,
		"the timeout covers every figure":          a.TimeoutS == 0 || a.TimeoutS >= max(a.HighS, w.HighS),
		"it leads with three sentences":            strings.Count(told.Headline+" "+told.Lead+" ", ". ") == 3,
		"a saving names its start":                 !strings.Contains(told.Lead, "which saves") || strings.Contains(told.Lead, "takes "+seconds(a.StartS)),
		"every figure is a number":                 !strings.Contains(told.Text(), "NaN") && !strings.Contains(told.Text(), "Inf ") && !strings.Contains(told.Text(), "%!"),
		"no change takes less than no time":        !slices.ContainsFunc(a.Changes, func(c advice.Change) bool { return !(c.Seconds >= 0) }),
	} {
		if !holds {
			t.Errorf("not so: %s, with %v, from\n%s\n%s", claim, answers, m.text, told.Text())
		}
	}
}
