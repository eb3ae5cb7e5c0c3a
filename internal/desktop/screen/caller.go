package screen

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"strings"
	"sync"
	"time"

	"rea/internal/desktop/action"
	"rea/internal/fault"
)

// Caller is one client's use of the tools. Its points refer to its own latest screenshot.
type Caller struct {
	// Before, unless nil, is called as an action is about to be performed. An error refuses the action.
	Before func(context.Context, action.Action) error
	// ModelKeys also takes keys as models spell them, such as "ctrl+s". agentenv's own tools refuse those.
	ModelKeys bool

	driver *Driver

	mu     sync.Mutex
	latest *frame
	own    int // its actions since that frame
}

// NewCaller returns a caller whose points, until its first screenshot, are the screen's pixels.
func (d *Driver) NewCaller() *Caller {
	return &Caller{driver: d, latest: &frame{area: d.conn.Bounds(), inputs: d.frames.countInputs(0)}}
}

// Result is what a tool answers.
type Result struct {
	Summary    string
	Structured map[string]any
	Image      []byte // nil if no screenshot was taken
	MIME       string
	// Action is what the call did, in screen pixels. It is nil for a call that only looked.
	Action *action.Action
}

// Call runs the tool with a name from Tools. A refusal is a *ToolError.
func (c *Caller) Call(ctx context.Context, name string, input json.RawMessage) (result Result, err error) {
	if !isTool(name) {
		return Result{}, &ToolError{unsupported, fault.Invalid("there is no tool %q", name).WithHint("%s", fault.Suggest(name, toolNames()))}
	}
	args, err := parseArguments(input)
	if err != nil {
		return Result{}, err
	}
	if c.ModelKeys {
		args.Keys, args.Modifiers = respelled(args.Keys), respelled(args.Modifiers)
	}
	switch kind := strings.TrimPrefix(name, toolPrefix); kind {
	case "screenshot":
		result, err = c.screenshot(ctx, args)
	case "pointer_position":
		result, err = c.pointerPosition(args)
	case "pointer_list":
		pointer := map[string]any{"id": "default", "kind": "foreground", "label": "The pointer", "default": true}
		result = Result{Summary: "1 pointer: default", Structured: map[string]any{"pointers": []any{pointer}}}
	default:
		result, err = c.act(ctx, action.Kind(kind), args)
	}
	if err != nil {
		return Result{}, err
	}
	result.Structured["summary"] = result.Summary
	return result, nil
}

func (c *Caller) frame(id string) (*frame, error) {
	if id != "" {
		return c.driver.frames.get(id)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest, nil
}

func (c *Caller) act(ctx context.Context, kind action.Kind, args arguments) (Result, error) {
	f, err := c.frame(args.FrameID)
	if err != nil {
		return Result{}, err
	}
	a, err := args.action(kind, f)
	if err != nil {
		return Result{}, err
	}
	if err := a.Validate(); err != nil {
		return Result{}, &ToolError{invalidArgument, err}
	}
	if c.Before != nil {
		if err := c.Before(ctx, a); err != nil {
			return Result{}, &ToolError{unsupported, err}
		}
	}
	if err := c.driver.Do(ctx, a); err != nil {
		return Result{}, err
	}
	result := Result{Summary: summary(a), Action: &a, Structured: map[string]any{"waited_ms": a.DurationMS}}
	if kind != action.Wait {
		result.Structured = map[string]any{"applied": "yes", "delivery": "foreground", "others_since_frame": c.countOthers()}
	}
	if !args.Screenshot {
		return result, nil
	}
	if f, _, err = c.capture(ctx); err != nil {
		return Result{}, err
	}
	result.Summary += ", then captured " + f.String()
	result.Structured["frame"], result.Image, result.MIME = c.describe(f), f.png, "image/png"
	return result, nil
}

// summary never repeats typed text, which may be a secret.
func summary(a action.Action) string {
	if a.Kind == action.Type {
		return fmt.Sprintf("Typed %d characters", len([]rune(a.Text)))
	}
	return "Done: " + a.String()
}

// countOthers counts an action of this caller's, and returns how many others have acted since its latest frame.
func (c *Caller) countOthers() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.own++
	return max(0, c.driver.frames.countInputs(1)-c.latest.inputs-c.own)
}

func (c *Caller) capture(ctx context.Context) (*frame, *image.RGBA, error) {
	if err := c.driver.WaitIdle(ctx); err != nil {
		return nil, nil, err
	}
	inputs := c.driver.frames.countInputs(0)
	picture, err := c.driver.picture()
	if err != nil {
		return nil, nil, err
	}
	f := &frame{area: picture.Rect, png: encodePNG(picture), taken: time.Now(), inputs: inputs}
	c.driver.frames.add(f)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.own = f, 0
	return f, picture, nil
}

func (c *Caller) crop(ctx context.Context, args arguments) (*frame, *image.RGBA, error) {
	parent, err := c.frame(args.FrameID)
	if err == nil && parent.png == nil {
		parent, _, err = c.capture(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	s, err := args.space(parent)
	if err != nil {
		return nil, nil, err
	}
	box, err := s.region(args.Region)
	if err != nil {
		return nil, nil, err
	}
	whole, err := parent.picture()
	if err != nil {
		return nil, nil, err
	}
	part := asRGBA(whole.SubImage(box))
	f := &frame{parent: parent.id, area: box.Add(parent.area.Min), png: encodePNG(part), taken: parent.taken, inputs: parent.inputs}
	c.driver.frames.add(f)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest = f
	return f, part, nil
}

func (c *Caller) screenshot(ctx context.Context, args arguments) (Result, error) {
	quality, err := args.jpegQuality()
	if err != nil {
		return Result{}, err
	}
	var f *frame
	var picture *image.RGBA
	switch {
	case args.Region != nil:
		f, picture, err = c.crop(ctx, args)
	case args.FrameID != "":
		err = refuse(invalidArgument, "frame_id names the frame that a region is cut from; give a region too")
	default:
		f, picture, err = c.capture(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Structured: c.describe(f), Image: f.png, MIME: "image/png"}
	result.Summary = "Captured " + f.String()
	if quality != 0 {
		var file bytes.Buffer
		err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality})
		result.Image, result.MIME = file.Bytes(), "image/jpeg"
	}
	return result, err
}

func (c *Caller) describe(f *frame) map[string]any {
	screen := c.driver.conn.Bounds()
	fields := map[string]any{
		"frame_id": f.id, "width": f.area.Dx(), "height": f.area.Dy(), "captured_at": f.taken.UTC().Format(time.RFC3339Nano),
		"display": map[string]any{"width": screen.Dx(), "height": screen.Dy(), "scale": 1},
	}
	if f.parent != "" {
		fields["parent_frame_id"] = f.parent
	}
	return fields
}

func (c *Caller) pointerPosition(args arguments) (Result, error) {
	f, frameErr := c.frame(args.FrameID)
	at, err := c.driver.Pointer()
	if err = cmp.Or(frameErr, err); err != nil {
		return Result{}, err
	}
	fields := map[string]any{"screen": map[string]any{"x": at.X, "y": at.Y}}
	text := fmt.Sprintf("The pointer is at (%d, %d) on the screen", at.X, at.Y)
	if in := at.Sub(f.area.Min); f.id != "" {
		text += fmt.Sprintf(", which is (%d, %d) in %s", in.X, in.Y, f.id)
		maps.Copy(fields, map[string]any{"frame_id": f.id, "x": in.X, "y": in.Y, "inside_frame": at.In(f.area)})
	}
	return Result{Summary: text, Structured: fields}, nil
}
