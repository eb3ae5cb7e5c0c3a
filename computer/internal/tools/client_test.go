package tools

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

func TestAgentenvsOwnToolsTakeEveryAction(t *testing.T) {
	driver := exec.Command(testenv.Venv(t, "python"), "-B", "testdata/driver.py")
	printed := bufio.NewScanner(testenv.Must(driver.StdoutPipe()))
	if err := driver.Start(); err != nil || !printed.Scan() {
		t.Fatalf("the driver did not start: %v", err)
	}
	defer func() {
		_ = driver.Process.Kill()
		_ = driver.Wait()
	}()
	client := testenv.Must(Connect(t.Context(), "http://127.0.0.1:"+printed.Text()+"/mcp"))
	defer client.Close()

	for _, c := range []struct{ line, want string }{
		{"click 1,2 right x2 with Shift", "click 1 2 right 2 ['Shift']"},
		{"drag 1,2 3,4 5,6 for 20ms", "drag [(1, 2), (3, 4), (5, 6)] left 20 []"},
		{"scroll down 7,8", "scroll 7 8 down 3 []"},
		{`type "é 日本"`, "type_text é 日本"},
		{"key ctrl+Space", "press ['Control', ' ']"},
		{"pointer_move 9,9", "pointer_move 9 9"},
		{"pointer_down", "pointer_down left"},
		{"pointer_up", "pointer_up left"},
		{"keyboard_down Shift", "key_down ['Shift']"},
		{"keyboard_up Shift", "key_up ['Shift']"},
	} {
		if err := client.Do(t.Context(), testenv.Must(action.Parse([]byte(c.line)))[0]); err != nil {
			t.Fatalf("%s: %v", c.line, err)
		}
		if printed.Scan(); printed.Text() != c.want {
			t.Errorf("%s arrived as %s, want %s", c.line, printed.Text(), c.want)
		}
	}
	outside := action.Action{Kind: action.Click, Points: []action.Point{{X: 64}}}
	if err := client.Do(t.Context(), outside); err == nil || !strings.Contains(err.Error(), "out_of_bounds") {
		t.Errorf("a point off the screen gave %v", err)
	}
}
