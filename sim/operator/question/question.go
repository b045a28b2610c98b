// Package question lists what advice needs to know that no log says. It pulls
// in no engine, so the page can import it.
package question

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/sim/scenario"
)

// Name identifies a question. It is also the command's flag.
type Name string

// The questions.
const (
	Disk         Name = "disk"
	DatabaseSize Name = "database-size"
	CPULimit     Name = "cpu-limit"
	Deadline     Name = "deadline"
	Supervisor   Name = "supervisor"
	WAL          Name = "wal"
	WALRate      Name = "wal-rate"
	IOPS         Name = "iops"
	MiBPerS      Name = "mib-per-s"
	Memory       Name = "memory"
	Cache        Name = "cache"
	Workload     Name = "workload"
	Files        Name = "files"
	OldSegments  Name = "old-segments"
	Drops        Name = "drops"
	Objective    Name = "objective"
	InitialDelay Name = "initial-delay"
	PostgreSQL   Name = "postgresql"
)

// The supervisors. pg_ctl stops waiting at its deadline, and the others kill the server.
const (
	Kubernetes = "kubernetes"
	Systemd    = "systemd"
	PgCtl      = "pg_ctl"
)

// Group says where a form asks a question.
type Group int

// The groups.
const (
	Further  Group = iota
	Main           // the few that are worth asking everyone
	Planning       // only the planner uses it
)

// Question is one thing to ask. Any may be left unanswered.
type Question struct {
	Name  Name
	Title string
	config.Domain
	// Field is the scenario's field that takes the answer as it is, if one does.
	Field string
	Help  string
	Group Group
}

func (q Question) read(answer string) (config.Value, error) {
	if field, ok := scenario.FindField(q.Field); ok {
		return field.Parse(answer)
	}
	return q.Parse(answer)
}

func forField(name Name, title, field string, group Group, help string) Question {
	found, _ := scenario.FindField(field)
	return Question{name, title, found.Domain, field, help, group}
}

func sizes(low, high float64) config.Domain {
	return config.Domain{Type: config.Integer, Unit: "B", Min: low, Max: high}
}

// All lists the questions, the main ones first.
var All = []Question{
	forField(Disk, "Disk", "disk.profile", Main, "The kind of disk under the data directory."),
	{DatabaseSize, "Database size", sizes(1<<20, 1<<50), "", "The part that is written to, such as 200GB.", Main},
	forField(CPULimit, "CPU limit", "host.cpu_quota", Main, "A container's limit in cores, such as 0.5; 0 if there is none."),
	{Deadline, "Deadline", config.Domain{Type: config.Integer, Unit: "s", Min: 1, Max: 86400}, "", "How long a start may take, such as 90s. For a probe, initialDelaySeconds plus failureThreshold times periodSeconds.", Main},
	{Supervisor, "Supervisor", config.Domain{Type: config.Enum, Choices: []string{Kubernetes, Systemd, PgCtl}}, "", "What gives up on a slow start. With no deadline given, its default is used: 30s for kubernetes, none for systemd and 60s for pg_ctl.", Main},
	forField(WAL, "WAL to replay", "crash.after_wal_bytes", Main, "Such as 2GB, if the log does not tell."),
	{WALRate, "WAL a second", config.Domain{Type: config.Integer, Unit: "B", PerSecond: true, Min: 1, Max: 1 << 40}, "", "At a busy time, such as 5MB.", Further},
	forField(IOPS, "IOPS", "disk.iops", Further, "If not the disk's usual figure."),
	forField(MiBPerS, "MiB a second", "disk.mib_per_s", Further, "If not the disk's usual figure."),
	forField(Memory, "Memory", "host.memory", Further, "What the page cache may use, such as 8GB."),
	forField(Cache, "Page cache", "crash.cache", Further, "cold after a reboot or a move to another node, and kept if only the server died."),
	forField(Workload, "Workload", "workload.kind", Further, "The one nearest to yours."),
	forField(Files, "Files", "host.files", Further, "Files in the data directory."),
	forField(OldSegments, "Old WAL files", "crash.old_segments", Further, "Files in pg_wal that are older than the redo point."),
	forField(Drops, "Dropped tables", "workload.drops", Further, "Tables dropped since the last checkpoint."),
	{Objective, "Objective", config.Domain{Type: config.Integer, Unit: "s", Min: 1, Max: 86400}, "", "How soon a restart must accept connections, such as 60s.", Planning},
	{InitialDelay, "Probe's initial delay", config.Domain{Type: config.Integer, Unit: "s", Max: 86400}, "", "Its initialDelaySeconds, which Kubernetes adds to its default deadline.", Further},
	{PostgreSQL, "PostgreSQL version", config.Domain{Type: config.Enum, Choices: []string{"13", "14", "15", "16", "17", "18"}}, "", "If the log does not tell.", Further},
}

// Answers are as they were typed.
type Answers map[Name]string

// Known are the answers that were given, checked.
type Known map[Name]config.Value

// Has reports whether a question was answered.
func (k Known) Has(name Name) bool { return k[name].Text != "" }

// Check reads the answers. Its error is a *scenario.FieldError that names the question.
func (a Answers) Check() (Known, error) {
	known := Known{}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		at := slices.IndexFunc(All, func(q Question) bool { return q.Name == name })
		if at < 0 {
			return nil, &scenario.FieldError{Field: string(name), Message: "is not a question"}
		}
		if strings.TrimSpace(a[name]) == "" {
			continue
		}
		value, err := All[at].read(a[name])
		if err != nil {
			return nil, &scenario.FieldError{Field: string(name), Message: err.Error()}
		}
		known[name] = value
	}
	if usual := known.usualDeadline(); usual > 0 && !known.Has(Deadline) {
		known[Deadline] = config.Value{Number: usual, Text: fmt.Sprint(usual, "s")}
	}
	return known, nil
}

// usualDeadline is the supervisor's default in seconds, or 0 if it has none.
// PostgreSQL's documented systemd unit and Debian's both switch the timeout off.
func (k Known) usualDeadline() float64 {
	const failureThreshold, periodSeconds, pgCtlTimeout = 3, 10, 60
	switch k[Supervisor].Text {
	case Kubernetes:
		return k[InitialDelay].Number + failureThreshold*periodSeconds
	case PgCtl:
		return pgCtlTimeout
	}
	return 0
}
