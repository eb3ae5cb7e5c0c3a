package screen_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

func (d desk) call(c *screen.Caller, tool, args string) screen.Result {
	d.Helper()
	result, err := c.Call(d.Context(), "computer_"+tool, json.RawMessage(args))
	if err != nil {
		d.Fatalf("%s %s: %v", tool, args, err)
	}
	return result
}

func decode(d desk, result screen.Result) image.Image {
	d.Helper()
	picture, format, err := image.Decode(bytes.NewReader(result.Image))
	if err != nil || "image/"+format != result.MIME {
		d.Fatalf("a %s as %s: %v", format, result.MIME, err)
	}
	return picture
}

func TestPointsFollowEachCallersFrame(t *testing.T) {
	d := newDesk(t)
	conn := testenv.Must(x11.Open(d.box.Display()))
	defer conn.Close()
	patch := testenv.Must(xproto.NewWindowId(conn.X))
	xproto.CreateWindow(conn.X, 0, patch, conn.Root, 110, 220, 1, 1, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBackPixel|xproto.CwOverrideRedirect, []uint32{0xc86432, 1})
	if err := xproto.MapWindowChecked(conn.X, patch).Check(); err != nil {
		t.Fatal(err)
	}

	one, other := d.driver.NewCaller(), d.driver.NewCaller()
	d.call(one, "screenshot", `{}`)
	crop := d.call(one, "screenshot", `{"region":[100,200,300,300]}`)
	if picture := decode(d, crop); picture.Bounds().Dx() != 200 || picture.At(10, 20) != (color.RGBA{0xc8, 0x64, 0x32, 0xff}) ||
		crop.Structured["parent_frame_id"] != "f1" {
		t.Errorf("the crop is %v with %v at the patch: %v", picture.Bounds(), picture.At(10, 20), crop.Structured)
	}
	for _, step := range []struct {
		caller *screen.Caller
		args   string
		want   image.Point
	}{
		{one, `{"x":10.9,"y":20}`, image.Pt(110, 220)},
		{other, `{"x":10,"y":20}`, image.Pt(10, 20)},
		{one, `{"x":10,"y":21,"frame_id":"f1"}`, image.Pt(10, 21)},
		{one, `{"x":1000,"y":500,"space":"norm"}`, image.Pt(299, 250)},
		{other, `{"x":5,"y":5,"space":"norm","norm_scale":10}`, image.Pt(640, 400)},
	} {
		d.call(step.caller, "pointer_move", step.args)
		if got := testenv.Must(d.driver.Pointer()); got != step.want {
			t.Errorf("%s went to %v, want %v", step.args, got, step.want)
		}
	}
	if got := d.call(one, "pointer_position", `{}`).Structured; got["x"] != 540 || got["inside_frame"] != false {
		t.Errorf("position: %v", got)
	}
	click := d.call(one, "click", `{"screenshot":true}`)
	if click.Structured["others_since_frame"] != 2 || decode(d, click).Bounds().Dx() != 1280 {
		t.Errorf("click: %v", click.Structured)
	}
	decode(d, d.call(one, "screenshot", `{"format":"jpeg","quality":40}`))
}

func TestWrongCallsAreRefusedBeforeAnythingIsDone(t *testing.T) {
	d := newDesk(t)
	caller := d.driver.NewCaller()
	start := testenv.Must(d.driver.Pointer())
	for call, want := range map[string]string{
		`click {"x":1280,"y":0}`:                             "out_of_bounds",
		`click {"x":-0.5,"y":0}`:                             "out_of_bounds",
		`click {"x":1001,"y":0,"space":"norm"}`:              "out_of_bounds",
		`click {"x":1,"y":1,"frame_id":"f9"}`:                "stale_frame",
		`click {"x":1}`:                                      "both x and y",
		`click {"x":"1","y":1}`:                              "x cannot be given as string",
		`click {"x":1,"y":1,"count":0}`:                      "count is from 1 to 3",
		`click {"x":1,"y":1,"button":"rigth"}`:               `did you mean "right"?`,
		`click {"x":1,"y":1,"modifiers":["ctrl"]}`:           `did you mean "Control"?`,
		`drag {"path":[[1,1]]}`:                              "too few points",
		`drag {"path":[[1,1],[2]]}`:                          "[x, y]",
		`drag {"path":[[1,1],[2,900]]}`:                      "out_of_bounds",
		`scroll {"x":1,"y":1}`:                               "direction is missing",
		`type {"text":""}`:                                   "too few characters",
		`type {"text":"a\rb"}`:                               "U+000D",
		`type {"text":"` + strings.Repeat("é", 10001) + `"}`: "the most is 10000",
		`key {"keys":["Control+s"]}`:                         "one key to an entry",
		`key {"keys":[]}`:                                    "too few keys",
		`wait {"ms":60001}`:                                  "0 to 60000",
		`keyboard_up {}`:                                     "no key is held",
		`screenshot {"quality":50}`:                          "jpeg",
		`screenshot {"frame_id":"f1"}`:                       "give a region",
		`screenshot {"region":[5,5,5,9]}`:                    "out_of_bounds",
		`screenshot []`:                                      "not a JSON object",
		`clik {}`:                                            `did you mean "computer_click"?`,
	} {
		tool, args, _ := strings.Cut(call, " ")
		_, err := caller.Call(t.Context(), "computer_"+tool, json.RawMessage(args))
		if err == nil {
			t.Errorf("%.60s was accepted", call)
		} else if text, fields := screen.Failure(err); !strings.Contains(text, want) || fields["applied"] != "no" {
			t.Errorf("%.60s: got %s, want %s", call, text, want)
		}
	}
	if now := testenv.Must(d.driver.Pointer()); now != start {
		t.Errorf("the pointer has moved to %v", now)
	}
}

func TestEveryActionSurvivesTheWireAndFitsItsSchema(t *testing.T) {
	d := newDesk(t)
	caller := d.driver.NewCaller()
	schemas := map[string]screen.Tool{}
	for _, tool := range screen.Tools() {
		schemas[tool.Name] = tool
	}
	for _, a := range parse(`click 5,5 forward x2 with Shift
		drag 1,2 3,4 for 1ms
		scroll left 7,8 x2
		type "a"
		key Control+b x2
		wait 0ms
		pointer_move 1,1
		pointer_down back
		pointer_up 2,2 back
		keyboard_down Shift for 1ms
		keyboard_down Alt
		keyboard_up Alt`) {
		name, args := screen.ToolCall(a)
		result, err := caller.Call(t.Context(), name, testenv.Must(json.Marshal(args)))
		if err != nil || !reflect.DeepEqual(*result.Action, a) {
			t.Fatalf("%s became %v: %v", a, result.Action, err)
		}
		wantFields(t, schemas[name].Schema, args)
		wantFields(t, schemas[name].OutputSchema, result.Structured)
	}
}

func wantFields(t *testing.T, raw json.RawMessage, fields map[string]any) {
	t.Helper()
	var schema struct {
		Properties map[string]struct{ Type string }
		Required   []string
	}
	if err := json.Unmarshal(raw, &schema); err != nil {
		t.Fatal(err)
	}
	for name := range fields {
		if schema.Properties[name].Type == "" {
			t.Errorf("%s is not in %s", name, raw)
		}
	}
	for _, name := range schema.Required {
		if fields[name] == nil {
			t.Errorf("%v lacks %s", fields, name)
		}
	}
}
