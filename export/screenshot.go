package export

import (
	"slices"

	"rea/export/bundle"
	"rea/internal/desktop/action"
)

// addScreenshots gives a task the screen at its seed and its end, unless that may show what was respelled.
func (p *Plan) addScreenshots(task *bundle.Task) (err error) {
	if p.selection.NoScreenshots {
		return nil
	}
	c, seed := p.capture, p.selection.SeedCheckpoint
	if task.Before, err = c.Screenshot(seed); err != nil {
		return err
	}
	if task.After, err = c.Screenshot(task.EndCheckpoint); err != nil {
		return err
	}
	input, err := c.Input(seed, task.EndCheckpoint)
	if err == nil && len(task.Before)+len(task.After) > 0 && p.screenMayTell(input) {
		task.Before, task.After = nil, nil
		p.limit("The capture's screenshots are left out, since they may show what was respelled; `rea witness` records the screen anew.")
	}
	return err
}

// screenMayTell reports whether a private spelling is known to have been in a file, a window's title or the typing.
func (p *Plan) screenMayTell(input []action.Action) bool {
	tells := func(text string) bool { return p.respeller.Text(text) != text }
	return len(p.selection.Redact) > 0 || p.respelledAny ||
		slices.ContainsFunc(input, func(a action.Action) bool { return tells(a.Text) || a.Window != nil && tells(a.Window.Title) })
}
