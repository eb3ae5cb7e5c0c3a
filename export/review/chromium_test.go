package review

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rea/internal/testkit/testenv"
)

// A browser is a headless Chromium with one tab, driven over its DevTools pipe.
type browser struct {
	t        testing.TB
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	session  string
	lastID   int
	home     string // the address of the page
	// complaints are the page's errors, and its requests for anything but itself.
	complaints []string
}

type object = map[string]any

func startBrowser(t testing.TB) *browser {
	profile := testenv.Must(os.MkdirTemp("", "rea-chromium-"))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root without it.
	}
	theirCommands, commands, err := os.Pipe()
	testenv.Must(0, err)
	replies, theirReplies, err := os.Pipe()
	testenv.Must(0, err)
	cmd := exec.Command(testenv.Program(t, "chromium"), args...)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	testenv.Must(0, cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // which tells Chromium to quit
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		replies.Close()
		_ = os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", object{"targetId": target["targetId"], "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Network", "Log", "Runtime"} {
		b.call(domain+".enable", object{})
	}
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return b
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	testenv.Must(b.commands.Write(append(testenv.Must(json.Marshal(command)), 0)))
	testenv.Must(0, b.replies.SetReadDeadline(time.Now().Add(2*time.Minute)))
	for {
		text := strings.TrimSuffix(testenv.Must(b.reader.ReadString(0)), "\x00")
		var reply struct {
			ID            int
			Method        string
			Result, Error object
			Params        struct{ Request struct{ URL string } }
		}
		testenv.Must(0, json.Unmarshal([]byte(text), &reply))
		url := reply.Params.Request.URL
		switch {
		case reply.Error != nil:
			b.t.Fatalf("%s: %v", method, reply.Error)
		case reply.ID == b.lastID:
			return reply.Result
		case reply.Method == "Log.entryAdded", reply.Method == "Runtime.exceptionThrown",
			url != "" && !strings.HasPrefix(url, "data:") && !strings.HasPrefix(url, b.home):
			b.complaints = append(b.complaints, text)
		}
	}
}

func (b *browser) open(html string, width int, scheme string) {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "page.html")
	testenv.Must(0, os.WriteFile(file, []byte(html), 0o644))
	b.visit("file://"+file, width, scheme)
}

func (b *browser) visit(address string, width int, scheme string) {
	b.t.Helper()
	b.home = address
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
	b.call("Page.navigate", object{"url": address})
	b.expect(`location.href === "` + address + `" && document.readyState === "complete"`)
}

// click presses the mouse on the middle of an element, as a person would.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.expect(`document.querySelector('` + selector + `').scrollIntoView({block: "center"}), true`)
	box := b.call("Runtime.evaluate", object{"returnByValue": true, "expression": `document.querySelector('` + selector + `').getBoundingClientRect().toJSON()`})
	at := box["result"].(object)["value"].(object)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "button": "left", "clickCount": 1, "x": at["x"].(float64) + 8, "y": at["y"].(float64) + 8})
	}
}

func (b *browser) write(text string) { b.call("Input.insertText", object{"text": text}) }

// expect waits for a JavaScript expression to be true.
func (b *browser) expect(expression string) {
	b.t.Helper()
	var result object
	for limit := time.Now().Add(time.Minute); time.Now().Before(limit); time.Sleep(20 * time.Millisecond) {
		result = b.call("Runtime.evaluate", object{"expression": expression})["result"].(object)
		if result["value"] == true {
			return
		}
	}
	b.t.Fatalf("%s gives %v", expression, result)
}

func (b *browser) press(key string) {
	event := object{"type": "keyDown", "key": key, "text": key}
	if code, named := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}[key]; named {
		event["windowsVirtualKeyCode"], event["text"] = code, string(rune(code))
	}
	b.call("Input.dispatchKeyEvent", event)
	b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
}

// tabTo presses Tab until the focus is on an element that selector matches.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 200 {
		b.press("Tab")
		if b.call("Runtime.evaluate", object{"expression": `document.activeElement.matches('` + selector + `')`})["result"].(object)["value"] == true {
			return
		}
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}
