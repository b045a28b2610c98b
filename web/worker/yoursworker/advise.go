// Package yoursworker reads a user's own logs, settings and WAL inside a Web Worker, for the
// page "Your database". It does simclient's AdviseJob, PlanJob and ReplayJob.
package yoursworker

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/plan"
	"walsim/sim/operator/price"
	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report/findings"
	"walsim/web/worker/rpc"
	"walsim/web/worker/simclient"
	"walsim/web/worker/userfiles"
)

// Main serves the jobs, for ever.
func Main() {
	run.TuneCollector()
	ready := func(context.Context, simclient.AdviseRequest, func(simclient.Finding)) error { return nil }
	rpc.Serve(simclient.AdviseJob.Handle(advise), simclient.PlanJob.Handle(findPlan), simclient.ReplayJob.Handle(replayWAL), simclient.ReadyJob.Handle(ready))
}

func filesOf(ctx context.Context, paths []string) fs.FS {
	return userfiles.Selection{Paths: paths, Files: rpc.Files(ctx)}.FS()
}

func progressTo(emit func(simclient.Finding)) func(result.Progress) {
	return rpc.Throttle(func(progress result.Progress) { emit(simclient.Finding{Progress: &progress}) })
}

func advise(ctx context.Context, request simclient.AdviseRequest, emit func(simclient.Finding)) error {
	facts, err := readFacts(filesOf(ctx, request.Paths), request)
	if err != nil {
		return err
	}
	answer, err := advice.Ask(ctx, facts, request.Answers, advice.Options{
		Progress:  progressTo(emit),
		Diagnosed: func(early *advice.Answer) { emit(simclient.Finding{Sheet: new(findings.Diagnosis(early))}) },
	})
	if err != nil {
		return err
	}
	emit(simclient.Finding{Sheet: new(findings.Advice(answer)), Scenario: labelled(answer.Scenario, "Your database"), Figures: figuresOf(facts), Whole: true})
	return nil
}

func findPlan(ctx context.Context, request simclient.AdviseRequest, emit func(simclient.Finding)) error {
	facts, err := readFacts(filesOf(ctx, request.Paths), request)
	if err != nil {
		return err
	}
	prices, err := price.Parse([]byte(cmp.Or(request.Prices, price.UsualJSON)))
	if err != nil {
		return err
	}
	found, err := plan.Find(ctx, facts, request.Answers, prices, progressTo(emit))
	if err != nil {
		return err
	}
	whole := simclient.Finding{Sheet: new(findings.Plan(found)), Figures: figuresOf(facts), Whole: true}
	if chosen := found.Chosen(); chosen != nil {
		whole.Scenario = labelled(*chosen.Scenario, "Your plan")
	}
	emit(whole)
	return nil
}

// labelled leaves all else as it ran, its shrink factor too, so that the lab gives the same figures.
func labelled(s scenario.Scenario, label string) *scenario.Scenario {
	s.Lanes = s.LanesOrDefault()
	s.Lanes[0].Label = label
	return &s
}

// figuresOf is empty if there was no text.
func figuresOf(facts *paste.Facts) string {
	figures := string(facts.Figures())
	if figures == string(paste.Nothing().Figures()) {
		return ""
	}
	return figures
}

func readFacts(files fs.FS, request simclient.AdviseRequest) (*paste.Facts, error) {
	var sources []paste.Source
	left := int64(paste.MaxBytes)
	for _, path := range request.Paths {
		if info, err := fs.Stat(files, path); err == nil {
			left -= info.Size()
			if left < 0 {
				return nil, fmt.Errorf("%s: %w", path, paste.ErrTooLong)
			}
		}
		data, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		sources = append(sources, paste.Source{Name: path, Text: bytes.NewReader(data)})
	}
	if request.Text != "" {
		sources = append(sources, paste.Source{Name: "the pasted text", Text: strings.NewReader(request.Text)})
	}
	if len(sources) == 0 && request.Figures != "" {
		return paste.FromFigures([]byte(request.Figures))
	}
	if len(sources) == 0 {
		return paste.Nothing(), nil
	}
	return paste.Read(sources...)
}
