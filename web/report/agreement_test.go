package report_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
)

// routes are each a lane's changes.
var routes = []string{
	"via=restart", "detect_s=0.3", "via=failover", "via=failover detect_s=0.2 standby.latency_ms=40", "via=failover standby.mib_per_s=0.05", "via=failover standby.cut_at_s=0.05",
	"via=failover standby.sync=on standby.latency_ms=2", "via=failover standby.query_s=0.2 max_standby_streaming_delay=50ms", "via=catch-up", "via=catch-up standby.mib_per_s=5",
	"via=restore archive.fetch_ms=20", "via=restore detect_s=0.1 archive.last_segment=lost archive.mib_per_s=20", "via=restore target.transaction=100",
}

// randomScenario is small and quick. Its lanes are labelled L0, L1 and so on, so that sentences can be read back.
func randomScenario(t *testing.T, random *rand.Rand, withRoutes bool) scenario.Scenario {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	strategies := []string{"stock", "stock"}
	for range random.IntN(3) {
		strategies = append(strategies, oneOf(strategy.Names()...))
	}
	changes := []string{
		"shrink=1", "workload.scale=0.1", "host.files=0", "wal_segment_size=1MB", "min_wal_size=2MB", "max_wal_size=4MB", "shared_buffers=2MB",
		"crash.cache=cold", "resume.for_s=0.2", "seed=" + strconv.Itoa(random.IntN(1000)),
		oneOf("crash.after_transactions=300", "crash.after_transactions=600"), oneOf("workload.rate=0", "workload.rate=400", "workload.rate=400", "workload.rate=9000"),
	}
	for i := range strategies {
		lane := fmt.Sprintf("lanes[%d].", i)
		changes = append(changes, fmt.Sprintf("%slabel=L%d", lane, i))
		if withRoutes {
			for change := range strings.FieldsSeq(oneOf(routes...)) {
				changes = append(changes, lane+change)
			}
		} else if i > 0 {
			changes = append(changes, lane+oneOf("fsync=on", "fsync=on", "recovery_prefetch=off", "shared_buffers=256kB", "disk.profile=nvme", "disk.iops=6000", "wal_compression=lz4", "full_page_writes=off"))
		}
	}
	s, err := scenario.Scenario{Version: scenario.Version}.WithStrategies(strategies...).SetAll(changes)
	if err != nil {
		t.Fatal(err)
	}
	if random.IntN(3) == 0 {
		s.Crash.Again = []scenario.Recrash{{AfterS: 0.05 + random.Float64()}}
	}
	return s
}

// screen is a story beside its table, as a reader has them.
type screen struct {
	report.Table
	text  string
	lanes []result.Recovery
}

func (s screen) cell(row, lane string) report.Cell {
	at := slices.IndexFunc(s.Rows, func(r report.Row) bool { return r.Name == row })
	if at < 0 {
		return report.Cell{}
	}
	return s.Rows[at].Cells[slices.Index(s.Columns, lane)]
}

func (s screen) lane(name string) *result.Recovery { return &s.lanes[slices.Index(s.Columns, name)] }

func (s screen) down(lane string) float64 {
	seconds, _ := strconv.ParseFloat(s.cell("Downtime", lane).Exact, 64)
	return seconds
}

// agrees holds words such as "2 times sooner" to the downtimes of two lanes.
func (s screen) agrees(words, a, b string) bool {
	figure, kind, _ := strings.Cut(words, " ")
	said, _ := strconv.ParseFloat(strings.NewReplacer("%", "", ",", "", ">", "").Replace(figure), 64)
	ratio, differs := s.down(a)/s.down(b), s.cell("Downtime", a).Text != s.cell("Downtime", b).Text
	switch strings.TrimSuffix(kind, " than") {
	case "times sooner":
		return differs && math.Abs(said*ratio-1) < 0.06
	case "times the downtime of":
		return differs && math.Abs(said/ratio-1) < 0.06
	case "less downtime":
		return differs && math.Abs(said-100*(1-ratio)) <= 1
	case "more downtime":
		return differs && math.Abs(said-100*(ratio-1)) <= 1
	}
	return words == "level with" && math.Abs(ratio-1) < 0.11
}

