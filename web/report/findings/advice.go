// Package findings puts advice, a plan, and what was found in a user's WAL, into words.
// It computes no result of its own.
package findings

import (
	"fmt"
	"slices"
	"strings"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/question"
	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/sheet"
)

var seconds, dollars = report.Seconds, report.Dollars

// Advice puts an answer into words: what was measured first, then what was simulated.
func Advice(a *advice.Answer) sheet.Sheet {
	ending, tone := verdict(a)
	told := sheet.Sheet{Headline: happening(a) + ending, Lead: howLong(a) + " " + whatToDo(a), Tone: tone}
	told.Sections = slices.Concat(logged(a), replayed(a), running(a), deadline(a))
	var caveats []string
	if a.Modelled() {
		told.Sections = slices.Concat(told.Sections, changes(a), []sheet.Section{worst(a), model(a)}, unknowns(a))
		caveats = miniature(a.Scenario.Shrink, a.Caveats)
	}
	told.Sections = append(told.Sections, inputNotes(a.Notes, caveats)...)
	return told
}

// Diagnosis is what to show while the rest of an answer is being simulated.
func Diagnosis(a *advice.Answer) sheet.Sheet {
	if a.State == diagnosis.NoCrash {
		return sheet.Sheet{Headline: "No crash is shown.", Lead: "Working out what one would cost…"}
	}
	_, tone := verdict(a)
	return sheet.Sheet{Headline: happening(a) + ".", Lead: "Fitting the model to the log…", Tone: tone, Sections: append(logged(a), replayed(a)...)}
}

// model describes the run that stands for the user's system, and how near it comes to the log.
func model(a *advice.Answer) sheet.Section {
	e, amount := &a.Expected, report.Bytes(a.WALBytes)
	s := sheet.Section{ID: "expected", Title: "The model of your system", Lanes: []result.Recovery{*e}}
	s.Lanes[0].Label = "Your database"
	amount = map[advice.Basis]string{
		advice.Exact: amount + " of WAL", advice.AtLeast: "the " + amount + " of WAL seen so far",
		advice.Estimated: "an estimated " + amount + " of WAL", advice.AtWorst: "the worst moment's " + amount + " of WAL",
	}[a.Basis]
	s.Paragraphs = []string{fmt.Sprintf("Replaying %s, the simulated server accepts connections after %s. %s", amount, seconds(e.TimeToAcceptS), report.Wait(&s.Lanes[0]))}
	for _, inferred := range a.Inferred {
		s.Lines = append(s.Lines, "Inferred: "+strings.ToLower(inferred[:1])+inferred[1:]+".")
	}
	if a.Check == nil {
		return s
	}
	s.Title = "The model, fitted to your log"
	for _, phase := range a.Check.Phases {
		item := sheet.Item{Name: phaseNames[phase.Phase], Figure: seconds(phase.SimulatedS), Share: phase.SimulatedS / max(e.TimeToAcceptS, 0.001)}
		switch {
		case phase.Phase == diagnosis.Redo && a.Logged.RedoS == nil && !phase.AtLeast:
			item.Remark = "The log's pace gives " + seconds(phase.LoggedS)
		case phase.AtLeast:
			item.Remark = "The log has at least " + seconds(phase.LoggedS)
		default:
			item.Remark = "The log has " + seconds(phase.LoggedS)
		}
		if phase.Missed {
			item.Remark += ", which no machine tried reproduces"
		}
		item.Remark += "."
		s.Items = append(s.Items, item)
	}
	if a.Missed() {
		s.Tone = sheet.Caution
		s.Paragraphs = append(s.Paragraphs, "Time that the model cannot explain is carried over from the log into the other figures, and no change is credited with it. Real WAL is the better evidence.")
	}
	if reset, timed := a.Logged.Took(diagnosis.UnloggedReset); timed {
		s.Paragraphs = append(s.Paragraphs, fmt.Sprintf("This run has no unlogged relations. The log's %s for them is added to the other figures.", seconds(reset.Seconds)))
	}
	return s
}

var askedFor = map[question.Name]string{question.Disk: "the disk", question.DatabaseSize: "the database's size", question.CPULimit: "any CPU limit"}

