package builder

import (
	"slices"
	"strings"

	"rea/capture"
	"rea/evidence"
	"rea/export"
	"rea/export/check"
	"rea/internal/fault"
)

type stopResult struct {
	// Capture is the folder, which lasts until the next capture or the computer's end.
	Capture     string     `json:"capture"`
	EvidenceID  string     `json:"evidence_id"`
	Checkpoints []string   `json:"checkpoints"`
	Draft       *drafted   `json:"draft"`
	LaterDrafts []*drafted `json:"later_drafts"`
}

func (m *machine) stopCapture(c *call, _ computerID) (any, error) {
	t, err := m.runningTake()
	if err != nil {
		return nil, err
	}
	c.progress("closing the application")
	if err := t.stop(); err != nil {
		c.notes.add(err.Error()) // The checkpoints before the failure still export.
	}
	if t.demonstrated {
		c.progress("measuring noise: an idle run, a plain save and a replay")
		if err := capture.MeasureNoise(c, t.dir()); err != nil {
			c.notes.add("the capture is whole, but its replay failed, so the witness may too: " + err.Error())
		}
	}
	if t.evidence, err = evidence.Open(t.dir()); err != nil {
		return nil, err
	}
	m.matchWindow(c, &t.evidence.Session)

	result := stopResult{Capture: t.dir(), EvidenceID: t.evidence.Record.ID, LaterDrafts: []*drafted{}}
	for _, checkpoint := range t.evidence.Checkpoints {
		result.Checkpoints = append(result.Checkpoints, checkpoint.Name)
	}
	if drafts := m.draftEach(c, result.Checkpoints); len(drafts) > 0 {
		result.Draft, result.LaterDrafts = drafts[0], drafts[1:]
	}
	c.next = "Write the prompt. draft_build_task shows the checks for it; export_build_environment takes {name, prompt} and drafts them itself."
	return result, nil
}

// draftEach drafts a task for each end checkpoint. The capture has stopped all the same, so a failure is only a warning.
func (m *machine) draftEach(c *call, checkpoints []string) (drafts []*drafted) {
	ends := slices.DeleteFunc(slices.Clone(checkpoints), func(name string) bool { return !evidence.IsEnd(name) })
	if len(ends) == 0 {
		ends = []string{m.take.evidence.End()}
	}
	for _, end := range ends {
		name, named := strings.CutPrefix(end, evidence.CheckpointEnd+"-")
		if !named {
			name = export.DefaultTaskName
		}
		c.progress("drafting the checks at " + end)
		described, err := m.describe(c, export.Selection{EndCheckpoint: end}, check.Task{Name: name})
		if err != nil {
			c.notes.add(strings.TrimSuffix("no draft for "+end+": "+err.Error()+"; "+fault.Of(err).Hint, "; "))
			continue
		}
		drafts = append(drafts, described)
	}
	return drafts
}

// matchWindow makes the request's window class the one that a bundle waits for, if such a window was seen.
func (m *machine) matchWindow(c *call, session *evidence.Session) {
	class := m.source.WindowClass
	if class == "" || session.WindowMatch != nil && strings.EqualFold(session.WindowMatch.Class, class) {
		return
	}
	i := slices.IndexFunc(session.Windows, func(w evidence.Window) bool {
		return strings.EqualFold(w.Class, class) || strings.EqualFold(w.Instance, class)
	})
	if i < 0 {
		c.notes.add("no window of the class " + class + " opened, so window_class is ignored")
		return
	}
	session.WindowMatch = &session.Windows[i].WindowMatch
}
