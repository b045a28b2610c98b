// Package plan finds the cheapest disk and settings that sustain a load, and are
// back within an objective after a crash at the worst moment.
//
// Downtime follows the WAL to replay, so max_wal_size buys it down on any disk,
// until checkpoints no longer keep up. The search therefore halves a ladder of
// disks, and fits max_wal_size on each rung that it tries. Those runs are small.
// The choice is then confirmed by larger runs with other seeds, and the slowest
// of them is the figure.
package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"walsim/internal/usertext"
	"walsim/sim/operator/advice"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/price"
	"walsim/sim/operator/question"
	"walsim/sim/operator/trial"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Version is the format of Plan.
const Version = 1

// Plan is the answer to an objective. Seconds run from the server's start to accepting connections.
type Plan struct {
	Version       int     `json:"version"`
	ObjectiveS    float64 `json:"objective_s"`
	WALRate       float64 `json:"wal_rate"`
	DatabaseBytes int64   `json:"database_bytes"`
	// Assumed lists which of those two, and of the memory that sizes shared_buffers, were neither given nor in the log.
	Assumed []question.Name `json:"assumed,omitempty"`
	// UnplannedDisk is the kind of disk that the user gave, if it is not among those that are searched.
	UnplannedDisk string     `json:"unplanned_disk,omitempty"`
	Supervisor    string     `json:"supervisor,omitempty"`
	Prices        price.List `json:"prices"`

	// Best is nil if nothing meets the objective. Closest is then the quickest that sustains the load, if any does.
	Best    *Option `json:"best"`
	Closest *Option `json:"closest,omitempty"`
	// Curve has other disks with the same settings, the cheapest first.
	Curve    []Option  `json:"curve"`
	Failover *Failover `json:"failover,omitempty"`
	Restore  *Restore  `json:"restore,omitempty"`
	// TimeoutS is how long a supervisor should wait.
	TimeoutS float64      `json:"timeout_s,omitempty"`
	Notes    []paste.Note `json:"notes"`
	Caveats  []string     `json:"caveats,omitempty"`
}

// Chosen is Best, or else Closest.
func (p *Plan) Chosen() *Option { return cmp.Or(p.Best, p.Closest) }

// Option is a disk and settings, and how they fared.
type Option struct {
	Disk        scenario.Disk `json:"disk"`
	VolumeBytes int64         `json:"volume_bytes"`
	MonthlyUSD  float64       `json:"monthly_usd"`
	// KeepsUp says that the clients and the checkpoints kept to their schedules, with a tenth of the load to spare.
	KeepsUp bool    `json:"keeps_up"`
	WorstS  float64 `json:"worst_s"`
	// Settings are those to put in postgresql.conf.
	Settings scenario.Settings `json:"settings,omitempty"`
	// Everyday is normal running, which is measured over one checkpoint cycle.
	Everyday result.Everyday `json:"everyday,omitzero"`
	// Scenario crashes it at its worst moment. The options of a curve have none.
	Scenario *scenario.Scenario `json:"scenario,omitempty"`

	setup   trial.Setup
	caveats []string
}

// usualRuns only paces the progress bar.
const usualRuns = 32

// Find makes the runs. progress may be nil. Its error is bad input or a cancelled context.
func Find(ctx context.Context, facts *paste.Facts, answers question.Answers, prices price.List, progress func(result.Progress)) (*Plan, error) {
	known, err := answers.Check()
	if err != nil {
		return nil, err
	}
	if !known.Has(question.Objective) {
		return nil, &scenario.FieldError{Field: string(question.Objective), Message: "say how soon the server must be back, such as 60s"}
	}
	p := &planner{Runner: trial.NewRunner(ctx, progress, usualRuns)}
	p.Plan = Plan{Version: Version, ObjectiveS: known[question.Objective].Number, Supervisor: known[question.Supervisor].Text, Prices: prices}
	if err := p.describe(facts, answers, known); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.measureLoad, p.choose, p.trace, p.compareRoutes} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if chosen := p.Chosen(); chosen != nil {
		p.TimeoutS, p.Caveats = advice.TimeoutFor(chosen.WorstS), chosen.caveats
	}
	plan := p.Plan // a copy, so that the last crash's memory can go
	return &plan, nil
}