// unknowns describes where the ranges come from.
func unknowns(a *advice.Answer) []sheet.Section {
	if len(a.Variations) == 0 {
		return nil
	}
	s := sheet.Section{ID: "range", Title: "How far off that may be"}
	switch {
	case a.Variations[0].Unknown == "":
		s.Paragraphs = []string{"Other machines reproduce the log too, and the ranges cover them. At the worst moment they take:"}
	case a.Basis == advice.AtWorst || a.Logged != nil:
		s.Paragraphs = []string{"The ranges have all that is unknown at its best and at its worst. With the worst moment's WAL, and one assumption changed at a time:"}
	default:
		s.Paragraphs = []string{"The ranges have all that is unknown at its best and at its worst. With one assumption changed at a time:"}
	}
	took := func(v advice.Variation) float64 {
		if v.Unknown == "" {
			return v.WorstS
		}
		return v.Seconds
	}
	longest := 0.001
	for _, v := range a.Variations {
		longest = max(longest, took(v))
	}
	for _, v := range a.Variations {
		s.Items = append(s.Items, sheet.Item{Name: capital(v.What), Figure: seconds(took(v)), Share: took(v) / longest})
	}
	var wanted []string
	for _, name := range a.Unanswered {
		wanted = append(wanted, askedFor[name])
	}
	if len(wanted) > 0 {
		s.Lines = []string{"To narrow them, give " + report.List(wanted) + "."}
	}
	return []sheet.Section{s}
}

func worst(a *advice.Answer) sheet.Section {
	w := a.Worst
	s := sheet.Section{ID: "worst", Title: "The worst moment to crash"}
	cause := fmt.Sprintf("The rate of WAL is unknown, so this takes just enough to reach max_wal_size. A quieter server has less to replay. "+
		"If clients write all that the simulated machine allows, the worst crash replays %s and takes %s.", report.Bytes(w.FullLoadWALBytes), seconds(w.FullLoadS))
	if w.WALRate > 0 {
		cause = fmt.Sprintf("At %s of WAL a second, it is %s that starts checkpoints.", report.Bytes(int64(w.WALRate)), w.Trigger)
	}
	s.Paragraphs = []string{
		fmt.Sprintf("A crash just before a checkpoint completes, with nothing in the page cache, replays about %s of WAL and is down for about %s (%s).",
			report.Bytes(w.WALBytes), seconds(w.Seconds), report.Span(w.LowS, w.HighS)),
		cause,
	}
	if w.HighWALBytes > w.WALBytes {
		s.Paragraphs = append(s.Paragraphs, fmt.Sprintf("Your max_wal_size is unknown, and the logged crash may have come early in a checkpoint cycle. So the range allows for up to %s of WAL.", report.Bytes(w.HighWALBytes)))
	}
	switch {
	case w.Overloaded:
		s.Tone, s.Paragraphs = sheet.Bad, append(s.Paragraphs, "The simulated disk cannot sustain that rate. Clients are slowed to what it allows, and the figures are for that.")
	case w.Behind:
		s.Tone, s.Paragraphs = sheet.Caution, append(s.Paragraphs, "Checkpoints fall behind, so more WAL piles up than max_wal_size, and lowering it would not help.")
	}
	return s
}

func miniature(shrink int, caveats []string) []string {
	if shrink <= 1 {
		return nil
	}
	return append([]string{fmt.Sprintf("a miniature at 1/%d size stands for the database.", shrink)}, caveats...)
}

// inputNotes lists what was read, assumed, ignored and missing in the user's input.
func inputNotes(notes []paste.Note, caveats []string) (sections []sheet.Section) {
	titles := map[paste.NoteKind]string{paste.WasRead: "What was read", paste.Assumed: "What was assumed", paste.Ignored: "What was ignored", paste.Missing: "What is missing"}
	for _, kind := range paste.NoteKinds {
		var lines []string
		for _, text := range paste.OfKind(notes, kind) {
			lines = append(lines, text+".")
		}
		if kind == paste.Assumed {
			lines = append(lines, caveats...)
		}
		if len(lines) > 0 {
			sections = append(sections, sheet.Section{ID: strings.ToLower(string(kind)), Title: titles[kind], Lines: lines, Folded: true})
		}
	}
	return sections
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
