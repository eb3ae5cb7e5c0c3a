package dataset

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/internal/sample"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

func measured(t *testing.T, days ...string) *bundle.Bundle {
	b := sample.Written(t, sample.Bundle())
	sample.Witness(t, b, sample.Media())
	sample.Measure(t, b, days...)
	return b
}

func publish(t *testing.T, options Options, bundles ...*bundle.Bundle) (*Result, memfs.Files) {
	t.Helper()
	result, err := Write(t.Context(), filepath.Join(t.TempDir(), "data set"), bundles, options)
	if err != nil {
		t.Fatal(err)
	}
	return result, testenv.Must(memfs.Load(os.DirFS(result.Directory)))
}

// refused returns the error of a publish that must fail and leave nothing.
func refused(t *testing.T, options Options, bundles ...*bundle.Bundle) string {
	t.Helper()
	parent := t.TempDir()
	_, err := Write(t.Context(), filepath.Join(parent, "out"), bundles, options)
	if left := testenv.Must(os.ReadDir(parent)); err == nil || len(left) > 0 {
		t.Fatalf("error %v, and left %v", err, left)
	}
	return err.Error()
}

func holds(t *testing.T, text []byte, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); bytes.Contains(text, []byte(unwanted)) == negated {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestOneBundle(t *testing.T) {
	b := measured(t, "Monday", "Sunday", "Monday")
	result, files := publish(t, Options{Repo: "ada/pad", License: "CC-BY-4.0"}, b)
	if want := "hf upload ada/pad '" + result.Directory + "' . --repo-type dataset"; result.Upload != want || len(result.Warnings) > 0 {
		t.Errorf("upload line %q, warnings %q", result.Upload, result.Warnings)
	}
	holds(t, files["README.md"], `license: "cc-by-4.0"`, "[The task, done in the application](media/move-delivery_witness.gif)",
		"**2 of 3 runs passed**", "typist (scripted, no model), on rea's local computer (Example Linux 1, pad 1.0)",
		"| 2 | failed | 1 of 2 | 2 | 4 | $0.25 | [MP4](media/move-delivery_run-2.mp4)", "| 4 | crashed (not counted) |",
		"fails (a goal)", "passes (a guard)", "It held", "The runs are of a fixed script", "not audited", "`~/Documents`",
		"apt install ./rea_*.deb")
	if len(files["media/move-delivery_witness.mp4"]) == 0 || len(files["media/move-delivery_run-3.gif"]) == 0 {
		t.Errorf("files %q", files.Names())
	}
	var all struct {
		Tasks []taskResult
		Runs  []runs.Run
	}
	testenv.Must(0, json.Unmarshal(files["results.json"], &all))
	if run := all.Runs[1]; len(all.Runs) != 4 || all.Tasks[0].Passed != 2 || run.Outcome != runs.NotPassed || *run.Turns != 4 || *run.CostUSD != 0.25 || len(run.Checks) != 2 {
		t.Errorf("results.json: %s", files["results.json"])
	}
	if copied := testenv.Must(bundle.Open(filepath.Join(result.Directory, "bundle"))); copied.Tasks[0].Hash() != b.Tasks[0].Hash() {
		t.Error("the published bundle has another task")
	}
	if _, again := publish(t, Options{Repo: "ada/pad", License: "cc-by-4.0"}, b); !maps.EqualFunc(files, again, bytes.Equal) {
		t.Error("a second publish gave other bytes")
	}
}

func TestTheCardClaimsOnlyWhatWasRun(t *testing.T) {
	stale := measured(t, "Monday")
	stale.Tasks[0].Prompt = "Move it to the first day of the week."
	for name, b := range map[string]*bundle.Bundle{"never run": sample.Written(t, sample.Bundle()), "stale": stale} {
		t.Run(name, func(t *testing.T) {
			result, files := publish(t, Options{}, b)
			holds(t, files["README.md"], "!runs passed", "!It held", "!media/", "No witness", "no solve rate", "witness/move-delivery/after.png", "named no licence")
			holds(t, files["results.json"], `"runs": []`, `"witness": null`)
			holds(t, []byte(strings.Join(result.Warnings, "\n")), "rea witness", "--license")
		})
	}
}

func TestHuggingFaceReadsTheCard(t *testing.T) {
	const title = `Tasks: "a\b" #1 — 日本 😀`
	b := sample.Bundle()
	b.Tasks[0].Prompt, b.Manifest.Application.Title = sample.Hostile, sample.Hostile
	result, files := publish(t, Options{Title: title + "\n---\n", License: "mit"}, sample.Written(t, b))
	python := exec.Command(testenv.Venv(t, "python"), "-c", `
import json, sys
from huggingface_hub import DatasetCard
card = DatasetCard.load(sys.argv[1])
print(json.dumps({"data": card.data.to_dict(), "text": card.text}))`, filepath.Join(result.Directory, "README.md"))
	python.Env, python.Stderr = append(os.Environ(), "HF_HUB_OFFLINE=1"), os.Stderr
	var card struct {
		Text string
		Data struct {
			License string
			Name    string `json:"pretty_name"`
			Tags    []string
		}
	}
	testenv.Must(0, json.Unmarshal(testenv.Must(python.Output()), &card))
	if card.Data.Name != title+" ---" || card.Data.License != "mit" || !slices.Contains(card.Data.Tags, "pad") {
		t.Errorf("read %+v from:\n%s", card.Data, files["README.md"])
	}
	// The prompt is in a block that it cannot close, and no markup is outside it.
	before, after, fenced := strings.Cut(card.Text, "````text\n"+sample.Hostile+"\n````")
	if holds(t, []byte(before+after), "!<script>", `\<script\>`); !fenced {
		t.Errorf("the prompt is not fenced in:\n%s", card.Text)
	}
}

func TestSeveralBundles(t *testing.T) {
	_, files := publish(t, Options{}, measured(t, "Monday"), measured(t, "Sunday"))
	var got []taskLine
	for text := range bytes.Lines(files["tasks.jsonl"]) {
		var line taskLine
		testenv.Must(0, json.Unmarshal(text, &line))
		if got = append(got, line); files[line.Bundle+"/rea.json"] == nil || files[line.Video] == nil {
			t.Errorf("%s names what is not there", text)
		}
	}
	if len(got) != 2 || got[0].ID != "pad/move-delivery" || got[0].Passed != 1 || got[1].Bundle != "bundles/pad-2" || got[1].Passed != 0 {
		t.Errorf("tasks.jsonl: %s", files["tasks.jsonl"])
	}
	holds(t, files["README.md"], "| `move-delivery` | Pad | 2 | held | 0 of 1 passed (scripted) |")
}

func TestNothingPrivateIsPublished(t *testing.T) {
	b := measured(t, "/home/ada/notes on ada@box")
	for _, name := range []string{".env", ".git/config", "envs/pad/__pycache__/a.pyc", "runs/move-delivery/earlier-1/results.json"} {
		testenv.Must(0, os.CopyFS(b.Dir, memfs.Files{name: []byte(sample.Private)}))
	}
	result, files := publish(t, Options{Identity: redact.Identity{User: "ada", Host: "box", Home: "/home/ada"}}, b)
	for _, data := range files {
		holds(t, data, "!"+sample.Private, "!/home/ada", "!ada@box")
	}
	holds(t, files["results.json"], "/home/user/notes on user@localhost")
	if len(result.Findings) != 1 || result.Findings[0].Value != "bo@corp.net" || !slices.Contains(result.Unscanned, "media/move-delivery_witness.mp4") {
		t.Errorf("findings %v, unscanned %q", result.Findings, result.Unscanned)
	}
}

func TestASecretStopsIt(t *testing.T) {
	token := sample.Token()
	edited := measured(t)
	testenv.Must(0, os.WriteFile(filepath.Join(edited.Dir, "README.md"), []byte(token), 0o644))
	for where, b := range map[string]*bundle.Bundle{"bundle/README.md": edited, "run-1": measured(t, token)} {
		message := refused(t, Options{}, b)
		holds(t, []byte(message), where, "github-pat", "!"+token)
		publish(t, Options{Allow: []string{message[len(message)-8:]}}, b)
	}
	typed := redact.Secret{Handle: "mail", Value: token[4:16]}
	holds(t, []byte(refused(t, Options{Secrets: []redact.Secret{typed}}, measured(t, typed.Value))), "<secret:mail>", "!"+typed.Value)
}

func TestNoFileOutsideTheBundleIsPublished(t *testing.T) {
	for want, byLink := range map[string]bool{"is not a path inside": false, "is a link": true} {
		b := sample.Written(t, sample.Bundle())
		sample.Lure(t, b, byLink)
		holds(t, []byte(refused(t, Options{}, b)), want)
	}
}

func TestBadInput(t *testing.T) {
	linked, mislabelled := measured(t), measured(t)
	testenv.Must(0, os.Symlink(filepath.Join(mislabelled.Dir, "rea.json"), filepath.Join(linked.Dir, "tasks", "more.json")))
	testenv.Must(0, runs.Of(mislabelled, mislabelled.Tasks[0]).WriteWitness(&runs.Witness{}, runs.Media{Video: []byte(sample.Private)}))
	for want, message := range map[string]string{
		"is a link":       refused(t, Options{}, linked),
		"is not the":      refused(t, Options{}, mislabelled),
		"named twice":     refused(t, Options{}, linked, linked),
		"repository":      refused(t, Options{Repo: "a; b"}, linked),
		"licence":         refused(t, Options{License: "mit\ntags: x"}, linked),
		"no task to publ": refused(t, Options{}),
	} {
		holds(t, []byte(message), want)
	}
}

// withSeed writes the sample bundle with more files in its seed.
func withSeed(t *testing.T, more memfs.Files) *bundle.Bundle {
	b := sample.Written(t, sample.Bundle())
	testenv.Must(0, os.CopyFS(filepath.Join(b.Dir, "envs/pad/seed"), more))
	return testenv.Must(bundle.Open(b.Dir))
}

func TestAnArchiveThatCannotBeOpenedStopsIt(t *testing.T) {
	b := withSeed(t, memfs.Files{"Documents/old.7z": []byte("7z\xbc\xaf\x27\x1c")})
	holds(t, []byte(refused(t, Options{}, b)), "\n  Documents/old.7z: not read")
	publish(t, Options{AllowUnread: []string{"Documents"}}, b)
}

func TestASeedWithAGitFolderSurvivesTheUpload(t *testing.T) {
	const head = "Documents/site/.git/HEAD"
	result, files := publish(t, Options{}, withSeed(t, memfs.Files{head: []byte("ref: refs/heads/main\n")}))
	holds(t, []byte(strings.Join(files.Names(), "\n")), "bundle.tar", "!.git", "!rea.json")
	holds(t, []byte(strings.Join(result.Warnings, "\n")), "Documents/site/.git")
	holds(t, files["README.md"], "\ntar -xf dataset/bundle.tar -C dataset\n")

	testenv.Must(exec.Command("tar", "-xf", filepath.Join(result.Directory, "bundle.tar"), "-C", result.Directory).Output())
	if seed := testenv.Must(memfs.Load(testenv.Must(bundle.Open(filepath.Join(result.Directory, "bundle"))).Seed)); seed[head] == nil {
		t.Errorf("the seed has %q", seed.Names())
	}
}
