package action

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rea/internal/fault"
)

const script = `version 1
wait 1500ms

window "memo.abw" of "Abiword" at 260,-3 760x520
key Control+o                                   @1.056s
key ArrowRight x79
key Control+Plus
key "@"
click 10,20 right x2 with Control+Shift
drag 1,2 3,4 5,6 middle for 300ms
scroll down 5,6 x4

dialog "Open \"日本\""
type "a \"b\" # c\\\n\t@1s"
pointer_move 7,8
pointer_down
pointer_up 9,9 back
keyboard_down Shift+Space for 20ms
keyboard_up                                     @61.000s

window any
gap
`

func TestAScriptComesBackAsItWasWritten(t *testing.T) {
	actions, err := Parse([]byte(script))
	if got := string(Format(actions)); err != nil || got != script {
		t.Fatalf("%v\n%s", err, got)
	}
	want := Action{Kind: Key, Keys: []string{"Control", "o"}, AtMS: 1056,
		Window: &Window{Class: "Abiword", Title: "memo.abw", X: 260, Y: -3, Width: 760, Height: 520}}
	if !reflect.DeepEqual(actions[1], want) || !reflect.DeepEqual(Typed(actions), []string{"a \"b\" # c\\\n\t@1s"}) {
		t.Errorf("got %+v, typing %q", actions[1], Typed(actions))
	}
}

func TestScriptsAsEditorsSaveThem(t *testing.T) {
	windows := strings.ReplaceAll(script, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(script)
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + script, "CRLF": windows, "UTF-16LE": little, "UTF-16BE": big, "no last newline": strings.TrimSpace(script),
	} {
		if actions, err := Parse([]byte(saved)); err != nil || string(Format(actions)) != script {
			t.Errorf("%s: %v\n%s", name, err, Format(actions))
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	for line, want := range map[string]string{
		"key ctrl+s  # save": "key Control+s",
		"\tKey RETURN":       "key Enter",
		"key Control++":      "key Control+Plus",
		"key Ctrl+S":         "key Control+s",
		"key Ctrl+Shift+S":   "key Control+Shift+s",
		"key S":              "key S",
		"WAIT 2S":            "wait 2000ms",
		"key x x3":           "key x x3",
		"click 10 20":        "click 10,20",
		"drag 1, 2 3, 4":     "drag 1,2 3,4",
		"wait 1.5s":          "wait 1500ms",
		"wait 250":           "wait 250ms",
	} {
		if actions, err := Parse([]byte(line)); err != nil || actions[0].String() != want {
			t.Errorf("%q: got %v, %v", line, actions, err)
		}
	}
}

func TestAnAgentsCapitalIsWrittenWithItsShift(t *testing.T) {
	if got := (Action{Kind: Key, Keys: []string{"Control", "S"}}).String(); got != "key Control+Shift+s" {
		t.Errorf("got %s", got)
	}
}

func TestErrorsNameTheLineAndTheFix(t *testing.T) {
	for line, want := range map[string]string{
		"clik 1,2":         `did you mean "click"?`,
		"key Contrl+s":     `did you mean "Control"?`,
		"click 1,2 rihgt":  `did you mean "right"?`,
		"scroll donw":      `did you mean "down"?`,
		"key Control s":    "one chord",
		"type hello":       "double quotes",
		`type "open`:       "not closed",
		`type "\x1b"`:      "U+001B",
		"click 1,2 x4":     "the most is 3",
		"click -1,2":       "outside any screen",
		"drag 1,2":         "the least is 2",
		"wait 1.5":         "1.5s",
		"type \"caf\xe9\"": "UTF-8",
		"k\x00e\x00y\x00":  "UTF-8",
		"type “curly”":     "double quotes",
		"vrsion 1":         `did you mean "version"?`,
		"wait soon":        "500ms",
		"window Untitled1": `"TITLE"`,
		"version 2":        "upgrade rea",
	} {
		_, err := Parse([]byte("key a\n\n" + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error()+fault.Of(err).Hint, want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(script))
	for line := range strings.Lines(script) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		actions, err := Parse(data)
		if err != nil {
			return
		}
		if again, err := Parse(Format(actions)); err != nil || !reflect.DeepEqual(again, actions) {
			t.Fatalf("%v\n%s\nwas %+v\nnow %+v", err, Format(actions), actions, again)
		}
	})
}
