package lesson

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"walsim/sim/run/result"
)

// example is the lesson that the manual shows.
func example(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../../docs/reference/lesson-files.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(manual), "```json\n")
	text, _, _ = strings.Cut(text, "```")
	return text
}

func TestTheManualsExampleHoldsAndAFalseClaimDoesNot(t *testing.T) {
	l, err := Parse([]byte("\ufeff" + strings.ReplaceAll(example(t), "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	facts := play(t, l)
	if choices := l.Steps[0].Choices; !facts.Right(choices[0]) || facts.Right(choices[1]) || facts.Broken(l.Steps[1]) != nil {
		t.Errorf("the example is wrong: %v", facts.Broken(l.Steps[1]))
	}
	if broken := facts.Broken(Step{Claims: []string{"slow.verified", "slow.redo_s < fast.redo_s"}}); len(broken) != 1 {
		t.Errorf("broken claims are %q", broken)
	}
}

func TestAStepWaitsOnlyForTheRunsThatItUses(t *testing.T) {
	l := Find("why-a-log")
	first := l.Facts([]*result.Result{{Recoveries: make([]result.Recovery, 1)}})
	if l.Ready(0, l.Facts(nil)) || !l.Ready(0, first) || l.Ready(len(l.Steps)-1, first) {
		t.Error("the first step needs the first run, and the last step both")
	}
}

func TestAWrongFileNamesItsFault(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"version": 1,` + "\n  \"title", `"version": 2,` + "\n  \"title", `"version": 1`},
		{`"part": "My course",`, `"part": "My course"`, "line 6"},
		{`"summary"`, `"sumary"`, `unknown field "sumary"`},
		{`"title": "On gp3"`, `"title": 3`, "steps.title cannot be a JSON number"},
		{`"shrink"`, `"shrunk"`, "shrunk"},
		{`"lanes": ["slow", "fast"],`, `"lanes": ["slow"],`, "names 1 lane, but its scenario has 2"},
		{`"name": "crash"`, `"name": "slow"`, `"slow" cannot name`},
		{`{crash.wal.bytes}`, `{crash.wal.size}`, `step 1: in "crash.wal.size": no figure is named`},
		{`| times}`, `| fold}`, `step 2: unknown format "fold"`},
		{`| times}`, `| times`, "never closed"},
		{`[WAL]`, `[wall]`, `"wall" is not in the glossary`},
		{`"fast.verified"`, `"fast.redo_s"`, "neither true nor false"},
		{`"fast.verified"`, `"fast.verified + 1 > 0"`, `"+" needs a number`},
		{`"fast.verified"`, `"(fast.verified"`, "not closed"},
		{`"fast.verified"`, `"` + strings.Repeat("(", 5000) + `"`, "longer than the limit"},
		{`"race", "lanes": ["slow"]`, `"race", "lanes": ["slower"]`, `no lane is named "slower"`},
		{`"race", "lanes": ["slow"]`, `"crash"`, "needs a run"},
		{`"race", "lanes": ["slow"]`, `"crash", "run": "crash", "lanes": ["x"]`, `no lane is named "x"`},
		{`"race", "lanes": ["slow"]`, `"rows"`, `needs a "figure"`},
		{`"race", "lanes": ["slow"]`, `"rows", "figure": "steps", "actions": ["tear"]`, `has no action "tear"`},
		{`"race", "lanes": ["slow"]`, `"rows", "figure": "steps", "actions": ["step"` + strings.Repeat(`, "step"`, maxActions) + `]`, "limit of 20 actions"},
		{`"race", "lanes": ["slow"]`, `"pie"`, `unknown picture "pie"`},
		{`"My course"`, `"` + strings.Repeat("x", MaxBytes) + `"`, "64 KiB"},
	} {
		if _, err := Parse([]byte(strings.Replace(example(t), c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: got %v, want %q", c.new, err, c.want)
		}
	}
}

// Each of these opened in the first release.
func TestOnlyItsSizeBoundsAFile(t *testing.T) {
	open := func(old, changed string) *Lesson {
		l, err := Parse([]byte(strings.Replace(example(t), old, changed, 1)))
		if err != nil {
			t.Fatalf("with %.40s: %v", changed, err)
		}
		return l
	}
	const race = `"race", "lanes": ["slow"]`
	open(`"shrink": 50,`, `"shrink": 1, "workload": {"scale": 20000, "kind": "indexed-update", "drops": 1000000},`)
	open(race, `"bars", "bars": [{}`+strings.Repeat(`,{}`, 5000)+`]`)
	open(`"steps": [`, `"steps": [`+strings.Repeat(`{"title": "a"},`, 3000))
	for repeats, want := range map[int]int{127: 128, 5000: 2} {
		l := open(race, `"race", "lanes": [`+strings.Repeat(`"slow",`, repeats)+`"fast"]`)
		if shown := l.Steps[0].Show.Lanes; len(shown) != want || shown[0] != "slow" || shown[want-1] != "fast" {
			t.Errorf("%d repeats show %q", repeats, shown)
		}
	}
}

func TestTermsMatchInAnyCase(t *testing.T) {
	for r := range unicode.MaxRune {
		if other := unicode.SimpleFold(r); other != r && fold(string(r)) != fold(string(other)) {
			t.Errorf("%c and %c differ", r, other)
		}
	}
}

func TestALongMeaningIsNotRepeatedWithoutEnd(t *testing.T) {
	l := &Lesson{Terms: Glossary{"a": strings.Repeat("x", MaxBytes/2), "b": "last"}}
	paragraphs := l.Fill(Step{Text: append(slices.Repeat([]string{"[a]"}, 1000), "[b]")}, nil)
	if paragraphs[1][0].Role != Term || paragraphs[999][0] != (Span{Text: "a"}) || paragraphs[1000][0].Meaning != "last" {
		t.Error("only repeats, and only late ones, may lose their meaning")
	}
}

func TestFormulas(t *testing.T) {
	l := &Lesson{Runs: []Run{{Name: "r", Lanes: []string{"a"}}}}
	facts := l.Facts([]*result.Result{{WAL: result.WAL{Bytes: 3 << 20}, Recoveries: []result.Recovery{{
		RedoS: 12, NormalCommitsPerS: 1500, Phases: []result.Phase{{Name: result.PhaseRedo, Limit: result.LimitIOPS}},
	}}}})
	for formula, want := range map[string]string{
		"a.redo_s": "12.0 s", "r.wal.bytes": "3 MB", "a.normal_commits_per_s": "1,500", "a.redo.limit": "iops",
		"20 - 2*3 - 4": "10", "(1 + 2) / a.redo_s | percent": "25%", "1 / a.checkpoint_s": "?", "a.deferred.index_bytes": "0 bytes",
		"a.redo_s / 2": "6.0 s", "(a.redo_s + 1)": "13.0 s", "2 * a.redo_s / 3": "8.0 s", "r.wal.bytes / 3": "1 MB", "a.redo_s / a.redo_s": "1",
		"r.wal.bytes / a.redo_s": "256 kB/s", "a.normal_commits_per_s * a.redo_s": "18,000", "3000 / a.normal_commits_per_s": "2.0 s",
		"-1": "-1", "2 - -1": "3", "-a.redo_s * 2": "-24.0 s", "a.redo_s / 2 | number": "6",
	} {
		if got, err := facts.figure(formula); got.text != want {
			t.Errorf("%s is %q, %v; want %q", formula, got.text, err, want)
		}
	}
	for condition, want := range map[string]bool{
		"a.redo.limit = 'iops' and a.redo_s>=12": true, "not a.verified": true, "1 > 2 and 1 > 2 or 1 != 2": true, "1 < 2 and 2 < 2": false,
		"a.redo_s == 12": true, "a.redo_s==-12": false, "a.redo_s = 12": true, "a.redo_s != 12": false, "a.redo_s > -1": true,
	} {
		if got, err := facts.holds(condition); got != want || err != nil {
			t.Errorf("%s is %v, %v", condition, got, err)
		}
	}
	for _, formula := range []string{"", "'", "1 +", "1 2", "\xff", "é", "!", "not 1", "1 = 'a'", "-", "-'a'", "1 === 1"} {
		if _, err := facts.evaluate(formula); err == nil {
			t.Errorf("%q was accepted", formula)
		}
	}
}

func TestAFlawedQuestionOpensAndIsFlagged(t *testing.T) {
	for _, c := range []struct {
		old, new string
		step     int
		want     string
	}{
		{`"Less than that"`, `" "`, 0, "Choice 2 has no text."},
		{`"Less than that"`, `"Halves it, or better"`, 0, "Choices 1 and 2 read the same."},
		{`"fast.time_to_accept_s > slow.time_to_accept_s / 2"`, `"1 < 2"`, 1, "choices 1 and 2."},
	} {
		l, err := Parse([]byte(strings.Replace(example(t), c.old, c.new, 1)))
		if err != nil {
			t.Fatal(err)
		}
		facts := l.Facts([]*result.Result{{Recoveries: make([]result.Recovery, 2)}})
		if flaws := l.Flaws(c.step, facts); len(flaws) != 1 || !strings.HasSuffix(flaws[0], c.want) || l.Flaws(1-c.step, facts) != nil {
			t.Errorf("with %s: %q", c.new, flaws)
		}
	}
}

func TestAStepWithNoSlideLendsItASentence(t *testing.T) {
	text := []string{"Set `a. b` in the [WAL]. Then wait.", "Now crash. What happens?"}
	for want, step := range map[string]Step{
		"Set a. b in the WAL.":     {Text: text},
		"Now crash. What happens?": {Text: text, Choices: make([]Choice, 2)},
		"Its own.":                 {Text: text, Slide: "Its own."},
		"":                         {},
	} {
		if got := plain(new(Lesson).Slide(step, nil)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
