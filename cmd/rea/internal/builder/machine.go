package builder

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"rea/computer"
	"rea/computer/witness"
	"rea/export/bundle"
	"rea/internal/fault"
)

// A machine is what the tools call a build computer. Only the holder of its turn may use it.
type machine struct {
	id      string
	turn    chan struct{}
	closed  bool
	life    context.Context
	secrets *secrets

	source source
	// desk is the screen when no capture is running. On a request computer it is opened when needed.
	desk *desk
	// home holds the starting files of the next capture.
	home     fs.FS
	take     *take
	consents []bundle.Consent

	// These are set on a bundle computer.
	bundle   *bundle.Bundle
	computer *computer.Computer
	witness  *witness.Live
	// typedSecret says that a secret has gone into the bundle's application.
	typedSecret bool
}

// computerID begins the input of each tool that works on a computer.
type computerID struct {
	ComputerID string `json:"computer_id" jsonschema:"The id that start_build_computer returned"`
}

func (in computerID) id() string { return in.ComputerID }

// onComputer makes a tool of a machine's method, which runs when the calls before it have ended.
func onComputer[In interface{ id() string }](s *server, run func(*machine, *call, In) (any, error)) func(*call, In) (any, error) {
	return func(c *call, in In) (any, error) {
		s.mu.Lock()
		m := s.machines[in.id()]
		s.mu.Unlock()
		if m == nil {
			return nil, s.noSuchComputer(in.id())
		}
		select {
		case m.turn <- struct{}{}:
			defer func() { <-m.turn }()
		case <-c.Done():
			return nil, c.Err()
		}
		if m.closed {
			return nil, s.noSuchComputer(in.id())
		}
		defer m.passOnWarnings(c)
		return run(m, c, in)
	}
}

func (s *server) noSuchComputer(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := fault.Invalid("no computer %q is open", id).At("computer_id")
	if len(s.machines) == 0 {
		return err.WithHint("call start_build_computer")
	}
	return err.WithHint("the open ones are %q; start_build_computer starts another", slices.Sorted(maps.Keys(s.machines)))
}

func (s *server) newMachine(from source) *machine {
	return &machine{id: uuid.NewString(), turn: make(chan struct{}, 1), life: s.life, secrets: &s.secrets, source: from}
}

func (s *server) keep(m *machine) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.machines[m.id] = m
}

func (s *server) close(m *machine, c *call, _ computerID) (any, error) {
	s.mu.Lock()
	delete(s.machines, m.id)
	s.mu.Unlock()
	if m.witness != nil && m.witness.UnderWay() {
		c.notes.add("the witness was not finished, so nothing of it is written")
	}
	return map[string]any{"computer_id": m.id, "closed": true}, m.close()
}

func (s *server) closeAll() error {
	var closing errgroup.Group
	for _, m := range s.machines {
		closing.Go(m.close)
	}
	return closing.Wait()
}

func (m *machine) close() error {
	m.closed = true
	if m.witness != nil {
		m.witness.Abandon()
	}
	if err := errors.Join(m.dropTake(), m.closeDesk()); err != nil {
		return fault.New(fault.CleanupIncomplete, "%w", err)
	}
	return nil
}
