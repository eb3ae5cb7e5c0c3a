package bench

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"rea/computer/episode"
	"rea/export/bundle"
	"rea/internal/testkit/testenv"
)

// demonstrated captures an application's demonstration, and exports it with drafted checks.
func demonstrated(b *testing.B, app testenv.App) *bundle.Bundle {
	capture, dir := filepath.Join(b.TempDir(), "capture"), filepath.Join(b.TempDir(), "bundle")
	runRea(b, "capture", "--private", "--home", app.Path("start"), "--desktop-entry", app.DesktopEntry,
		"--drive", "sh '"+app.Path("demo.sh")+"'", "--output", capture)
	runRea(b, "export", capture, dir, "--prompt", app.Task.Prompt)
	return testenv.Must(bundle.Open(dir))
}

func runRea(b *testing.B, args ...string) {
	if output, err := exec.Command(reaBinary(), args...).CombinedOutput(); err != nil {
		b.Fatalf("rea %q: %v\n%s", args, err, output)
	}
}

// post calls a route of a pool, and returns the episode's path if the answer has one.
func (s *served) post(b *testing.B, path string, body any) string {
	reply := testenv.Must(http.Post(s.URL+path, "application/json", bytes.NewReader(testenv.Must(json.Marshal(body)))))
	defer reply.Body.Close()
	var answer struct {
		ID    string
		Error any
	}
	if err := json.NewDecoder(reply.Body).Decode(&answer); err != nil || answer.Error != nil {
		b.Fatal(err, answer.Error)
	}
	return "/episodes/" + answer.ID
}

func (s *served) click(b *testing.B, episode string, x int) {
	s.post(b, episode+"/step", map[string]any{"action": map[string]any{"action": "left_click", "coordinate": []int{x, 400}}})
}

// BenchmarkPool plays AbiWord episodes of two steps, with one client and a pool of 2, against the loop
// of reset, two steps and `rea verify` on one computer.
func BenchmarkPool(b *testing.B) {
	app := testenv.LoadApp("apps", "abiword")
	env := demonstrated(b, app)
	rounds := max(b.N, 10)

	single := serve(b, env)
	step := single.stepper(b)
	loop := timed(func() {
		for range rounds {
			single.reset(b)
			step(400)
			step(500)
			if err := exec.Command(reaBinary(), "verify", env.Dir, "--url", single.URL).Run(); err == nil {
				b.Fatal("two clicks pass the task")
			}
		}
	})
	single.stop()

	pool := serve(b, env, "--pool", "2")
	pooled := timed(func() {
		for range 3 * rounds {
			e := pool.post(b, "/episodes", nil)
			pool.click(b, e, 400)
			pool.click(b, e, 500)
			pool.post(b, e+"/finish", nil)
		}
	}) / 3

	// Each wait is for the computer that was last used to be warm again, so that nothing else runs.
	grader := testenv.Must(episode.Prepare(b.Context(), env, env.Tasks[0])).Grader
	var first, steps, finish, grading []time.Duration
	for range rounds {
		time.Sleep(3 * time.Second)
		var e string
		first = append(first, timed(func() { e = pool.post(b, "/episodes", nil) }))
		steps = append(steps, timed(func() { pool.click(b, e, 400) }))
		time.Sleep(env.Tasks[0].Settle.Lag() + time.Second/2)
		grading = append(grading, timed(func() { testenv.Must(grader.Grade(b.Context(), env.Seed)) }))
		finish = append(finish, timed(func() { pool.post(b, e+"/finish", nil) }))
	}
	pool.stop()

	const size = 8
	pool = serve(b, env, "--pool", strconv.Itoa(size))
	for range size {
		e := pool.post(b, "/episodes", nil)
		for i := range 20 {
			pool.click(b, e, 400+20*(i%10))
		}
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(rounds)/pooled.Minutes(), "episodes/min")
	b.ReportMetric(float64(loop)/float64(pooled), "times-the-loop")
	b.ReportMetric(middle(steps), "step-ms")
	b.ReportMetric(middle(first)/middle(steps), "first/step")
	b.ReportMetric(middle(finish), "finish-ms")
	b.ReportMetric(middle(finish)/middle(grading), "finish/grading")
	b.ReportMetric(float64(pssOfTree(strconv.Itoa(pool.cmd.Process.Pid), app.Executable))/1e6/size, "MB/computer")
}