// claims are the kinds of sentence that quote or compare figures. In a pattern, L is a lane and N is a figure.
var claims = map[string]func(s screen, m []string) bool{
	`L accepts connections after N`: func(s screen, m []string) bool {
		return s.cell("Downtime", m[1]).Text == m[2] && s.cell("Accepts connections", m[1]).Text == m[2]
	},
	`L (?:needs|is down for) N`: func(s screen, m []string) bool { return s.cell("Downtime", m[1]).Text == m[2] },
	`^L [^:]*?\. L .*?The winner (?:is back|has) ([^.]*\.?\d*(?: times sooner|% less downtime))`: func(s screen, m []string) bool { return s.agrees(m[3], m[1], m[2]) },
	`^L [^:]*: (.*) the best stock lane, and (.*?) L\..*The best stock lane is L, at N`: func(s screen, m []string) bool {
		patch, baseline, best := m[1], m[4], m[5]
		if s.lane(patch).Via != s.lane(best).Via || s.lane(patch).Via != s.lane(baseline).Via {
			return false
		}
		for i, lane := range s.Columns {
			rival := s.lanes[i].Via == s.lane(best).Via && s.cell("Origin", lane) == s.cell("Origin", best) && s.lanes[i].DiskFigures == s.lanes[0].DiskFigures
			if rival && s.down(lane) < s.down(best) {
				return false
			}
		}
		return s.agrees(m[2], patch, best) && s.agrees(m[3], patch, baseline) && s.cell("Downtime", best).Text == m[6] &&
			s.cell("Origin", best).Text == string(strategy.Released) && s.cell("Origin", patch).Text != string(strategy.Released) && s.down(best) < s.down(baseline)
	},
	`^A tie: (.*?) (?:accept connections after|are down for) about`: func(s screen, m []string) bool {
		names := regexp.MustCompile(`L\d`).FindAllString(m[1], -1)
		return !slices.ContainsFunc(names, func(lane string) bool { return !s.agrees("level with", lane, names[0]) })
	},
	// A catch-up has no downtime in the table, so the first two claims also keep it from being called a way back.
	`L (?:accepts connections after|needs|is down for) N(?: in all)?(?: with N commits? lost)?`: func(s screen, m []string) bool {
		return cmp.Or(m[3], "0") == cmp.Or(s.cell("Commits lost", m[1]).Text, "0")
	},
	`[Aa] tie: (.*?) (?:accept connections after|are down for) about`: func(s screen, m []string) bool {
		return !slices.ContainsFunc(regexp.MustCompile(`(L\d)(?: \(([\d,]+) commits? lost)?`).FindAllStringSubmatch(m[1], -1), func(named []string) bool {
			return report.IsCatchUp(s.lane(named[1])) || cmp.Or(named[2], "0") != cmp.Or(s.cell("Commits lost", named[1]).Text, "0")
		})
	},
	`L (?:loses|each lose) N acknowledged commits?, from the last N`: func(s screen, m []string) bool {
		return s.cell("Commits lost", m[1]).Text == m[2] && s.cell("Lost: the last", m[1]).Text == m[3]
	},
	`L (?:loses|each lose) is from the last N`: func(s screen, m []string) bool { return s.cell("Lost: the last", m[1]).Text == m[2] },
	`Among the (\w+)s: L`:                      func(s screen, m []string) bool { return s.lane(m[2]).Via == m[1] },
	`L catches up on N of WAL in N`: func(s screen, m []string) bool {
		return s.cell("WAL replayed", m[1]).Text == m[2] && s.cell("Caught up", m[1]).Text == m[3]
	},
	`L takes N`: func(s screen, m []string) bool { return s.cell("Caught up", m[1]).Text == m[2] },
	`L: The standby keeps up with N of WAL a second\. [^L]* up to N a second`: func(s screen, m []string) bool {
		standby := s.lane(m[1]).Standby
		return s.cell("Standby keeps up", m[1]).Text == "yes" && s.cell("Standby: most WAL/s", m[1]).Text == m[3] && standby.MostWALBytesPerS >= standby.WALBytesPerS
	},
	`L: The standby falls behind: [^:]* It ends N and N behind`: func(s screen, m []string) bool {
		standby := s.lane(m[1]).Standby
		return s.cell("Standby keeps up", m[1]).Text == "no" && s.cell("Lag: time", m[1]).Text == m[3] && standby.MostWALBytesPerS < standby.WALBytesPerS &&
			report.Bytes(standby.NotReceivedBytes+standby.NotReplayedBytes) == m[2]
	},
	`The primary of L makes each commit wait`: func(s screen, m []string) bool { return s.lane(m[1]).Standby.Sync != "off" },
	`^L .*On another disk, L`: func(s screen, m []string) bool {
		return s.down(m[2]) < s.down(m[1])/1.03 && s.cell("Downtime", m[2]).Text != s.cell("Downtime", m[1]).Text
	},
	`miss N transactions? under L, and N under L`: func(s screen, m []string) bool {
		return s.cell("Transactions missed", m[2]).Text == m[1] && s.cell("Transactions missed", m[4]).Text == m[3]
	},
	`under L, and N under L\. Their longest wait is N, against N`: func(s screen, m []string) bool {
		return s.cell("After: max latency", m[1]).Text == m[4] && s.cell("After: max latency", m[3]).Text == m[5]
	},
	`L has a history of its own\. It replays N of WAL, where L replays N`: func(s screen, m []string) bool {
		return s.cell("Own history", m[1]).Text != "" && s.cell("WAL replayed", m[1]).Text == m[2] && s.cell("WAL replayed", m[3]).Text == m[4]
	},
	`L has a history of its own\. It replays N of WAL, where L replays N\. Every day it [^L]*logs N of WAL a second \(against N\)`: func(s screen, m []string) bool {
		return s.cell("Before: WAL/s", m[1]).Text == m[5] && s.cell("Before: WAL/s", m[3]).Text == m[6]
	},
	`the server(?: of L)?[^:.]* could not sustain the load: it committed N of`: func(s screen, m []string) bool {
		lane := s.Columns[max(0, slices.Index(s.Columns, m[1]))]
		return s.cell("Before: commits/s", lane).Text == m[2] && strings.Contains(s.cell("Before: fell behind", lane).Text, "load")
	},
}

