package measure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"rea/computer"
	"rea/export/runs"
	"rea/internal/fault"
)

// resume takes up the runs on disk if they are this agent's on this prompt, and else starts anew.
func (m *measurement) resume(ctx context.Context) error {
	agent := runs.Agent{Name: cmp.Or(m.Agent, "agent command"), Model: m.Model, Scripted: m.Scripted}
	if m.Command != "" {
		agent.CommandSHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(m.Command)))
	}
	m.results = &runs.Results{Prompt: m.task.Prompt, Agent: agent, Wanted: m.Runs, Runs: []runs.Run{}}
	earlier, err := runs.Of(m.bundle, m.task).Results()
	switch {
	case m.Fresh && err != nil, earlier != nil && (m.Fresh || earlier.Agent != agent || earlier.Prompt != m.task.Prompt):
		m.foreign = true
		return nil //nolint:nilerr // Starting over sets even a damaged record aside.
	case earlier == nil:
		return err
	}
	if m.results, err = m.ledger.Regrade(ctx, computer.Grading(m.bundle, m.task)); err != nil {
		return err
	}
	for _, run := range m.results.Runs {
		m.last = max(m.last, run.Number)
	}
	m.results.Wanted = max(m.Runs, m.results.Counted)
	m.say("%d of %d runs had finished before; --fresh starts over", m.results.Counted, m.results.Wanted)
	return m.ledger.Write(m.results)
}

func (m *measurement) nextNumber() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.last++
	return m.last
}

func (m *measurement) keep(a *attempt) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Not sooner, so that a measurement that cannot start leaves the last one in place.
	if m.foreign {
		aside, err := m.ledger.SetAside()
		if err != nil {
			return err
		}
		m.foreign = false
		m.say("the earlier runs are now in %s", runs.Of(m.bundle, m.task).Path(aside))
	}
	if err := m.ledger.Keep(&a.run, a.files, a.media, a.log); err != nil {
		return err
	}
	m.results.Computer = a.computer
	m.results.Runs = append(m.results.Runs, a.run)
	if err := m.ledger.Write(m.results); err != nil {
		return err
	}
	if m.Finished != nil {
		m.Finished(a.run)
	}
	return nil
}

func (m *measurement) shortfall() error {
	if m.results.Counted >= m.Runs {
		return nil
	}
	var last runs.Run
	for _, run := range m.results.Runs {
		if !run.Counts() {
			last = run
		}
	}
	where := runs.Of(m.bundle, m.task).Path(cmp.Or(last.Log, "results.json"))
	return fault.Failed("only %d of %d runs finished; in run %d, %s", m.results.Counted, m.Runs, last.Number, last.Reason).
		WithHint("see %s; the same command goes on from here", where)
}
