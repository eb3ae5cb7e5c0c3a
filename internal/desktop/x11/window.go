package x11

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Window is a top-level window as it was when it was read.
type Window struct {
	ID              uint32
	Class, Instance string
	Title           string
	// Pid is what the application says of itself, so in a sandbox it is the sandbox's number. Zero is unknown.
	Pid int
	// Type is the EWMH window type in lower case: "normal", "dialog", "splash", "popup_menu" and so on.
	Type string
	// Bounds is the inside of the window on the screen, and Frame the same with its decoration.
	Bounds, Frame image.Rectangle

	Transient   bool // belongs to another window
	SkipTaskbar bool
	Fixed       bool // cannot be resized
	Undecorated bool
	Hidden      bool // minimised
	Popup       bool // bypasses the window manager, as a menu or a tooltip does
}

// IsDialog reports whether the window serves another one.
func (w Window) IsDialog() bool {
	return w.Type == "dialog" || w.Transient
}

var windowTypes = []string{
	"normal", "dialog", "splash", "utility", "toolbar", "menu", "dropdown_menu", "popup_menu",
	"tooltip", "notification", "combo", "dnd", "dock", "desktop",
}

// HasManager reports whether a window manager that lists its windows is running.
func (c *Conn) HasManager() bool { return c.ManagerSupports("_NET_CLIENT_LIST") }

// ManagerSupports reports whether the window manager claims an EWMH feature.
func (c *Conn) ManagerSupports(feature string) bool {
	return slices.Contains(c.property(c.Root, "_NET_SUPPORTED").numbers(), uint32(c.atom(feature)))
}

// Windows returns the managed windows, from the bottom of the stack to the top.
func (c *Conn) Windows() ([]Window, error) {
	ids := c.property(c.Root, "_NET_CLIENT_LIST_STACKING").numbers()
	if len(ids) == 0 {
		ids = c.property(c.Root, "_NET_CLIENT_LIST").numbers()
	}
	var windows []Window
	for _, id := range ids {
		if w, ok := c.Window(id); ok {
			windows = append(windows, w)
		}
	}
	return windows, c.Sync()
}

// Popups returns the menus, tooltips and the like that are on the screen, from the bottom to the top.
func (c *Conn) Popups() []Window {
	tree, err := xproto.QueryTree(c.X, c.Root).Reply()
	if err != nil {
		return nil
	}
	cookies := make([]xproto.GetWindowAttributesCookie, len(tree.Children))
	for i, child := range tree.Children {
		cookies[i] = xproto.GetWindowAttributes(c.X, child)
	}
	var popups []Window
	for i, cookie := range cookies {
		a, err := cookie.Reply()
		if err != nil || !a.OverrideRedirect || a.MapState != xproto.MapStateViewable || a.Class == xproto.WindowClassInputOnly {
			continue
		}
		if w, ok := c.Window(uint32(tree.Children[i])); ok && w.Bounds.Overlaps(c.Bounds()) {
			w.Popup = true
			popups = append(popups, w)
		}
	}
	return popups
}

// Active returns the window that has the keyboard.
func (c *Conn) Active() (Window, bool) {
	ids := c.property(c.Root, "_NET_ACTIVE_WINDOW").numbers()
	if len(ids) == 0 || ids[0] == 0 {
		return Window{}, false
	}
	return c.Window(ids[0])
}

// TopLevel returns the id of the managed window that a window is, is part of, or frames. It is zero if there is none.
func (c *Conn) TopLevel(id uint32) uint32 {
	for w := xproto.Window(id); w > xproto.InputFocusPointerRoot && w != c.Root; {
		tree, err := xproto.QueryTree(c.X, w).Reply()
		if err != nil {
			break
		}
		if tree.Parent == c.Root {
			return c.managedIn(w)
		}
		w = tree.Parent
	}
	return 0
}

func (c *Conn) managedIn(frame xproto.Window) uint32 {
	for queue := []xproto.Window{frame}; len(queue) > 0; queue = queue[1:] {
		if len(c.property(queue[0], "WM_STATE").bytes()) > 0 {
			return uint32(queue[0])
		}
		if tree, err := xproto.QueryTree(c.X, queue[0]).Reply(); err == nil {
			slices.Reverse(tree.Children) // The application's window is most often on top.
			queue = append(queue, tree.Children...)
		}
	}
	return 0
}

