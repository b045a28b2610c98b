package report

import (
	"slices"
	"strconv"
	"strings"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func wordCell(text string) Cell { return Cell{text, text} }

// CountCell is a whole number.
func CountCell(n int64) Cell { return Cell{Count(n), strconv.FormatInt(n, 10)} }

// BytesCell is a size.
func BytesCell(n int64) Cell { return Cell{Bytes(n), strconv.FormatInt(n, 10)} }

// ifAny leaves out a figure that is 0.
func ifAny(cell func(int64) Cell, n int64) Cell {
	if n == 0 {
		return Cell{}
	}
	return cell(n)
}

// secondsCell takes 0 as a moment that never came.
func secondsCell(s float64) Cell {
	if s == 0 {
		return Cell{}
	}
	return exactCell(Seconds, s)
}

func exactCell(write func(float64) string, n float64) Cell { return Cell{write(n), unrounded(n)} }

func unrounded(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// shareCell leaves out a share of 0.
func shareCell(share float64) Cell {
	if share == 0 {
		return Cell{}
	}
	return exactCell(Percent, share)
}

func byteRateCell(bytes float64) Cell { return BytesCell(int64(bytes)) }

// The next functions wrap a row's cell, and leave it empty for a lane that lacks what they are named for.

func opened(seconds func(lane) float64) func(lane) Cell {
	return func(r lane) Cell {
		if !r.Opened {
			return Cell{}
		}
		return secondsCell(seconds(r))
	}
}

func deferred(cell func(*result.Deferred) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Deferred != nil }, func(r lane) Cell { return cell(r.Deferred) })
}

func resumed(cell func(*result.Resumed) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Resumed != nil }, func(r lane) Cell { return cell(r.Resumed) })
}

func everyday(cell func(*result.Everyday) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Everyday != nil }, func(r lane) Cell { return cell(r.Everyday) })
}

func standby(cell func(*result.Standby) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Standby != nil }, func(r lane) Cell { return cell(r.Standby) })
}

func longQueries(cell func(*result.Queries) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Queries != nil }, func(r lane) Cell { return cell(r.Queries) })
}

func timed(time func(lane) timing) func(lane) Cell {
	return onlyIf(func(r lane) bool { return r.Opened }, func(r lane) Cell { return time(r).cell() })
}

func ofWayBack(cell func(lane) Cell) func(lane) Cell { return onlyIf(isWayBack, cell) }

func ofCatchUp(cell func(lane) Cell) func(lane) Cell { return onlyIf(IsCatchUp, cell) }

func ofSecondServer(cell func(lane) Cell) func(lane) Cell {
	return onlyIf(func(r lane) bool { return via(r) != scenario.ViaRestart }, cell)
}

func onlyIf(has func(lane) bool, cell func(lane) Cell) func(lane) Cell {
	return func(r lane) Cell {
		if !has(r) {
			return Cell{}
		}
		return cell(r)
	}
}

func yesOrNo(yes bool) Cell {
	if yes {
		return wordCell("yes")
	}
	return wordCell("no")
}

// lostCell is empty for a lane that never opened, since what it holds is not known.
func lostCell(r lane) Cell {
	if !r.Opened {
		return Cell{}
	}
	cell := CountCell(r.LostCommits)
	if r.LostCommitsHigh > 0 {
		cell.Text = "0 to " + Count(r.LostCommitsHigh)
	}
	return cell
}

// phaseCell is the length of a lane's last phase of that name.
func phaseCell(name result.PhaseName) func(lane) Cell {
	return func(r lane) Cell {
		for _, phase := range slices.Backward(r.Phases) {
			if phase.Name == name {
				return secondsCell(phase.EndS - phase.StartS)
			}
		}
		return Cell{}
	}
}

func limitCell(r lane) Cell {
	phase := bottleneck(r)
	switch {
	case phase == nil:
		return Cell{}
	case phase.Name == result.PhaseDetect:
		return wordCell("detection")
	}
	return wordCell(limitWords[phase.Limit])
}

func missedCell(r lane) Cell {
	if Missed(r) == "" {
		return Cell{}
	}
	return Cell{Missed(r), strconv.FormatInt(r.Resumed.Missed, 10)}
}

func historyCell(r lane) Cell {
	switch {
	case r.OwnHistory == nil:
		return Cell{}
	case r.OwnHistory.Shrink == 1:
		return wordCell("at full size")
	}
	return wordCell("at 1/" + strconv.Itoa(r.OwnHistory.Shrink) + " size")
}

func backgroundCheckpointCell(r lane) Cell {
	late := r.BackgroundCheckpoint
	switch {
	case late == nil:
		return Cell{}
	case late.EndS > 0:
		return secondsCell(late.EndS)
	}
	return Cell{Text: "after " + Seconds(late.WatchedToS)}
}

func behindCell(day *result.Everyday) Cell {
	var behind []string
	if day.OverloadedBy != "" {
		behind = append(behind, "load")
	}
	if day.CheckpointsBehind {
		behind = append(behind, "checkpoints")
	}
	return wordCell(strings.Join(behind, ", "))
}

// afterDelay is the time to accept of a server that did not start at the crash, or else 0.
func afterDelay(r lane) timing {
	if r.StartedS == 0 {
		return timing{}
	}
	return accepting(r).as(r.TimeToAcceptS)
}

func drainCell(r lane) Cell {
	if r.Deferred == nil {
		return Cell{}
	}
	return recovering(r).as(r.Deferred.DrainS).cell()
}
