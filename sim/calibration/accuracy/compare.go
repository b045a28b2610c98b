package accuracy

import (
	"math"
	"slices"

	"walsim/sim/scenario"
)

// The bounds that predictions are held to, as shares of what was measured.
const (
	MedianError = 0.10
	WorstError  = 0.25

	walError        = 0.05
	servingWALError = 0.15
	readError       = 0.15
	phaseError      = 0.20 // of the whole recovery, so that two wrong phases cannot cancel
	trafficError    = 0.20
	resumedError    = 0.20
	lagError        = 0.30
	scanError       = 0.35
)

// A smaller measurement is allowed the error of one this large.
const (
	// shortS is a time of which the server's start and a few syncs are a large part.
	shortS        = 1
	shortDrainS   = 5
	littleTraffic = 100e6
	smallLagShare = 1.0 / 8 // of the workload's WAL
)

const (
	// Reads of fewer bytes than this are the file system's own metadata.
	readSlack    = 20e6
	segmentSlack = 2
)

// Unit says how to print a figure.
type Unit uint8

// The units.
const (
	Seconds Unit = iota
	Bytes
	Count
)

// Comparison is one figure of one case.
type Comparison struct {
	Name                string
	Unit                Unit
	Measured, Predicted float64
	// Allowed is how far apart they may be, or 0 if the figure is only shown.
	Allowed float64
}

// Error is by what share of the measurement the prediction is too high, or 0 if nothing was measured.
func (c Comparison) Error() float64 {
	if c.Measured == 0 {
		return 0
	}
	return c.Predicted/c.Measured - 1
}

// Miss reports whether the prediction is out of bounds.
func (c Comparison) Miss() bool { return c.Allowed > 0 && math.Abs(c.Predicted-c.Measured) > c.Allowed }

// shown is a figure with no bound.
func shown[T int64 | float64](name string, unit Unit, measured, predicted T) Comparison {
	return Comparison{Name: name, Unit: unit, Measured: float64(measured), Predicted: float64(predicted)}
}

// within bounds a figure by a share of the measurement, or of least if that is more.
func (c Comparison) within(share, least float64) Comparison {
	c.Allowed = share * max(c.Measured, least)
	return c
}

// Headline compares the case's chief figure.
func (c Case) Headline() Comparison {
	m, p := c.Measured, c.Predicted
	switch {
	case c.Kind == Serving:
		return shown("Transactions", Count, m.Transactions, p.Transactions).within(WorstError, 0)
	case c.Kind == Load:
		return shown("Load", Seconds, m.Seconds, p.Seconds).within(WorstError, 0)
	case c.CatchesUp():
		return shown("Fully recovered", Seconds, m.Seconds, p.Seconds).within(WorstError, 0)
	}
	return shown("Accepts connections", Seconds, m.Seconds, p.Seconds).within(WorstError, shortS)
}

// Comparisons lists all of the case's figures, the Headline first.
func (c Case) Comparisons() []Comparison {
	m, p := c.Measured, c.Predicted
	all := []Comparison{c.Headline()}
	wal := shown("WAL", Bytes, m.WALBytes, p.WALBytes)
	read := shown("Read from the disk", Bytes, m.ReadBytes, p.ReadBytes)
	written := shown("Written to the disk", Bytes, m.WriteBytes, p.WriteBytes)
	switch c.Kind {
	case Load:
		segments := shown("Segments created", Count, m.SegmentsCreated, p.SegmentsCreated)
		segments.Allowed = segmentSlack
		return append(all, wal.within(walError, 0), segments, written)
	case Serving:
		return append(all, wal.within(servingWALError, 0), written.within(trafficError, 0))
	case Route:
		if c.Scenario.Lanes[0].Via == scenario.ViaFailover {
			all = append(all, shown("Lag at the crash", Bytes, m.LagBytes, p.LagBytes).within(lagError, smallLagShare*float64(m.WALBytes)))
		}
		return append(all, read.within(trafficError, littleTraffic), written.within(trafficError, littleTraffic))
	case Strategy:
		all = slices.Concat(all, c.phases(), c.afterOpening())
	case Recovery:
		all = slices.Concat(all, c.phases(), []Comparison{
			wal.within(walError, 0),
			shown("Records", Count, m.Records, p.Records).within(walError, 0),
			shown("Page images", Count, m.FullPageImages, p.FullPageImages).within(walError, 1),
			shown("Distinct pages", Count, m.DistinctPages, p.DistinctPages).within(walError, 0),
			shown("Buffers in the checkpoint", Count, m.CheckpointBuffers, p.CheckpointBuffers),
		})
	}
	return append(all,
		shown("Pages prefetched", Count, m.Prefetches, p.Prefetches),
		shown("Read requests", Count, m.Reads, p.Reads),
		read.within(readError, readSlack/readError), written)
}

func (c Case) phases() []Comparison {
	m, p := c.Measured, c.Predicted
	phases := []Comparison{shown("Redo or scan", Seconds, m.RedoS, p.RedoS), shown("Closing checkpoint", Seconds, m.CheckpointS, p.CheckpointS)}
	for i := range phases {
		phases[i].Allowed = phaseError * max(m.Seconds, shortS)
	}
	return append(phases, shown("Redo CPU, user", Seconds, m.RedoUserS, p.RedoUserS), shown("Redo CPU, system", Seconds, m.RedoSystemS, p.RedoSystemS))
}

// afterOpening has only the figures that were measured.
func (c Case) afterOpening() []Comparison {
	m, p := c.Measured, c.Predicted
	return slices.DeleteFunc([]Comparison{
		shown("Fully recovered", Seconds, m.FullyRecoveredS, p.FullyRecoveredS).within(WorstError, shortDrainS),
		shown("First table scan", Seconds, m.FirstScanS, p.FirstScanS).within(scanError, shortS),
		shown("Transactions after opening", Count, m.Transactions, p.Transactions).within(resumedError, 0),
	}, func(c Comparison) bool { return c.Measured == 0 })
}

// Misses lists the figures that are out of bounds.
func (c Case) Misses() []Comparison {
	return slices.DeleteFunc(c.Comparisons(), func(c Comparison) bool { return !c.Miss() })
}

// Errors returns the median and the worst error in the Headline, without their signs, of one or more cases.
func Errors(cases []Case) (median, worst float64) {
	var errs []float64
	for _, c := range cases {
		errs = append(errs, math.Abs(c.Headline().Error()))
	}
	slices.Sort(errs)
	n := len(errs)
	return (errs[(n-1)/2] + errs[n/2]) / 2, errs[n-1]
}
