// Package scenario reads, edits and checks the description of an experiment:
// a workload, a crash, a machine, and the lanes that recover from that crash.
//
// A [Scenario] holds only what its author wrote, so it saves back as short as
// it came. [Scenario.Resolve] fills in the defaults, refuses what contradicts
// itself, and gives the [Plan] that a run follows:
//
//	s, err := scenario.Parse(file)
//	s, err = s.Set("shared_buffers", "1GB")
//	plan, err := s.Resolve()
//
// [Fields] describes every name once. The reader, Set, the page's forms and the
// manual all work from it, so they cannot disagree on a range or a default.
package scenario
