package run

import "walsim/sim/run/result"

// progressSteps bounds how often a run reports.
const progressSteps = 200

// progress weighs the workload and each lane alike.
type progress struct {
	report   func(result.Progress)
	parts    []float64 // the workload, and then the lanes
	reported float64
}

func newProgress(report func(result.Progress), lanes int) *progress {
	return &progress{report: report, parts: make([]float64, 1+lanes), reported: -1}
}

func (p *progress) workload(done float64)                      { p.set(0, "workload", done) }
func (p *progress) lane(index int, label string, done float64) { p.set(1+index, label, done) }

func (p *progress) set(part int, stage string, done float64) {
	p.parts[part] = max(p.parts[part], min(done, 1))
	var total float64
	for _, done := range p.parts {
		total += done
	}
	total /= float64(len(p.parts))
	if p.report != nil && (total >= p.reported+1.0/progressSteps || total == 1 && p.reported < 1) {
		p.reported = total
		p.report(result.Progress{Stage: stage, Done: total})
	}
}
