// Package plainsave makes an application save a document with no edit. What
// that save changes in the file is the application's doing, and no part of a task.
package plainsave

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"rea/internal/desktop/action"
)

// An Application is running on the seed of a demonstration.
type Application struct {
	// Play performs actions, and returns once the screen is quiet.
	Play func(ctx context.Context, actions []action.Action) error
	// Saved reports whether one of the documents has been written.
	Saved func(ctx context.Context) (bool, error)
	Busy  func() bool
}

// Documents picks, from the names of the files that a demonstration wrote, the
// seed's documents that a plain save should write. A new file stands for a seeded
// one of its type, since "save as" rewrites a document just as saving does.
func Documents(written, seeded []string) []string {
	return slices.DeleteFunc(slices.Clone(seeded), func(name string) bool {
		return strings.HasPrefix(name, ".") || !slices.ContainsFunc(written, func(other string) bool {
			return other == name || path.Ext(name) != "" && path.Ext(other) == path.Ext(name) &&
				!strings.HasPrefix(other, ".") && !slices.Contains(seeded, other)
		})
	})
}

func key(keys ...string) action.Action { return action.Action{Kind: action.Key, Keys: keys} }

var (
	saveKey = key("Control", "s")

	// nudges leave a document as it was, and yet make it count as modified:
	// the first does nothing, the second suits a text and the third a drawing.
	nudges = [][]action.Action{
		nil,
		{{Kind: action.Type, Text: "x"}, key("Backspace")},
		{key("Control", "a"), key("ArrowRight"), key("Control", "z")},
	}
)

// Run opens the documents as the demonstration's input did, and saves. It reports whether one was written.
func Run(ctx context.Context, app Application, input []action.Action, documents []string) (bool, error) {
	if err := app.Play(ctx, opening(input, documents)); err != nil {
		return false, err
	}
	save, answers := gesture(input)
	for _, nudge := range nudges {
		if saved, err := app.try(ctx, append(slices.Clone(nudge), saveKey), answers); saved || err != nil {
			return saved, err
		}
	}
	if save == nil {
		return false, nil
	}
	return app.try(ctx, []action.Action{*save}, answers)
}

// try plays some actions and, if they have not saved, the answers to a dialog that they may have opened.
func (app Application) try(ctx context.Context, actions, answers []action.Action) (bool, error) {
	if err := app.Play(ctx, actions); err != nil {
		return false, err
	}
	if saved, err := app.await(ctx); saved || err != nil || len(answers) == 0 {
		return saved, err
	}
	_ = app.Play(ctx, answers) // The dialog does not come where the save was skipped.
	return app.await(ctx)
}

const (
	// patience is how long an application may sit idle before it is taken not to save.
	patience = time.Second
	// limit bounds the wait for one that stays busy.
	limit = 30 * time.Second
	poll  = 100 * time.Millisecond
)

func (app Application) await(ctx context.Context) (bool, error) {
	for start, idle := time.Now(), time.Duration(0); ; time.Sleep(poll) {
		saved, err := app.Saved(ctx)
		if saved || err != nil || idle >= patience || time.Since(start) > limit {
			return saved, err
		}
		if !app.Busy() {
			idle += poll
		}
	}
}

func inDialog(a action.Action) bool { return a.Window != nil && a.Window.Dialog }

// opening is the input from before a window first had one of the documents in its title.
func opening(input []action.Action, documents []string) []action.Action {
	first := slices.IndexFunc(input, func(a action.Action) bool {
		return a.Window != nil && !a.Window.Dialog &&
			slices.ContainsFunc(documents, func(name string) bool { return strings.Contains(a.Window.Title, path.Base(name)) })
	})
	return input[:max(0, first)]
}

// gesture finds how the demonstration saved. It returns the shortcut, if that is
// another than Ctrl+S, and the answers that were given to the dialog after it.
func gesture(input []action.Action) (shortcut *action.Action, answers []action.Action) {
	last := -1
	for i, a := range input {
		if !inDialog(a) && a.Kind != action.Wait && a.Kind != action.Move && (last < 0 || isSaveKey(a) || !isSaveKey(input[last])) {
			last = i
		}
	}
	if last < 0 {
		return nil, nil
	}
	for _, a := range input[last+1:] {
		if a.Kind == action.Type { // A dialog that takes text is a form or a new name, which is an edit.
			return nil, nil
		}
		if !inDialog(a) && a.Kind != action.Wait {
			break
		}
		a.AtMS = 0
		answers = append(answers, a)
	}
	if a := input[last]; a.Kind == action.Key && len(a.Keys) > 1 && !isSaveKey(a) {
		shortcut = new(key(a.Keys...))
	}
	return shortcut, answers
}

func isSaveKey(a action.Action) bool {
	return a.Kind == action.Key && slices.Equal(a.Keys, saveKey.Keys)
}
