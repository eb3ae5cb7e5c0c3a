package action

import (
	"encoding/json"
	"image"
	"strings"
	"testing"

	"rea/internal/fault"
)

func lines(actions []Action) string {
	var all []string
	for _, a := range actions {
		all = append(all, a.String())
	}
	return strings.Join(all, "; ")
}

func TestCallsAsModelsEmitThem(t *testing.T) {
	for emitted, want := range map[string]string{
		`{"action": "key", "text": "ctrl+Home"}`:                                      "key Control+Home",
		`{"action": "key", "text": "ctrl + S"}`:                                       "key Control+s",
		`{"action": "key", "text": "Page_Down", "repeat": 3}`:                         "key PageDown x3",
		`{"action": "key", "text": "Page Down"}`:                                      "key PageDown",
		`{"action": "key", "text": "KP_Enter KP_7 Control_L+minus ISO_Left_Tab A"}`:   "key Enter; key 7; key Control+-; key Shift+Tab; key A",
		`{"action": "hold_key", "text": "shift", "duration": 0.5}`:                    "keyboard_down Shift for 500ms",
		`{"action": "type", "text": "a\r\nb"}`:                                        `type "a\nb"`,
		`{"action": "triple_click", "coordinate": [1.6, 2], "text": "ctrl+shift"}`:    "click 2,2 x3 with Control+Shift",
		`{"action": "right_click", "coordinate": null}`:                               "click right",
		`{"action": "left_click_drag", "coordinate": [3, 4]}`:                         "pointer_down; pointer_move 3,4; pointer_up",
		`{"action": "scroll", "scroll_direction": "up", "scroll_amount": 0}`:          "",
		`{"type": "tool_use", "name": "wait", "input": {"duration": 2}}`:              "wait 2000ms",
		`{"type": "tool_use", "name": "computer", "input": {"action": "left_click"}}`: "click",

		`{"type": "keypress", "keys": ["CTRL", "SHIFT", "S"]}`:                             "key Control+Shift+s",
		`{"type": "keypress", "keys": ["A"]}`:                                              "key a",
		`{"type": "click", "button": "wheel", "x": 1, "y": 2, "keys": null}`:               "click 1,2 middle",
		`{"type": "drag", "path": [{"x": 1, "y": 2}, [3, 4]]}`:                             "drag 1,2 3,4",
		`{"type": "scroll", "x": 1, "y": 2, "scroll_x": -20, "scroll_y": 540}`:             "scroll down 1,2 x5; scroll left 1,2 x1",
		`{"type": "move", "x": 1, "y": 2, "keys": ["ALT"]}`:                                "keyboard_down Alt; pointer_move 1,2; keyboard_up Alt",
		`{"type": "computer_call", "action": {"type": "wait"}, "actions": null}`:           "wait 1000ms",
		`{"type": "computer_call", "actions": [{"type": "type", "text": "a"}], "id": "c"}`: `type "a"`,
		`[{"type": "keypress", "keys": ["ESC"]}, {"type": "screenshot"}]`:                  "key Escape",
	} {
		if call, err := ParseCall([]byte(emitted)); err != nil || lines(call.Actions) != want {
			t.Errorf("%s gives %q (%v), want %q", emitted, lines(call.Actions), err, want)
		}
	}
	if call, _ := ParseCall([]byte(`{"action": "zoom", "region": [1, 2, 30, 40]}`)); call.Zoom != image.Rect(1, 2, 30, 40) {
		t.Errorf("a zoom gives %+v", call)
	}
}

func TestABadCallTellsTheModelWhatToMend(t *testing.T) {
	for emitted, want := range map[string]string{
		`"click"`:                             "left_click",
		`{}`:                                  "left_click",
		`[[[[[[[{"type": "wait"}]]]]]]]`:      "not an action",
		`{"action": "left_clik"}`:             `did you mean "left_click"?`,
		`{"action": "key", "text": "ctlr+s"}`: `"ctlr" is not a key`,
		`{"action": "key"}`:                   "key needs text",
		`{"action": "left_click", "coordinate": "[1, 2]"}`:   "coordinate cannot be given as a JSON string",
		`{"action": "left_click", "coordinate": [1]}`:        "coordinate is [x, y]",
		`{"action": "left_click", "coordinate": [1e300, 1]}`: "outside any screen",
		`{"action": "scroll", "scroll_amount": 0}`:           "a direction is missing",
		`{"action": "zoom", "region": [5, 5, 1, 1]}`:         "top left",
		`{"action": "wait", "duration": 1000}`:               "the most is 60000",
		`{"type": "click", "x": 1}`:                          "click needs x and y",
		`{"type": "drag", "path": [{"x": 1}, {"x": 2}]}`:     "without x and y",
		`{"type": "keypress", "keys": []}`:                   "too few keys",
	} {
		if _, err := ParseCall([]byte(emitted)); err == nil || !strings.Contains(err.Error()+fault.Of(err).Hint, want) {
			t.Errorf("%s gives %v, want %q", emitted, err, want)
		}
	}
}

func TestAnthropicsSpellingReadsBack(t *testing.T) {
	script := []string{
		"key Control+Shift+s", "key ArrowRight x79", "key Control+Plus", "key Space", `type "2:30 PM\n"`, "wait 1500ms",
		"click 1,2", "click 1,2 x2", "click 1,2 right with Alt", "drag 1,2 3,4", "scroll down 5,6 x2", "pointer_move 1,2",
		"pointer_down 1,2", "keyboard_down Shift for 2000ms",
	}
	for _, name := range keyNames {
		script = append(script, "key "+strings.Replace(name, "Meta", "Super", 1))
	}
	for _, line := range script {
		actions, _ := Parse([]byte(line))
		spelled, err := actions[0].Anthropic()
		emitted, _ := json.Marshal(spelled)
		if call, _ := ParseCall(emitted); err != nil || lines(call.Actions) != line {
			t.Errorf("%q is emitted as %s (%v), which reads as %q", line, emitted, err, lines(call.Actions))
		}
	}
	if spelled, err := (Action{Kind: KeyDown, Keys: []string{"Shift"}}).Anthropic(); err == nil {
		t.Errorf("a key that stays down is spelled %+v", spelled)
	}
}
