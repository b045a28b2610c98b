package advice

import (
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/question"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Version is the format of Answer.
const Version = 1

// Answer is what is happening, how long it takes, and what would help. Seconds
// are those to accepting connections.
type Answer struct {
	Version int             `json:"version"`
	State   diagnosis.State `json:"state"`
	Cause   diagnosis.Cause `json:"cause"`
	// DowntimeS is the headline figure, between LowS and HighS. It covers all
	// attempts of an incident. With no crash it is the worst moment's.
	DowntimeS float64 `json:"downtime_s"`
	LowS      float64 `json:"low_s"`
	HighS     float64 `json:"high_s"`
	// OpenEnded says that the log ends before the server opens, so HighS is no promise.
	OpenEnded bool `json:"open_ended,omitempty"`
	// Left is how much longer it needs, left alone. In a loop it counts from a new start.
	Left *Left `json:"time_left,omitempty"`

	Log diagnosis.Diagnosis `json:"log"`
	// Logged is the attempt that the answer goes by, if there is one.
	Logged *diagnosis.Attempt `json:"logged,omitempty"`
	Notes  []paste.Note       `json:"notes"`

	// These repeat what was answered or read. Zero is unknown.
	Supervisor string  `json:"supervisor,omitempty"`
	CPULimit   float64 `json:"cpu_limit,omitempty"`
	WALRate    float64 `json:"wal_rate,omitempty"`

	WALBytes int64 `json:"wal_bytes"`
	Basis    Basis `json:"basis"`
	// Scenario is fitted to the log, and gives Expected.
	Scenario scenario.Scenario `json:"scenario"`
	Expected result.Recovery   `json:"expected"`
	Caveats  []string          `json:"caveats,omitempty"`
	// Check is nil if the log times no phase that the engine has.
	Check *Check `json:"check,omitempty"`
	// Fetching is set for a replay from an archive.
	Fetching *Fetching `json:"fetching,omitempty"`
	// Inferred says what the fit found, a line for each unknown.
	Inferred []string `json:"inferred,omitempty"`
	// Unanswered lists which of the disk, the database's size and the CPU limit were not given.
	Unanswered []question.Name `json:"unanswered,omitempty"`
	Variations []Variation     `json:"variations"`

	Worst    Worst     `json:"worst"`
	Deadline *Deadline `json:"deadline,omitempty"`
	// TimeoutS is how long a supervisor should wait, or 0 if there is no telling.
	TimeoutS float64 `json:"timeout_s,omitempty"`
	// StartS is one start that replays WALBytes: the log's phases, and the model's where the log has none.
	// Changes are measured against it, and have the quickest first.
	StartS float64 `json:"start_s"`
	// StartIsWorst says that StartS is the worst moment's instead, since that is what a deadline is held against.
	StartIsWorst bool `json:"start_is_worst,omitempty"`
	// CarriedS is the part of it that the model has no phase for.
	CarriedS float64  `json:"carried_s,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
}

// Modelled reports whether the answer has a worst moment and changes. A standby's, a restore's and a failure's do not.
func (a *Answer) Modelled() bool { return a.Log.Replay == nil && !a.Broken() }

// Broken reports whether the server cannot open until a fault is mended.
func (a *Answer) Broken() bool { return a.State == diagnosis.Failed || a.Log.FailsEachTime() }

// Basis says where the amount of WAL came from.
type Basis string

// The bases.
const (
	Exact     Basis = "exact"
	AtLeast   Basis = "at-least"  // it is as far as redo got
	Estimated Basis = "estimated" // from redo's time, since the log lacks its start
	AtWorst   Basis = "at-worst"  // it is unknown, and the worst moment stands in
)

// Left is a time that is still to come.
type Left struct {
	LowS    float64 `json:"low_s"`
	LikelyS float64 `json:"likely_s"`
	HighS   float64 `json:"high_s"`
	// WALBytes is the WAL in all that HighS allows for, and WALKnown says that it is more than a bound.
	WALBytes int64 `json:"wal_bytes"`
	WALKnown bool  `json:"wal_known"`
}

// Variation is another machine that the evidence allows.
type Variation struct {
	// Unknown is the question that would settle it. It is empty for a machine that was fitted to the log.
	Unknown question.Name `json:"unknown"`
	What    string        `json:"what"`
	Seconds float64       `json:"seconds"`
	// WorstS is a fitted machine's time at the worst moment.
	WorstS float64 `json:"worst_s,omitempty"`
}

// Check holds the fitted model against the log.
type Check struct {
	// LoggedS and PredictedS add up the phases. RedoOnly says that redo is the only one.
	RedoOnly   bool        `json:"redo_only,omitempty"`
	LoggedS    float64     `json:"logged_s"`
	PredictedS float64     `json:"predicted_s"`
	Phases     []fit.Check `json:"phases"`
	// Missed says that some phase is, whatever the sums.
	Missed bool `json:"missed"`
}

// Missed reports whether no machine reproduces the log.
func (a *Answer) Missed() bool { return a.Check != nil && a.Check.Missed }

// Worst is a crash just before a checkpoint completes, with an empty page cache.
type Worst struct {
	WALBytes int64 `json:"wal_bytes"`
	// Trigger is the setting that starts checkpoints at this rate of WAL.
	Trigger string  `json:"trigger"`
	WALRate float64 `json:"wal_rate,omitempty"` // 0 is unknown
	Seconds float64 `json:"seconds"`
	LowS    float64 `json:"low_s"`
	HighS   float64 `json:"high_s"`
	// SizeAssumed says that neither the settings nor a checkpoint gave max_wal_size.
	SizeAssumed bool `json:"max_wal_size_assumed,omitempty"`
	// Behind says that checkpoints do not keep up, so that more WAL piles up than the settings allow.
	Behind bool `json:"checkpoints_behind,omitempty"`
	// Overloaded says that the disk cannot sustain WALRate at all.
	Overloaded bool `json:"overloaded,omitempty"`

	// FullLoadS is the time if clients write all that the machine allows. It is set where the rate is unknown.
	FullLoadS        float64 `json:"full_load_s,omitempty"`
	FullLoadWALBytes int64   `json:"full_load_wal_bytes,omitempty"`
	// HighWALBytes is set if the range allows for more WAL, since the logged crash may have come early in its cycle.
	HighWALBytes int64 `json:"high_wal_bytes,omitempty"`

	checkpointS float64
}

// Verdict says whether recovery meets a deadline.
type Verdict string

// The verdicts.
const (
	Fits       Verdict = "fits"
	AtRisk     Verdict = "at-risk"
	DoesNotFit Verdict = "does-not-fit"
	CannotTell Verdict = "cannot-tell"
)

// Deadline is recovery under a supervisor.
type Deadline struct {
	Seconds float64 `json:"seconds"`
	Kills   bool    `json:"kills"`
	Verdict Verdict `json:"verdict"`
	// Attempts is how many starts were simulated, each killed at the deadline, and
	// OpensOn is the first of them that got through, or 0.
	Attempts int `json:"attempts,omitempty"`
	OpensOn  int `json:"opens_on,omitempty"`
}

// Change is one thing to do differently.
type Change struct {
	Title   string  `json:"title"`
	Patch   bool    `json:"needs_patch"`
	Seconds float64 `json:"seconds"`
	// Price is what it costs besides the figures below.
	Price string `json:"price"`
	// MonthlyUSD is what a disk costs beyond the one that it is measured against, which Replaces names.
	// If that one has no list price, it is the whole cost.
	MonthlyUSD float64  `json:"monthly_usd,omitempty"`
	Replaces   Replaced `json:"replaces,omitempty"`
	// SpaceLeftOut says that the cost is of IOPS and throughput alone, since the database's size is unknown.
	SpaceLeftOut bool `json:"space_left_out,omitempty"`
	// Since is the first version that has it, if the user's may be older.
	Since int `json:"since_version,omitempty"`
	// Normal is nil if the change does not touch normal running, or does not help.
	Normal *Normal `json:"normal_running,omitempty"`
	// FullyRecoveredS is set if the server opens before redo is done.
	FullyRecoveredS float64 `json:"fully_recovered_s,omitempty"`
}

// Replaced is the disk that another is measured against. It is empty for a change that is not a disk.
type Replaced string

// The disks that may be replaced.
const (
	BaselineGP3  Replaced = "baseline-gp3" // assumed, and the log agrees or does not tell
	GivenDisk    Replaced = "given"
	UnpricedDisk Replaced = "unpriced" // fitted to the log, or of a kind that has no list price
)

// Noise is the share by which two small runs differ for no reason.
const Noise = 0.05

// Gain is the share of a start that a change saves. It is 0 if that is within Noise.
func (a *Answer) Gain(change Change) float64 {
	if change.Seconds > (1-Noise)*a.StartS {
		return 0
	}
	return 1 - change.Seconds/a.StartS
}

// Recommended is the cheapest change to today's PostgreSQL that saves at least half
// as much as the best, or nil if none helps.
func (a *Answer) Recommended() (chosen *Change) {
	most := 0.0
	for at, change := range a.Changes {
		gain := a.Gain(change)
		if change.Patch || gain == 0 || gain < most/2 {
			continue
		}
		most = max(most, gain)
		if chosen == nil || change.MonthlyUSD < chosen.MonthlyUSD || change.MonthlyUSD == chosen.MonthlyUSD && !change.burdens() && chosen.burdens() {
			chosen = &a.Changes[at]
		}
	}
	return chosen
}

// burdens reports whether a change costs more than its dollars show: normal running pays for it, or the data has to move.
func (c *Change) burdens() bool { return c.Normal != nil || c.Replaces != "" }

// Normal is the workload after a change, as multiples of the workload before it.
type Normal struct {
	Throughput           float64 `json:"throughput,omitempty"` // 0 if it was not measured
	WALPerTransaction    float64 `json:"wal_per_transaction"`
	WritesPerTransaction float64 `json:"writes_per_transaction,omitempty"` // to the disk
}
