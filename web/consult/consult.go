// Package consult is the worker's side of the jobs on a user's own text and files.
package consult

import (
	"context"
	"fmt"
	"io/fs"

	"walsim/sim/advice"
	"walsim/sim/paste"
	"walsim/sim/result"
	"walsim/sim/scenario"
	"walsim/web/explain"
	"walsim/web/job"
	"walsim/web/picked"
	"walsim/web/worker"
)

// Main serves the jobs, for ever.
func Main() { worker.Serve(job.Advise.Handle(advise), job.Replay.Handle(replayWAL)) }

func filesOf(ctx context.Context, paths []string) fs.FS {
	return picked.Selection{Paths: paths, Files: worker.Files(ctx)}.FS()
}

func progressTo(emit func(job.Finding)) func(result.Progress) {
	return worker.Sparingly(func(progress result.Progress) { emit(job.Finding{Progress: &progress}) })
}

func advise(ctx context.Context, request job.AdviseRequest, emit func(job.Finding)) error {
	facts, err := readFacts(filesOf(ctx, request.Paths), request)
	if err != nil {
		return err
	}
	answer, err := advice.Ask(ctx, facts, request.Answers, advice.Options{
		Progress: progressTo(emit),
		Expected: func(early *advice.Answer) { emit(job.Finding{Sheet: new(explain.Expected(early))}) },
	})
	if err != nil {
		return err
	}
	forLab := answer.Scenario
	forLab.Shrink, forLab.Lanes, forLab.Resume = 0, nil, scenario.Resume{}
	emit(job.Finding{Sheet: new(explain.Advice(answer)), Scenario: &forLab})
	return nil
}

func readFacts(files fs.FS, request job.AdviseRequest) (*paste.Facts, error) {
	var sources []paste.Source
	left := int64(paste.MaxBytes)
	for _, path := range request.Paths {
		if info, err := fs.Stat(files, path); err == nil {
			if left -= info.Size(); left < 0 {
				return nil, fmt.Errorf("%s: %w", path, paste.ErrTooLong)
			}
		}
		data, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		sources = append(sources, paste.Source{Name: path, Data: data})
	}
	if request.Text != "" {
		sources = append(sources, paste.Source{Name: "the pasted text", Data: []byte(request.Text)})
	}
	if len(sources) == 0 {
		return &paste.Facts{}, nil
	}
	return paste.Read(sources...)
}
