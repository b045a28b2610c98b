package server

import (
	"errors"

	"walsim/engine/format/pg"
	"walsim/engine/host"
)

// ErrCheckpointRefused is what a command that waits for a checkpoint gets while pages are pending.
var ErrCheckpointRefused = errors.New("checkpoint request failed: pages are still waiting for on-demand replay")

// checkpointer is the state that the checkpointer shares with those who ask things of it.
type checkpointer struct {
	requested         Cause
	started, finished int
	due               host.Time // of the next timed checkpoint; 0 before the server opens
	// distance estimates the WAL between checkpoints. It rises at once and falls slowly.
	distance int64
	// delays counts backends between logging a change to files and making it: DELAY_CHKPT_START.
	delays int

	wake, progress host.Signal
}

func (s *Server) restartCheckpointTimer() {
	if (s.state.AcceptsWrites() || s.archive != nil) && !s.config.HoldCheckpoints {
		s.checkpoints.due = s.host.Now() + s.settings.CheckpointTimeout
		s.checkpoints.wake.Broadcast(s.host)
	}
}

// checkpointsBlocked is true while pages are pending. A checkpoint promises that
// all before its redo point is on disk, and they would break that promise.
func (s *Server) checkpointsBlocked() bool {
	return s.backlog != nil && !s.backlog.AllowsCheckpoint()
}

// runCheckpointer is CheckpointerMain.
func (s *Server) runCheckpointer() {
	c := &s.checkpoints
	for !s.state.Ended() {
		deadline := host.Never
		if c.due != 0 && !s.checkpointsBlocked() {
			deadline = c.due
			if s.host.Now() >= deadline {
				c.requested = max(c.requested, CauseTime)
			}
		}
		if c.requested == noCause || s.checkpointsBlocked() || c.requested == CauseShutdown && s.state == Draining {
			c.wake.WaitUntil(s.host, host.WaitIdle, deadline)
			continue
		}
		cause := c.requested
		c.requested = noCause
		s.restartCheckpointTimer()
		run := s.checkpoint
		switch {
		case s.archive != nil && !s.archive.canRestartpoint():
			const attemptsPerTimeout = 20 // every 15 s at the default
			c.due = s.host.Now() + s.settings.CheckpointTimeout/attemptsPerTimeout
			continue
		case s.archive != nil:
			run = s.archive.restartpoint
		case cause == CauseTime && s.wal.Last() == s.control.CheckPoint: // nothing has happened since
			continue
		}
		c.started++
		run(cause)
		c.finished++
		c.progress.Broadcast(s.host)
		if cause == CauseShutdown {
			s.enter(Stopped)
			s.config.Notify(Event{Kind: ShutDown})
		}
	}
}

// requestCheckpoint does not wait. While pages are pending the request is kept for later.
func (s *Server) requestCheckpoint(cause Cause) {
	c := &s.checkpoints
	c.requested = max(c.requested, cause)
	c.wake.Broadcast(s.host)
}

// awaitCheckpoint blocks until one that starts from now on has finished.
func (s *Server) awaitCheckpoint(cause Cause) {
	c := &s.checkpoints
	s.requestCheckpoint(cause)
	for wanted := c.started + 1; c.finished < wanted; {
		c.progress.Wait(s.host, host.WaitCheckpoint)
	}
}

// Checkpoint is the CHECKPOINT command, which a base backup and CREATE or DROP
// DATABASE also run. Call it from a process.
func (s *Server) Checkpoint() error {
	if s.checkpointsBlocked() && !s.settings.OnDemandCheckpointWaits {
		return ErrCheckpointRefused
	}
	s.awaitCheckpoint(CauseCommand)
	return nil
}

// Shutdown asks for a clean stop, which waits for the drain and ends in a
// ShutDown event. Clients must have ended first.
func (s *Server) Shutdown() { s.requestCheckpoint(CauseShutdown) }

// checkpointSegments is CalculateCheckpointSegments: how many segments may fill between two
// checkpoints, so that max_wal_size also holds what is written while the second one runs.
func (s *Server) checkpointSegments() int64 {
	return max(1, int64(float64(s.settings.MaxWALSize/s.format.SegmentSize)/(1+s.settings.CheckpointCompletionTarget)))
}

// checkpointNeeded is XLogCheckpointNeeded.
func (s *Server) checkpointNeeded(redo pg.LSN, segment uint64) bool {
	return int64(segment)-int64(s.format.Segment(redo)) >= s.checkpointSegments()-1
}

func (s *Server) segmentFilled(segment uint64) {
	if !s.config.HoldCheckpoints && s.checkpointNeeded(s.wal.Redo, segment) {
		s.requestCheckpoint(CauseWAL)
	}
}

// withCheckpointsDelayed runs work that logs a change to files and then makes
// it. A checkpoint that came in between would cover the record but not the change.
func (s *Server) withCheckpointsDelayed(work func()) {
	c := &s.checkpoints
	c.delays++
	work()
	c.delays--
	c.progress.Broadcast(s.host)
}
