package e2e

import (
	"path/filepath"
	"testing"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

func TestModesLinksAndAReplyAreGradedInARealComputer(t *testing.T) {
	t.Parallel()
	start := onDisk(t, memfs.Files{"Documents/run.sh": []byte("#!/bin/sh\n"), "Documents/list.txt": []byte("clay\nsand\n")})
	scratch := onDisk(t, memfs.Files{})
	capture, dir := filepath.Join(scratch, "capture"), filepath.Join(scratch, "bundle")
	const drive = `xdotool type 'cd Documents; chmod +x run.sh; ln -s list.txt today; mkdir Taxes; wc -l today; exit'; xdotool key Return sleep 1`
	rea(t, 0, "capture", "--private", "--home", start, "--executable", "xterm", "--argument=-hold", "--drive", drive, "--output", capture)
	rea(t, 0, "export", capture, dir, "--partial-credit", "--answer", "2",
		"--prompt", "In Documents, make run.sh executable, make a link today to list.txt, and make a folder Taxes. How many lines has the list?")
	if w := result[runs.Witness](t, rea(t, 0, "witness", dir, "--json")); w.Verdict != runs.Held || w.Reply != "ANSWER: 2" {
		t.Errorf("the witness is %+v", w)
	}

	// An agent that only talks has done one part of four, if its prompt has told it how to answer.
	const talker = `case $REA_PROMPT in *ANSWER:*) echo 'Answer: two';; esac`
	measured := result[runs.Results](t, rea(t, 0, "measure", dir, "--runs", "1", "--agent-command", talker, "--json"))
	if run := measured.Runs[0]; run.Score != 0.25 || run.Reply != "Answer: two" {
		t.Errorf("the run is %+v", run)
	}

	b := testenv.Must(bundle.Open(dir))
	_, address := serving(t, dir)
	env := agentenvtest.Load(t, dir)
	env.Attach(address)
	if grade := env.RunStepReplying(b.Tasks[0].Name, "2"); grade.Score != 0.25 {
		t.Errorf("verify.py gives %+v", grade)
	}
}
