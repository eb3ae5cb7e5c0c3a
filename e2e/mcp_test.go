package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

var (
	noFiles     = memfs.Files{}
	shoppingDoc = memfs.Files{"Documents/shopping.txt": []byte("Shopping\nbread\nmilk\n")}
	editor      = fields{"kind": "request", "desktop_entry": "org.xfce.mousepad", "install": fromArchive}
	fromArchive = fields{"kind": "archive", "package": "mousepad", "extra_packages": []string{"fonts-dejavu-core"}}
	addApples   = fields{"name": "add-apples", "prompt": `Add "six apples" as the last line of shopping.txt, and save.`}
)

// editing returns a computer that is capturing the editor on the shopping list.
func (b *builderClient) editing() buildComputer {
	c := b.computer(editor)
	c.do("add_build_files", fields{"directory": onDisk(b.t, shoppingDoc)})
	c.do("start_build_capture", fields{"arguments": []string{"~/Documents/shopping.txt"}})
	return c
}

func TestMCPBuildsABundleFromNothing(t *testing.T) {
	t.Parallel()
	b, out := startBuilder(t), onDisk(t, noFiles)
	bundle := filepath.Join(out, "bundle")

	c := b.editing()
	c.do("mark_build_checkpoint", fields{"name": "seed"})
	c.do("act_on_build_computer", fields{"action": "click", "x": 500, "y": 500, "space": "norm"})
	c.press("ctrl+End")
	c.write("six apples")
	c.press("ctrl+s")
	if end := c.do("mark_build_checkpoint", fields{"name": "end"}); !strings.Contains(end.text, "Documents/shopping.txt") {
		t.Fatalf("the save is not in the checkpoint: %s", end.text)
	}
	c.refuses("export_build_environment", fields{"task": addApples, "directory": bundle}, "stop_build_capture")
	if stopped := c.do("stop_build_capture", nil); !strings.Contains(fmt.Sprint(stopped.at("draft", "task", "checks")), "six apples") {
		t.Fatalf("the draft lacks the edit: %s", stopped.text)
	}
	if drafted := c.do("draft_build_task", addApples); drafted.at("task", "prompt") != addApples["prompt"] {
		t.Fatalf("the draft is not for the prompt: %s", drafted.text)
	}
	c.do("export_build_environment", fields{"tasks": []fields{{"task": addApples}}, "directory": bundle, "partial_credit": true})
	if !bytes.Contains(testenv.Must(os.ReadFile(filepath.Join(bundle, "rea.json"))), []byte("fonts-dejavu-core")) {
		t.Error("the request's install did not reach the bundle")
	}

	// The agent's own actions are replayed while it gives the stages.
	replayed := make(chan outcome, 1)
	go func() { replayed <- execute(exec.Command(binary, "witness", bundle)) }()
	giveStages(t, b, bundle, filepath.Join(out, "witness"))
	if got := <-replayed; got.code != 0 {
		t.Errorf("the captured actions do not hold: %s", got)
	}
	if audited := b.call("audit_build_task", fields{"bundle": bundle}); audited.at("clean") != true || fmt.Sprint(audited.at("wrong_states")) == "0" {
		t.Errorf("audit: %s", audited.text)
	}
	page := filepath.Join(out, "review.html")
	b.call("review_build_environment", fields{"bundle": bundle, "output": page})
	if !bytes.Contains(testenv.Must(os.ReadFile(page)), []byte("six apples")) {
		t.Error("the review page lacks the task")
	}
	editAndPublish(t, c, bundle, filepath.Join(out, "dataset"))
	c.do("close_build_computer", nil)
	c.refuses("act_on_build_computer", fields{"action": "screenshot"}, "start_build_computer")
	b.wantNothingLeft()
}

func editAndPublish(t *testing.T, c buildComputer, bundle, dataset string) {
	c.do("add_build_task", fields{"bundle": bundle, "task": fields{"name": "again", "prompt": "End the list with six apples."}})
	whole := c.call("edit_build_task", fields{"bundle": bundle, "action": "show", "task": "again"}).at("task").(fields)
	whole["prompt"] = "Finish the list with six apples."
	c.call("edit_build_task", fields{"bundle": bundle, "action": "update", "whole": whole})
	c.call("edit_build_task", fields{"bundle": bundle, "action": "reject", "task": "again", "home": onDisk(t, memfs.Files{"Documents/shopping.txt": []byte("six apples")})})
	values := filepath.Join(onDisk(t, memfs.Files{"values.csv": []byte("text\ntwo pears\n")}), "values.csv")
	if varied := c.call("vary_build_task", fields{"bundle": bundle, "task": "add-apples", "values": values}); fmt.Sprint(varied.at("added")) != "1" {
		t.Errorf("no variant was made: %s", varied.text)
	}
	c.call("publish_build_dataset", fields{"bundles": []string{bundle}, "directory": dataset})
	for file, want := range map[string]string{
		"tasks.jsonl": "Finish the list", "bundle/rea.json": `"partial_credit": true`, "bundle/witness/again/wrong/example-1/Documents/shopping.txt": "six apples",
	} {
		if got, err := os.ReadFile(filepath.Join(dataset, file)); !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %s: %v", file, want, err)
		}
	}
}

