package screen

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

// windowLimit bounds the wait for a window even while the application stays busy.
const windowLimit = 3 * time.Minute

func (r *replay) patience(a action.Action) time.Duration {
	return max(cmp.Or(r.options.Patience, 10*time.Second), r.pause(a))
}

// awaitWindow waits until the action's window is ready for it, and returns the action as it applies there.
func (r *replay) awaitWindow(ctx context.Context, a action.Action) (action.Action, error) {
	round := 250 * time.Millisecond // of idleness, in each call of rest
	if r.previous != nil && r.previous.Kind == action.Move {
		round *= 2 // A menu opens under a resting pointer only after a delay.
	}
	// A title may hold a date or a path that differs in this run, but more often it is just about to change.
	titlePatience := min(max(r.pause(a), time.Second), 5*time.Second)
	deadline := time.Now().Add(windowLimit)
	for idle := time.Duration(0); ; idle += round {
		if err := r.rest(ctx, round); err != nil || a.Window == nil {
			return a, err
		}
		windows, err := r.driver.conn.Windows()
		if err != nil {
			return a, err
		}
		w, found := r.choose(windows, *a.Window, idle >= titlePatience)
		moved := a
		if found {
			moved = translate(a, w)
		}
		switch {
		case found && r.misshapen(a, w) && idle < titlePatience+time.Second:
			r.driver.conn.Place(w, r.room(w, a))
		case found && r.receives(w, moved, windows):
			r.accept(*a.Window, w)
			return moved, nil
		case idle >= r.patience(a) || time.Now().After(deadline):
			return a, absence(*a.Window, found, windows)
		case found && idle >= time.Second:
			// The demonstrator must have switched windows by some means that was not recorded.
			r.driver.conn.Activate(w)
		}
	}
}

// choose finds the topmost window with the wanted title or, with anyTitle, the topmost of the wanted kind.
func (r *replay) choose(windows []x11.Window, want action.Window, anyTitle bool) (best x11.Window, found bool) {
	standIn, hasStandIn := r.standIns[want]
	for _, w := range slices.Backward(windows) {
		if want.Class != "" && !strings.EqualFold(w.Class, want.Class) || w.Type == "splash" {
			continue
		}
		if want.Title != "" && plain(w.Title) == plain(want.Title) || hasStandIn && w.Title == standIn && w.IsDialog() == want.Dialog {
			return w, true
		}
		// A script written by hand gives no class, and only a part of the title.
		partial := want.Class == "" && strings.Contains(plain(w.Title), plain(want.Title))
		akin := w.IsDialog() == want.Dialog && (want.Title == "" || want.Class != "" && anyTitle && couldStandIn(w, want))
		if !found && (partial && want.Title != "" || akin) {
			best, found = w, true
		}
	}
	return best, found
}

// couldStandIn keeps one dialog, such as an error message, from being taken for another.
func couldStandIn(w x11.Window, want action.Window) bool {
	near := func(a, b int) bool { return 4*max(a-b, b-a) <= b }
	shared := slices.ContainsFunc(strings.Fields(plain(want.Title)), func(word string) bool {
		return slices.Contains(strings.Fields(plain(w.Title)), word)
	})
	return !want.Dialog || shared || near(w.Bounds.Dx(), want.Width) && near(w.Bounds.Dy(), want.Height)
}

// plain drops the marks that come and go in a title, such as the star of an unsaved document.
func plain(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.Join(words, " "))
}

func (r *replay) accept(want action.Window, w x11.Window) {
	if r.standIns == nil {
		r.standIns = map[action.Window]string{}
	}
	r.standIns[want] = w.Title
}

// receives reports whether the action would reach the window.
func (r *replay) receives(w x11.Window, a action.Action, windows []x11.Window) bool {
	if len(a.Points) == 0 {
		active, ok := r.driver.conn.Active()
		return ok && active.ID == w.ID
	}
	at := image.Point(a.Points[0])
	if slices.ContainsFunc(r.driver.conn.Popups(), func(p x11.Window) bool { return at.In(p.Bounds) }) {
		return true
	}
	for _, other := range slices.Backward(windows) {
		if !other.Hidden && at.In(other.Frame) {
			return other.ID == w.ID || !at.In(w.Frame)
		}
	}
	return true
}

// misshapen reports whether a window must be resized or moved before recorded points mean the same in it,
// as happens when the demonstration was made on another desktop.
func (r *replay) misshapen(a action.Action, w x11.Window) bool {
	if len(a.Points) == 0 || a.Window.Width == 0 {
		return false
	}
	offScreen := slices.ContainsFunc(translate(a, w).Points, func(p action.Point) bool {
		return !image.Point(p).In(r.driver.conn.Bounds())
	})
	return offScreen || !w.Fixed && w.Bounds.Size() != image.Pt(a.Window.Width, a.Window.Height)
}

// room is where a window fits best at its recorded size. One from a larger screen hangs over the edge,
// as far as it must for the action's points to show.
func (r *replay) room(w x11.Window, a action.Action) image.Rectangle {
	const margin = 40
	want, screen, border := *a.Window, r.driver.conn.Bounds(), w.Bounds.Min.Sub(w.Frame.Min)
	x := max(border.X, min(want.X, screen.Dx()-want.Width))
	y := max(border.Y, min(want.Y, screen.Dy()-want.Height))
	for _, p := range a.Points {
		x, y = min(x, screen.Dx()-margin-(p.X-want.X)), min(y, screen.Dy()-margin-(p.Y-want.Y))
	}
	return image.Rect(x, y, x+want.Width, y+want.Height)
}

// translate moves an action's points with its window.
func translate(a action.Action, w x11.Window) action.Action {
	if a.Window.Width == 0 {
		return a
	}
	offset := w.Bounds.Min.Sub(image.Pt(a.Window.X, a.Window.Y))
	a.Points = slices.Clone(a.Points)
	for i, p := range a.Points {
		a.Points[i] = action.Point(image.Point(p).Add(offset))
	}
	return a
}

func absence(want action.Window, exists bool, windows []x11.Window) error {
	fault := "did not appear"
	if exists {
		fault = "did not come to the front"
	}
	if len(windows) == 0 {
		return fmt.Errorf("%s %s; no window is open", want, fault)
	}
	top := windows[len(windows)-1]
	return fmt.Errorf("%s %s; in front is %s", want, fault, action.Window{Class: top.Class, Title: top.Title, Dialog: top.IsDialog()})
}
