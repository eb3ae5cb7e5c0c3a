package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

const gradeRounds = 3

// gradeEnd loads a verify.py and grades the home in the working folder. The clock starts after
// the protocol's import, which takes as long at any size.
const gradeEnd = `
import json, os, pathlib, re, resource, subprocess, runpy, sys
import agentenv_protocol.client
files = {str(path): path.read_bytes() for path in pathlib.Path().rglob("*") if path.is_file()}
def ask(request):
    return json.loads(subprocess.check_output([sys.argv[2], "content", sys.argv[3]], input=json.dumps(request).encode()))
began = sum(os.times()[:4])
verifier = runpy.run_path(sys.argv[1])
rows = verifier["grade"](verifier["CHECKS"], files, verifier["BASELINE"], ask=ask)
seconds = sum(os.times()[:4]) - began
assert all(row["result"] for row in rows), rows
peak = re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())
print(json.dumps({"seconds": seconds, "peakMB": (int(peak[1]) + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024}))`

// BenchmarkGrade grades each document with its exported bundle's Python, and again at ten times the size.
func BenchmarkGrade(b *testing.B) {
	for _, document := range largeDocuments {
		b.Run(document.name, func(b *testing.B) {
			one, ten := gradeExported(b, document, 1), gradeExported(b, document, 10)
			b.ReportMetric(one.Seconds, "grade-s")
			b.ReportMetric(one.PeakMB, "grade-MB")
			b.ReportMetric(one.read, "read-s")
			b.ReportMetric(one.verify, "verify-s")
			b.ReportMetric(ten.read, "tenfold-read-s")
			b.ReportMetric(ten.verify, "tenfold-verify-s")
			b.ReportMetric(ten.Seconds/one.Seconds, "time-x")
			b.ReportMetric(ten.PeakMB/one.PeakMB, "memory-x")
			b.ReportMetric(0, "ns/op")
		})
	}
}

type gradeCost struct {
	// Seconds and PeakMB are the processor time and the memory of grading alone, with those of the rea that reads.
	Seconds, PeakMB float64
	// read is the first data/get after a save. verify is agentenv's whole step, with the hold.
	read, verify float64
}

func gradeExported(b *testing.B, document largeDocument, scale int) (cost gradeCost) {
	dir, home := b.TempDir(), b.TempDir()
	export := exec.Command(reaBinary(), "export", demonstrate(b, document, scale).capture, dir, "--prompt", document.prompt)
	if output, err := export.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	opened := testenv.Must(bundle.Open(dir))
	task := opened.Tasks[0]
	testenv.Must(0, os.CopyFS(home, task.End))
	cost.Seconds = medianSeconds(gradeRounds, func() time.Duration {
		python := exec.Command(testenv.Venv(b, "python"), "-c", gradeEnd, filepath.Join(dir, "artifacts", task.Name+"-check", "verify.py"),
			reaBinary(), filepath.Join(dir, "envs", opened.Manifest.Name))
		python.Dir, python.Stderr = home, b.Output()
		testenv.Must(0, json.Unmarshal(testenv.Must(python.Output()), &cost))
		return time.Duration(cost.Seconds * float64(time.Second))
	})

	env := agentenvtest.Load(b, dir)
	env.Serve()
	env.RunStep(task.Name) // The first run imports the framework.
	env.Add(testenv.Must(memfs.Load(task.End)))
	cost.read = timed(func() { env.Get() }).Seconds()
	cost.verify = timed(func() {
		if grade := env.RunStep(task.Name); grade.Score != 1 || !grade.Results[0].Settled {
			b.Errorf("at %d times the size: %+v", scale, grade)
		}
	}).Seconds()
	return cost
}