func TestNoSentenceContradictsAFigure(t *testing.T) {
	patterns, met := map[string]*regexp.Regexp{}, map[string]int{}
	for claim := range claims {
		expanded := regexp.MustCompile(`\bN\b`).ReplaceAllLiteralString(claim, `([\d,]*\d(?:\.\d+)?(?: (?:ms|s|min|h|bytes|kB|MB|GB)\b)?)`)
		patterns[claim] = regexp.MustCompile(regexp.MustCompile(`(^|[^^\w]|^\^)L\b`).ReplaceAllString(expanded, `$1(L\d)`))
	}
	check := func(seed uint64, lanes []result.Recovery) {
		story := report.Tell(lanes)
		s := screen{report.Figures(lanes), story.Headline + " " + story.Detail() + " " + strings.Join(report.Standbys(lanes), " "), lanes}
		for claim, holds := range claims {
			for _, match := range patterns[claim].FindAllStringSubmatch(s.text, -1) {
				met[claim]++
				if !holds(s, match) {
					t.Fatalf("seed %d: %q is false, in\n%s\n%s", seed, match[0], s.text, s.Text(report.Provenance{}))
				}
			}
		}
	}
	for seed := range uint64(44) {
		random := rand.New(rand.NewPCG(seed, 1))
		outcome, err := run.Run(t.Context(), randomScenario(t, random, seed >= 24), run.Options{})
		if err != nil {
			t.Fatal(err)
		}
		check(seed, outcome.Recoveries)
		// Real runs seldom fall near a tie or a rounding, so their times are also moved about.
		for range 40 {
			around, spread := math.Pow(10, 5*random.Float64()-2), math.Pow(10, 3*random.Float64()-2)
			for i := range outcome.Recoveries {
				lane := &outcome.Recoveries[i]
				stretch := around * (1 + spread*random.Float64()) / lane.DowntimeS
				lane.DowntimeS, lane.TimeToAcceptS, lane.FullyRecoveredS = stretch*lane.DowntimeS, stretch*lane.TimeToAcceptS, stretch*lane.FullyRecoveredS
				lane.StartedS *= stretch
				lane.Resumed.LatencyMs.Max = math.Pow(10, 4*random.Float64())
			}
			check(seed, outcome.Recoveries)
		}
	}
	for claim := range claims {
		if met[claim] == 0 {
			t.Errorf("no story said %s", claim)
		}
	}
}
