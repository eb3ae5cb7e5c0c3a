package bench

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"rea/export"
	"rea/export/bundle"
	"rea/export/variant"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// BenchmarkVary makes a hundred variants of AbiWord's task with 2 computers, against one witness of the task.
func BenchmarkVary(b *testing.B) {
	const count = 100
	env := demonstrated(b, testenv.LoadApp("apps", "abiword"))
	witness := timed(func() { runRea(b, "witness", env.Dir) })
	before := overhead(env.Dir)
	varying := timed(func() { runRea(b, "vary", env.Dir, "--count", strconv.Itoa(count), "--pool", "2") })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(varying.Seconds(), "s/hundred")
	b.ReportMetric(float64(varying)/count/float64(witness), "variant/witness")
	b.ReportMetric(float64(overhead(env.Dir)-before)/count/1000, "KB/variant")
}

// overhead sums a bundle's files, but for end states, frames and verifiers.
func overhead(dir string) (size int64) {
	testenv.Must(0, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(name, "/end/") && !strings.Contains(name, "frames/") && entry.Name() != "verify.py" {
			size += testenv.Must(entry.Info()).Size()
		}
		return err
	}))
	return size
}

// BenchmarkManyVariants times `task list`, `serve` and one more variant at 1,000 variants, against their times at 100.
func BenchmarkManyVariants(b *testing.B) {
	env := demonstrated(b, testenv.LoadApp("apps", "abiword"))
	var times [2][3]float64
	for i, count := range []int{100, 1000} {
		dir := withVariants(b, env, count)
		times[i] = [3]float64{
			timed(func() { runRea(b, "task", "list", dir) }).Seconds(),
			timed(func() { serve(b, &bundle.Bundle{Dir: dir}, "--pool", "1").stop() }).Seconds(),
			timed(func() { runRea(b, "vary", dir, "--count", "1") }).Seconds(),
		}
		testenv.Must(0, os.RemoveAll(dir))
	}
	b.ReportMetric(0, "ns/op")
	for i, name := range []string{"list", "serve", "add"} {
		b.ReportMetric(times[1][i], name+"-s")
		b.ReportMetric(times[1][i]/times[0][i], name+"-growth")
	}
}

// withVariants writes a copy of the bundle with many variants. To spare the replays, each end is the parent's with the time replaced.
func withVariants(b *testing.B, env *bundle.Bundle, count int) string {
	parent, large := env.Tasks[0], *env
	template := testenv.Must(variant.Of(b.Context(), env, parent))
	end, document := testenv.Must(memfs.Load(parent.End)), parent.Checks[0].File
	for values := range template.Draw(1, nil) {
		task := testenv.Must(template.Apply("variant-"+strconv.Itoa(len(large.Tasks)), values, ""))
		task.End = end.With(memfs.Files{document: []byte(strings.Replace(string(end[document]), template.Parameters[0].Value, values["time"], 1))})
		task.FailingOnSeed, task.Audit = parent.FailingOnSeed, parent.Audit
		if large.Tasks = append(large.Tasks, task); len(large.Tasks) > count {
			break
		}
	}
	dir := filepath.Join(b.TempDir(), "bundle")
	_, err := large.Write(b.Context(), dir)
	testenv.Must(0, errors.Join(err, export.Prove(b.Context(), &large, large.Tasks[count], true)))
	return dir
}
