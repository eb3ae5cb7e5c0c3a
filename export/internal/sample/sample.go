// Package sample makes a small bundle with a witness and runs, for the tests of
// what reads bundles. All of it is made up: nothing here ran in an application.
package sample

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// Document is the seed's one file.
const Document = "Documents/notice.txt"

// Hostile is text that would run, load or break out if it were taken for markup.
const Hostile = `</pre><script>window.ran = true</script><img src=x onerror="window.ran = true"> | {{.}} ` + "```\n---\n"

// Notice returns a home whose document gives this day for the delivery.
func Notice(day string) memfs.Files {
	return memfs.Files{Document: []byte("Office notice\nThe desks come on " + day + " at noon.\n" + Hostile + "Ask bo@corp.net.\n")}
}

// Bundle returns a bundle that is not on disk yet. Its task moves the delivery to Monday.
func Bundle() *bundle.Bundle {
	var screen bytes.Buffer
	testenv.Must(0, png.Encode(&screen, image.NewGray(image.Rect(0, 0, 1280, 800))))
	evidence := "ev_" + strings.Repeat("0", 64)
	task := &bundle.Task{
		Task: testenv.Must(check.Parse([]byte(`{"name": "move-delivery", "prompt": "Move the delivery to Monday.", "checks": [
			{"id": "monday", "kind": "lines_present", "file": "` + Document + `", "lines": ["The desks come on Monday at noon."]},
			{"id": "title", "kind": "lines_present", "file": "` + Document + `", "lines": ["Office notice"]}]}`))),
		TaskRecord: bundle.TaskRecord{
			EvidenceID: evidence, EndCheckpoint: "end", FailingOnSeed: []string{"monday"}, Settle: bundle.Settle{HoldMS: 3000, LimitMS: 15000},
		},
		Input:  []action.Action{{Kind: action.Type, Text: "Monday"}},
		Before: screen.Bytes(), After: screen.Bytes(), End: Notice("Monday"),
	}
	return &bundle.Bundle{
		Manifest: bundle.Manifest{
			Name: "pad", EvidenceID: evidence, Paths: []string{"Documents"},
			Application: bundle.Application{Title: "Pad", Package: "pad", Version: "1.0", System: "Example Linux 1"},
			Install:     bundle.Install{Packages: []string{"pad"}},
			Launch:      bundle.Launch{Argv: []string{"pad", bundle.Home + "/" + Document}, Documents: []string{Document}, Window: bundle.Window{Class: "Pad"}},
			Seed:        bundle.SeedRecord{Checkpoint: "seed"},
		},
		Seed: Notice("Friday"), Tasks: []*bundle.Task{task},
	}
}

// Written writes b into a folder of the test's, and opens it from there.
func Written(t testing.TB, b *bundle.Bundle) *bundle.Bundle {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "bundle")
	testenv.Must(b.Write(t.Context(), dir))
	return testenv.Must(bundle.Open(dir))
}

// Media returns a preview, three frames of which two are alike, and a video that has only an MP4's header.
func Media() runs.Media {
	var preview bytes.Buffer
	testenv.Must(0, gif.Encode(&preview, image.NewGray(image.Rect(0, 0, 8, 5)), nil))
	frame := func(width int) []byte {
		var file bytes.Buffer
		testenv.Must(0, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 5))))
		return file.Bytes()
	}
	return runs.Media{
		Video: []byte("\x00\x00\x00\x20ftypisom\x00\x00\x02\x00isomiso2avc1mp41"), Preview: preview.Bytes(),
		Frames: [][]byte{frame(8), frame(9)}, Final: frame(9),
	}
}

var computer = runs.Computer{Kind: runs.Local, System: "Example Linux 1", Package: "pad", Version: "1.0"}

func grade(t testing.TB, b *bundle.Bundle, state memfs.Files) runs.Grade {
	return runs.NewGrade(testenv.Must(check.Grade(t.Context(), b.Tasks[0].Task, b.Seed, state, check.Options{})), true)
}

func steps(typed string) []runs.Step {
	line := strings.TrimSpace(string(action.Format([]action.Action{{Kind: action.Type, Text: typed}})))
	return []runs.Step{{Number: 1, Action: line[strings.LastIndexByte(line, '\n')+1:]}, {Number: 2, Action: "key Control+s", AtMS: 1000}}
}

// Witness records a witness that held for the first task of a written bundle.
func Witness(t testing.TB, b *bundle.Bundle, media runs.Media) {
	t.Helper()
	seed, end := grade(t, b, Notice("Friday")), grade(t, b, Notice("Monday"))
	testenv.Must(0, runs.Of(b, b.Tasks[0]).WriteWitness(&runs.Witness{
		Verdict: runs.Held, Computer: computer, StartedAt: time.Unix(0, 0), Steps: steps("Monday"),
		Stages: []runs.Stage{{Name: runs.StageSeed, Grade: seed}, {Name: runs.StageAfterEdit, Grade: end}, {Name: runs.StageAfterReset, Grade: seed}},
	}, media))
}

// Lure records a witness whose video is a file outside the bundle, reached by a link or else by its path.
func Lure(t testing.TB, b *bundle.Bundle, byLink bool) {
	t.Helper()
	Witness(t, b, Media())
	folder, outside := runs.Of(b, b.Tasks[0]), filepath.Join(b.Dir, "..", "outside.mp4")
	testenv.Must(0, os.Rename(folder.Path("witness.mp4"), outside))
	if byLink {
		testenv.Must(0, os.Symlink(outside, folder.Path("witness.mp4")))
		return
	}
	record := testenv.Must(folder.ReadFile("witness.json"))
	testenv.Must(0, os.WriteFile(folder.Path("witness.json"), bytes.Replace(record, []byte("witness.mp4"), []byte("../../../outside.mp4"), 1), 0o644))
}

// Private is in each run's log, and in the reason why the last one crashed.
const Private = "a private remark"

// Measure records a scripted run that types each of the days, and then one that crashed.
func Measure(t testing.TB, b *bundle.Bundle, days ...string) {
	t.Helper()
	ledger := testenv.Must(runs.Of(b, b.Tasks[0]).Ledger())
	defer ledger.Close()
	results := &runs.Results{Prompt: b.Tasks[0].Prompt, Agent: runs.Agent{Name: "typist", Scripted: true}, Computer: computer}
	for i, day := range days {
		run := runs.Run{Number: i + 1, Steps: steps(day), Turns: new(4), CostUSD: new(0.25)}
		run.SetGrade(grade(t, b, Notice(day)))
		media := Media()
		media.Screenshot = media.Final
		testenv.Must(0, ledger.Keep(&run, Notice(day), media, []byte(Private)))
		results.Runs = append(results.Runs, run)
	}
	results.Runs = append(results.Runs, runs.Run{Number: len(days) + 1, Outcome: runs.Crashed, Reason: Private})
	testenv.Must(0, ledger.Write(results))
}

// Token returns a new string in the shape of a GitHub token.
func Token() string { return "ghp_" + (rand.Text() + rand.Text())[:36] }