// Window reads one window. It reports false if the window has gone.
func (c *Conn) Window(id uint32) (Window, bool) {
	x := xproto.Window(id)
	// Ask for everything before reading anything, to pay for one round trip.
	class, title, oldTitle := c.property(x, "WM_CLASS"), c.property(x, "_NET_WM_NAME"), c.property(x, "WM_NAME")
	pid, types, state := c.property(x, "_NET_WM_PID"), c.property(x, "_NET_WM_WINDOW_TYPE"), c.property(x, "_NET_WM_STATE")
	owner, sizes := c.property(x, "WM_TRANSIENT_FOR"), c.property(x, "WM_NORMAL_HINTS")
	motif, extents := c.property(x, "_MOTIF_WM_HINTS"), c.property(x, "_NET_FRAME_EXTENTS")
	originCookie := xproto.TranslateCoordinates(c.X, x, c.Root, 0, 0)
	size, sizeErr := xproto.GetGeometry(c.X, xproto.Drawable(x)).Reply()
	origin, originErr := originCookie.Reply()
	if sizeErr != nil || originErr != nil {
		return Window{}, false
	}

	w := Window{ID: id, Title: title.text(), Transient: len(owner.numbers()) > 0}
	if w.Title == "" {
		w.Title = oldTitle.text()
	}
	w.Instance, w.Class, _ = strings.Cut(strings.TrimRight(class.text(), "\x00"), "\x00")
	if pids := pid.numbers(); len(pids) > 0 {
		w.Pid = int(pids[0])
	}
	w.Type = c.windowType(types.numbers(), w.Transient)
	states := state.numbers()
	w.SkipTaskbar = slices.Contains(states, uint32(c.atom("_NET_WM_STATE_SKIP_TASKBAR")))
	w.Hidden = slices.Contains(states, uint32(c.atom("_NET_WM_STATE_HIDDEN")))
	w.Fixed, w.Undecorated = fixedSize(sizes.numbers()), undecorated(motif.numbers())
	w.Bounds = image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(origin.DstX), int(origin.DstY)))
	w.Frame = framed(w.Bounds, extents.numbers())
	return w, true
}

func (c *Conn) windowType(atoms []uint32, transient bool) string {
	for _, atom := range atoms {
		for _, name := range windowTypes {
			if atom == uint32(c.atom("_NET_WM_WINDOW_TYPE_"+strings.ToUpper(name))) {
				return name
			}
		}
	}
	if transient {
		return "dialog"
	}
	return "normal"
}

func fixedSize(hints []uint32) bool {
	const hasMinAndMax = 1<<4 | 1<<5
	return len(hints) > 8 && hints[0]&hasMinAndMax == hasMinAndMax && hints[5] == hints[7] && hints[6] == hints[8]
}

func undecorated(hints []uint32) bool {
	const hasDecorations = 1 << 1
	return len(hints) > 2 && hints[0]&hasDecorations != 0 && hints[2] == 0
}

func framed(inside image.Rectangle, extents []uint32) image.Rectangle {
	if len(extents) < 4 {
		return inside
	}
	left, right, top, bottom := int(extents[0]), int(extents[1]), int(extents[2]), int(extents[3])
	return image.Rect(inside.Min.X-left, inside.Min.Y-top, inside.Max.X+right, inside.Max.Y+bottom)
}

// property is a requested property, to be read once. A missing one reads as empty.
type property struct{ cookie xproto.GetPropertyCookie }

func (c *Conn) property(w xproto.Window, name string) property {
	const maxWords = 4096
	return property{xproto.GetProperty(c.X, false, w, c.atom(name), xproto.GetPropertyTypeAny, 0, maxWords)}
}

func (p property) bytes() []byte {
	reply, err := p.cookie.Reply()
	if err != nil {
		return nil
	}
	return reply.Value[:min(len(reply.Value), int(reply.ValueLen)*int(reply.Format)/8)]
}

func (p property) numbers() []uint32 {
	var numbers []uint32
	for data := p.bytes(); len(data) >= 4; data = data[4:] {
		numbers = append(numbers, xgb.Get32(data))
	}
	return numbers
}

// text reads UTF-8, or else the Latin-1 of the older properties.
func (p property) text() string {
	data := p.bytes()
	if utf8.Valid(data) {
		return string(data)
	}
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
	}
	return string(runes)
}
