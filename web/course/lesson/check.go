package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"walsim/internal/usertext"
	"walsim/sim/run/bank/scene"
	"walsim/sim/run/result"
	"walsim/web/report"
)

func (l *Lesson) check() error {
	if l.Title == "" || len(l.Steps) == 0 || len(l.Runs) == 0 || len(l.Runs) > MaxRuns {
		return fmt.Errorf("a lesson needs a title, steps, and from 1 to %d runs", MaxRuns)
	}
	var names []string
	blanks := make([]*result.Result, len(l.Runs))
	for i, run := range l.Runs {
		plan, err := run.Scenario.Resolve() // a run that is too large for the page fails alone, and the lesson still opens
		if err != nil {
			return fmt.Errorf("run %q: %w", run.Name, err)
		}
		if len(run.Lanes) != len(plan.Lanes) {
			return fmt.Errorf("run %q names %s, but its scenario has %d", run.Name, report.Counted(int64(len(run.Lanes)), "lane"), len(plan.Lanes))
		}
		for _, name := range append([]string{run.Name}, run.Lanes...) {
			if !isName(name) || slices.Contains(names, name) {
				return fmt.Errorf("%q cannot name a run or lane: use a letter, then letters, digits or _, and each name once", name)
			}
			names = append(names, name)
		}
		blanks[i] = &result.Result{Recoveries: make([]result.Recovery, len(run.Lanes))}
	}
	facts := l.Facts(blanks)
	for i, step := range l.Steps {
		if err := l.checkStep(step, facts, i == len(l.Steps)-1); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (l *Lesson) checkStep(step Step, facts *Facts, last bool) error {
	if step.Title == "" {
		return errors.New("it needs a title")
	}
	if len(step.Choices) == 1 || len(step.Choices) > 0 && last {
		return errors.New("a question needs two choices or more, and a step after it for the answer")
	}
	for _, paragraph := range append([]string{step.Slide}, step.Text...) {
		if _, err := l.spans(paragraph, facts); err != nil {
			return err
		}
	}
	conditions := slices.Clone(step.Claims)
	for _, choice := range step.Choices {
		conditions = append(conditions, choice.When)
	}
	for _, condition := range conditions {
		if _, err := facts.holds(condition); err != nil {
			return err
		}
	}
	if step.Show == nil {
		return nil
	}
	return checkShow(*step.Show, facts)
}

func checkShow(show Show, facts *Facts) error {
	for _, name := range show.Lanes {
		if facts.lanes[name] == nil {
			return fmt.Errorf("no lane is named %q", name)
		}
	}
	switch show.Picture {
	case Running, Crash:
		if facts.Run(show.Run) == nil {
			return fmt.Errorf("the picture needs a run, and none is named %q", show.Run)
		}
	case Race, Pages, Time, Lag, CPU, Log:
		if len(show.Lanes) == 0 || !slices.Contains(show.Lanes, cmp.Or(show.Open, show.Lanes[0])) {
			return errors.New(`the picture needs "lanes", and "open" must be one of them`)
		}
	case Rows:
		return checkRows(show)
	case Bars:
		for _, group := range show.Bars {
			for _, bar := range group.Bars {
				if _, err := facts.figure(bar.Value); err != nil {
					return err
				}
			}
		}
	default:
		return fmt.Errorf("unknown picture %q: use running, crash, race, pages, time, lag, cpu, log, bars or rows", show.Picture)
	}
	return nil
}

func checkRows(show Show) error {
	figure, found := scene.Find(show.Figure)
	if !found {
		var names []string
		for _, known := range scene.Figures {
			names = append(names, known.Name)
		}
		return fmt.Errorf(`the picture needs a "figure", and none is named %q: use %s`, show.Figure, usertext.Or(names))
	}
	if len(show.Actions) > maxActions {
		return fmt.Errorf("it has more than the limit of %d actions", maxActions)
	}
	for _, action := range show.Actions {
		if !slices.Contains(figure.Actions(), action) {
			return fmt.Errorf("the figure %q has no action %q, only %v", figure.Name, action, figure.Actions())
		}
	}
	return nil
}
