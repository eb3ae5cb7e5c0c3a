package capture

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/fault"
)

// triggers gives the trigger of each checkpoint that a capture takes by itself.
var triggers = map[string]string{
	evidence.CheckpointBaseline: "baseline", evidence.CheckpointStop: "stop",
	evidence.CheckpointTimeLimit: "time_limit", evidence.CheckpointExit: "exit",
}

const requested = "requested"

// Checkpoint records the files as they are now, and returns once that is on
// disk. If it fails the session goes on, and the next checkpoint has the changes.
//
// At "seed" input recording begins, and a private capture first restarts the application.
func (s *Session) Checkpoint(ctx context.Context, name string) (Summary, error) {
	ctx, cancel := s.during(ctx)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(name); err != nil {
		return Summary{}, err
	}
	take := s.take
	if name == evidence.CheckpointSeed {
		take = s.takeSeed
	}
	summary, err := take(ctx, name)
	if err != nil {
		return Summary{}, err
	}
	s.announce(summary)
	if evidence.IsEnd(name) && s.opts.repeats == nil {
		s.assess(name)
	}
	return summary, nil
}

func (s *Session) admit(name string) error {
	const longest = 200
	switch {
	case s.life.Err() != nil:
		return s.whyEnded()
	case triggers[name] != "":
		return fault.Invalid("the name %q is reserved", name).WithHint("choose another")
	case s.history.Has(name):
		return fault.Invalid("there is already a checkpoint named %q", name).WithHint("choose another")
	case name == "" || len(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid("a checkpoint's name is 1 to %d bytes of plain text, not %.50q", longest, name)
	}
	return nil
}

func (s *Session) announce(summary Summary) {
	s.opts.Report(Event{Kind: EventCheckpoint, Message: summary.String(), Summary: &summary})
}

func (s *Session) takeAndAnnounce(ctx context.Context, name string) error {
	summary, err := s.take(ctx, name)
	if err == nil {
		s.announce(summary)
	}
	return err
}

func (s *Session) take(ctx context.Context, name string) (Summary, error) {
	cp := evidence.Checkpoint{Name: name, Trigger: triggers[name], AtMS: s.log.now()}
	isLast := cp.Trigger != ""
	if !isLast {
		cp.Trigger = requested
	}
	r := s.run.Load()
	s.sample(r, true)
	if len(s.history.Checkpoints) == 1 || name == evidence.CheckpointSeed {
		s.rematch(r)
		s.adoptMainProgram(ctx)
	}
	s.keepNamedIn(s.log.titles())
	s.keepBesideWritten()
	snapshot, err := s.tree.Snapshot(ctx, isLast, s.log.mappedFiles())
	if err != nil {
		return Summary{}, err
	}
	if err := s.attachInput(ctx, &cp); err != nil {
		return Summary{}, err
	}
	if evidence.IsEnd(name) {
		s.findPackages(ctx)
	}
	return s.commit(cp, snapshot)
}

// commit puts a checkpoint on record, or else changes nothing.
func (s *Session) commit(cp evidence.Checkpoint, snapshot tree.Snapshot) (Summary, error) {
	cp.Entries, cp.Truncated, cp.Delta = snapshot.Entries, snapshot.Truncated, snapshot.Delta
	for i := range cp.Changes {
		s.annotate(&cp.Changes[i], snapshot)
	}
	before, written := s.history, s.journal.clone()
	s.history.Checkpoints = append(slices.Clone(before.Checkpoints), cp)
	baseline := &s.history.Checkpoints[0]
	baseline.Retained = append(baseline.Retained, snapshot.Late...)
	s.noteGaps(cp, snapshot)
	if err := s.save(false); err != nil {
		s.history, s.journal = before, written
		return Summary{}, err
	}
	s.tree.Commit(snapshot)
	s.input.actions = nil
	return s.summarise(cp), nil
}

func (s *Session) annotate(change *evidence.Change, snapshot tree.Snapshot) {
	change.OpenedByApplication = s.log.wasOpened(change.Path)
	if written, ok := snapshot.Written[change.Path]; ok {
		change.WrittenMS = max(s.log.at(written), 1)
	}
	dir := s.places.stateDirectory(change.Path)
	change.InStateDirectory = dir != ""
	known := func(other evidence.StateDirectory) bool { return other.Path == dir }
	if dir != "" && !slices.ContainsFunc(s.app.StateDirectories, known) {
		s.app.StateDirectories = append(s.app.StateDirectories, evidence.StateDirectory{Path: dir})
	}
}

// save replaces capture.json with all that is known so far.
func (s *Session) save(final bool) error {
	result := evidence.Result{Version: evidence.Version, Host: s.host, Application: s.app, History: s.history}
	result.Session, result.Limitations = s.log.read()
	r := s.run.Load()
	result.Session.Exit, result.Session.Stderr = r.exit(), r.stderr()
	record, err := s.journal.write(result, final)
	if err == nil {
		s.record = record
	}
	return err
}