func giveStages(t *testing.T, b *builderClient, bundle, directory string) {
	c := b.computer(fields{"kind": "bundle", "path": bundle})
	stage := func(name string, passes bool, verdict string) {
		t.Helper()
		got := c.do("check_build_task", fields{"task": "add-apples", "stage": name, "directory": directory})
		if got.at("passed") != passes || got.at("witness", "verdict") != verdict {
			t.Fatalf("stage %s: %s", name, got.text)
		}
	}
	stage("seed", false, "pending")
	c.refuses("check_build_task", fields{"task": "add-apples", "stage": "after_edit"}, "new input")
	c.press("ctrl+End")
	c.write("six apples")
	c.press("ctrl+s")
	stage("after_edit", true, "pending")
	c.press("Backspace")
	c.press("ctrl+s")
	stage("near_miss", false, "pending")
	c.do("act_on_build_computer", fields{"action": "reset"})
	stage("after_reset", false, "held")
	c.do("close_build_computer", nil)

	record := result[struct{ Verdict string }](t, outcome{stdout: string(testenv.Must(os.ReadFile(filepath.Join(directory, "witness.json"))))})
	if video, err := os.Stat(filepath.Join(directory, "recording/0000.mp4")); record.Verdict != "held" || err != nil || video.Size() == 0 {
		t.Errorf("the witness on disk is %+v, and its video %v", record, err)
	}
}

func TestMCPKeepsATypedSecretToItself(t *testing.T) {
	t.Parallel()
	const secret = "plum-Tractor-9041"
	b := startBuilder(t)
	file := filepath.Join(b.config, "rea/build-secrets/shop")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil || os.WriteFile(file, []byte(secret+"\n"), 0o600) != nil {
		t.Fatal("cannot write the secret:", err)
	}
	c := b.editing()
	c.do("mark_build_checkpoint", fields{"name": "seed"})
	c.refuses("act_on_build_computer", fields{"action": "type", "text": secret}, "type_secret")
	c.refuses("act_on_build_computer", fields{"action": "type_secret", "secret": secret}, `["shop"]`)
	c.write("before ")
	c.do("act_on_build_computer", fields{"action": "type_secret", "secret": "shop"})
	c.write(" after")
	c.press("ctrl+s")
	c.do("mark_build_checkpoint", fields{"name": "end"})
	capture := testenv.Must(evidence.Open(c.do("stop_build_capture", nil).at("capture").(string)))

	if saved := testenv.Must(fs.ReadFile(testenv.Must(capture.State("end")), "Documents/shopping.txt")); !bytes.Contains(saved, []byte(secret)) {
		t.Fatalf("the application did not get the secret: %q", saved)
	}
	if typed := action.Typed(testenv.Must(capture.Input("seed", "end"))); !slices.Equal(typed, []string{"before ", " after"}) {
		t.Errorf("the recorded input has %q", typed)
	}
	// Even with its file gone, the secret is remembered.
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	bundle := filepath.Join(t.TempDir(), "bundle")
	c.refuses("draft_build_task", addApples, "holds a typed secret")
	c.refuses("export_build_environment", fields{"task": addApples, "directory": bundle}, "<secret:shop>")
	if _, err := os.Stat(bundle); err == nil {
		t.Error("the refusal left a bundle")
	}

	if err := b.session.Close(); err != nil || b.wait() != nil {
		t.Errorf("at the end of stdin: %v, %v", err, b.wait())
	}
	b.wantNothingLeft()
	if all := b.heard.String() + b.stderr.String(); strings.Contains(all, "Tractor") {
		t.Errorf("the secret was shown: %s", all)
	}
}

func TestMCPCleansUpAfterASignal(t *testing.T) {
	t.Parallel()
	b := startBuilder(t)
	b.computer(editor)
	b.editing().write("unsaved")
	if len(b.leftBehind()) == 0 {
		t.Fatal("this test cannot see the computers")
	}
	_ = b.server.Process.Signal(syscall.SIGTERM)
	if _ = b.wait(); b.server.ProcessState.ExitCode() != 143 {
		t.Errorf("%v: %s", b.server.ProcessState, &b.stderr)
	}
	b.wantNothingLeft()
}

const listToolsInPython = `
import asyncio, json, sys
import jsonschema
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

async def main():
    async with stdio_client(StdioServerParameters(command=sys.argv[1], args=["mcp"])) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = [tool.model_dump(by_alias=True) for tool in (await session.list_tools()).tools]
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    print(json.dumps({tool["name"]: " ".join(sorted(tool["inputSchema"]["properties"])) for tool in tools}))

asyncio.run(main())
`

func TestMCPListsItsToolsToThePythonClient(t *testing.T) {
	t.Parallel()
	run := execute(exec.Command(testenv.Venv(t, "python"), "-c", listToolsInPython, binary))
	var tools map[string]string
	if err := json.Unmarshal([]byte(run.stdout), &tools); err != nil {
		t.Fatal(run)
	}
	for name, want := range map[string]string{
		"start_build_computer": "screenshot source",
		"act_on_build_computer": "action amount button computer_id count direction duration_ms format frame_id keys modifiers ms " +
			"norm_scale path quality region repeat screenshot secret space text x y",
		"start_build_capture":      "arguments computer_id state_paths",
		"mark_build_checkpoint":    "computer_id name",
		"stop_build_capture":       "computer_id",
		"export_build_environment": "computer_id derived directory name omit partial_credit redact seed_sign_in strict synthetic_seed target task tasks withhold",
		"check_build_task":         "computer_id directory reply stage task",
		"record_build_consent":     "computer_id kind subject url words",
		"close_build_computer":     "computer_id",
		"measure_build_task":       "agent budget_usd bundle model task",
	} {
		if tools[name] != want {
			t.Errorf("%s takes %q, want %q", name, tools[name], want)
		}
	}
	skill := rea(t, 0, "mcp", "--skill").stdout
	for name := range tools {
		if !strings.Contains(skill, "`"+name+"`") {
			t.Errorf("the skill file does not teach %s", name)
		}
	}
}
