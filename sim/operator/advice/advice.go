// Package advice answers an operator: what is happening, how long will it take,
// and what would help?
//
// Evidence outranks the model. What the log shows is the answer for that crash
// (package diagnosis). The model is then fitted to the log (package fit), and is
// used only for what the log cannot show: the time left, the worst moment, and
// what a change would do.
package advice

import (
	"context"
	"fmt"

	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/question"
	"walsim/sim/operator/trial"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Options are the caller's side of Ask. Either may be nil.
type Options struct {
	Progress func(result.Progress)
	// Diagnosed gets the answer before any run, when it has only what the log shows.
	Diagnosed func(*Answer)
}

// usualRuns only paces the progress bar.
const usualRuns = 40

// Ask makes the runs. Its error is bad input or a cancelled context.
func Ask(ctx context.Context, facts *paste.Facts, answers question.Answers, options Options) (*Answer, error) {
	c, err := consult(trial.NewRunner(ctx, options.Progress, usualRuns), facts, answers)
	if err != nil {
		return nil, err
	}
	if options.Diagnosed != nil {
		options.Diagnosed(&c.Answer)
	}
	steps := []func() error{c.fitMachines, c.spanUnknowns, c.timeWorstMoment, c.timeDowntime, c.rankChanges, c.judgeDeadline}
	switch {
	case c.Log.Replay != nil:
		steps = []func() error{c.fitReplay, c.judgeDeadline}
	case c.Broken():
		steps = []func() error{c.fitMachines, c.judgeDeadline}
	}
	for _, step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := step(); err != nil {
			return nil, err
		}
	}
	answer := c.Answer // a copy, so that the last crash's memory can go
	return &answer, nil
}

// Describe gives the user's system as the evidence and the answers have it, and the account of that.
// It makes runs only if the log times a recovery or shows the WAL's shape.
func Describe(runner *trial.Runner, facts *paste.Facts, answers question.Answers) (trial.Setup, *Answer, error) {
	c, err := consult(runner, facts, answers)
	if err != nil {
		return trial.Setup{}, nil, err
	}
	if e := c.evidence(); len(e.Phases) > 0 || e.DirtyBuffers > 0 || e.Shape.Known() {
		err = c.fitMachines()
	}
	return c.running(), &c.Answer, err
}

// consultation is an answer in the making.
type consultation struct {
	Answer
	*trial.Runner
	facts *paste.Facts
	known question.Known

	// base is the best machine's, once there is one.
	base     trial.Setup
	machines []fit.Machine
	// givenDisk is the one that was given or is assumed.
	givenDisk scenario.Disk
	// cycleSetup is the one that was fitted, and shaped says that evidence chose its workload.
	cycleSetup trial.Setup
	shaped     bool
	// corners are the quickest and the slowest machine that the answers allow, where the log times none.
	corners []trial.Setup
	// worstRun is the run behind the worst moment's figure.
	worstRun yardstick
	// steady is the best machine in normal running, and everyday is what that costs.
	steady   trial.Setup
	everyday result.Everyday
}

func consult(runner *trial.Runner, facts *paste.Facts, answers question.Answers) (*consultation, error) {
	known, err := answers.Check()
	if err != nil {
		return nil, err
	}
	facts, err = facts.AsVersion(known[question.PostgreSQL].Text)
	if err != nil {
		return nil, &scenario.FieldError{Field: string(question.PostgreSQL), Message: err.Error()}
	}
	c := &consultation{Runner: runner, facts: facts, known: known}
	log := c.facts.Log
	c.Answer = Answer{
		Version: Version, State: log.State, Cause: log.CauseUnder(known[question.CPULimit].Number),
		Log: log, Logged: log.Furthest(),
		DowntimeS: log.OutageS, LowS: log.OutageS, HighS: log.OutageS,
		OpenEnded:  log.State != diagnosis.Opened && log.State != diagnosis.NoCrash,
		Supervisor: known[question.Supervisor].Text, CPULimit: known[question.CPULimit].Number,
	}
	c.Variations = []Variation{}
	if log.State == diagnosis.Recovering || log.Replay != nil {
		c.Logged = log.Last()
	}
	return c, c.assume()
}

func (c *consultation) note(kind paste.NoteKind, format string, args ...any) {
	c.Notes = append(c.Notes, paste.Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// crash is the attempt that got furthest, or nil unless the log is of a crash recovery.
func (c *consultation) crash() *diagnosis.Attempt {
	if c.Logged == nil || c.Logged.Route != diagnosis.Restart {
		return nil
	}
	return c.Log.Furthest()
}