// planner is a plan in the making.
type planner struct {
	Plan
	*trial.Runner
	// system is the user's, with the settings under which WALRate was written.
	system trial.Setup
	advice *advice.Answer
	// knowsPool says that shared_buffers is the user's, or follows from their memory. Only then is it a line to paste.
	knowsPool bool
	// commitsPerS write WALRate there, with cycleBytes between two checkpoints.
	commitsPerS float64
	cycleBytes  float64
	// tried has every option so far, so that none runs twice.
	tried map[attempt]Option
	// targetS is the objective, or what comes closest to it.
	targetS float64
	// rejected passed a small run and failed the larger ones.
	rejected []Option
}

func (p *planner) note(format string, args ...any) {
	p.Notes = append(p.Notes, paste.Note{Kind: paste.Assumed, Text: fmt.Sprintf(format, args...)})
}

const assumedDatabase = "100GB"

// describe takes the user's system from the adviser, fitted to the log if there is one.
func (p *planner) describe(facts *paste.Facts, answers question.Answers, known question.Known) (err error) {
	if !known.Has(question.DatabaseSize) {
		answers = maps.Clone(answers)
		answers[question.DatabaseSize] = assumedDatabase
		p.Assumed = append(p.Assumed, question.DatabaseSize)
	}
	p.system, p.advice, err = advice.Describe(p.Runner, facts, answers)
	if err != nil {
		return err
	}
	p.Notes = slices.DeleteFunc(p.advice.Notes, func(n paste.Note) bool { return n.Kind == paste.Missing })
	known, _ = answers.Check() // Describe has checked them
	p.DatabaseBytes, p.WALRate = int64(known[question.DatabaseSize].Number), p.advice.WALRate
	plan, err := p.system.Resolve()
	if err != nil {
		return err
	}
	p.cycleBytes = float64(plan.Settings.MaxWALSize) / (1 + plan.Settings.CheckpointCompletionTarget)
	if p.WALRate == 0 {
		p.WALRate = p.cycleBytes / plan.Settings.CheckpointTimeout.Seconds()
		p.Assumed = append(p.Assumed, question.WALRate)
	}
	p.cycleBytes = min(p.cycleBytes, p.WALRate*plan.Settings.CheckpointTimeout.Seconds())
	p.sizePool(facts, known, plan.Host.Memory)
	p.noteUnused(known)
	if p.system.Host.CPUQuota > 0 && !known.Has(question.CPULimit) {
		p.system = p.system.With("host.cpu_quota", "")
	}
	p.note("the instance can drive any disk, and has the cores for the load")
	return nil
}

func (p *planner) sizePool(facts *paste.Facts, known question.Known, memory int64) {
	p.knowsPool = facts.Settings["shared_buffers"] != ""
	if p.system.IsSet("shared_buffers") {
		return
	}
	const step = 128 * mib
	pool := scenario.Size(max(step, min(memory/4, p.DatabaseBytes)/step*step))
	p.system, p.knowsPool = p.system.With("shared_buffers", pool.String()), known.Has(question.Memory)
	p.note("shared_buffers is %s, with %s of memory", pool, scenario.Size(memory))
	if !p.knowsPool {
		p.Assumed = append(p.Assumed, question.Memory)
	}
}

// noteUnused accounts for the answers that are not carried into a plan.
func (p *planner) noteUnused(known question.Known) {
	if disk := known[question.Disk].Text; disk != "" && !price.Covers(disk) {
		p.UnplannedDisk = disk
	}
	ignore := func(why string, names ...question.Name) {
		var given []string
		for _, name := range names {
			if known.Has(name) {
				given = append(given, string(name))
			}
		}
		if len(given) > 0 {
			p.Notes = append(p.Notes, paste.Note{Kind: paste.Ignored, Text: fmt.Sprintf("what you gave for %s, %s", usertext.And(given), why)})
		}
	}
	ignore("except to fit a log: a plan chooses its own disk", question.Disk, question.IOPS, question.MiBPerS)
	ignore("except to fit a log: a plan crashes at the worst moment of normal running", question.WAL, question.Cache, question.OldSegments, question.Drops)
	if !known.Has(question.Supervisor) {
		ignore("since a plan goes by its objective", question.Deadline)
	}
}
