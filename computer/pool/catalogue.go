package pool

import (
	"context"
	"slices"
	"strings"
	"sync"

	"rea/computer/episode"
	"rea/export/bundle"
	"rea/internal/fault"
)

// keptGraders is how many tasks stay ready to grade. Each holds the parsed seed, and a pool may have thousands.
const keptGraders = 64

// A Catalogue is the tasks that a pool offers.
type Catalogue struct {
	entries []*entry
	byID    map[string]*entry

	mu    sync.Mutex
	ready []*entry // those that are prepared, the least recently used first
}

type entry struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`

	bundle   *bundle.Bundle
	task     *bundle.Task
	prepared *episode.Task
}

// NewCatalogue lists the tasks of some bundles, each as ENVIRONMENT/TASK.
func NewCatalogue(bundles []*bundle.Bundle) (*Catalogue, error) {
	c := &Catalogue{byID: map[string]*entry{}}
	prompt := bundle.Prompts(bundles...)
	for _, b := range bundles {
		if len(b.Tasks) == 0 {
			return nil, fault.Invalid("the bundle %s has no task", b.Dir).WithHint("add one with `rea task add`, or serve it without --pool")
		}
		for _, task := range b.Tasks {
			e := &entry{ID: b.Manifest.Name + "/" + task.Name, Prompt: prompt(task), bundle: b, task: task}
			if other := c.byID[e.ID]; other != nil {
				return nil, fault.Invalid("both %s and %s have the task %s", other.bundle.Dir, b.Dir, e.ID).
					WithHint("serve one of them, or export one with another --name or --task-name")
			}
			c.entries, c.byID[e.ID] = append(c.entries, e), e
		}
	}
	return c, nil
}

// Len is the number of tasks.
func (c *Catalogue) Len() int { return len(c.entries) }

// find returns a task by its id, by a name that no other has, or by nothing if it is the only one.
func (c *Catalogue) find(id string) (*entry, error) {
	if e := c.byID[id]; e != nil {
		return e, nil
	}
	var ids []string
	var found []*entry
	for _, e := range c.entries {
		if ids = append(ids, e.ID); id == "" || e.task.Name == id {
			found = append(found, e)
		}
	}
	const see = "GET /tasks lists them"
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fault.Invalid("there are %d tasks to choose from", len(found)).WithHint("give task as an id such as %q; %s", found[0].ID, see)
	}
	return nil, fault.Invalid("%w: %q", errNoTask, id).WithHint("%s", strings.TrimSpace(fault.Suggest(id, ids)+" "+see))
}

// prepare returns a task that is ready to grade.
func (c *Catalogue) prepare(ctx context.Context, e *entry) (task *episode.Task, err error) {
	c.mu.Lock()
	task = e.prepared
	c.mu.Unlock()
	if task == nil {
		if task, err = episode.Prepare(ctx, e.bundle, e.task); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e.prepared, c.ready = task, append(slices.DeleteFunc(c.ready, func(other *entry) bool { return other == e }), e)
	if len(c.ready) > keptGraders {
		c.ready[0].prepared, c.ready = nil, c.ready[1:]
	}
	return task, nil
}
