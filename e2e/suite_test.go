package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

var fruit = []string{"apples", "cherries", "dates", "figs", "grapes", "kiwis", "lemons", "melons", "pears", "plums"}

func TestTenTasksOnOneSeed(t *testing.T) {
	t.Parallel()
	list := strings.Join(fruit, "\n") + "\n"
	files := memfs.Files{"start/Documents/list.txt": []byte(list)}
	for i, name := range fruit {
		script := "window \"list.txt\"\nkey Control+Home\n" + strings.Repeat("key ArrowDown\n", i)
		files[name+".txt"] = fmt.Appendf(nil, "%stype \"%d \"\nkey Control+s\n", script, i+2)
	}
	work := onDisk(t, files)
	in := func(name string) string { return filepath.Join(work, name) }
	capture := func(name string, start ...string) []string {
		play := escape.Command(binary, "play", in(name+".txt"), "--screenshots", in(name+"-steps"))
		return append([]string{"capture", "--skip-noise", "--drive", play, "--output", in(name)}, start...)
	}
	task := func(i int) []string {
		return []string{"--task-name", fruit[i], "--prompt", fmt.Sprintf("Make the line for %s read \"%d %[1]s\", and save.", fruit[i], i+2)}
	}

	dir := in("bundle")
	rea(t, 0, capture(fruit[0], "--private", "--home", in("start"), "--executable", "mousepad", "--argument", "~/Documents/list.txt")...)
	rea(t, 0, append([]string{"export", in(fruit[0]), dir}, task(0)...)...)
	shots := testenv.Must(memfs.Load(os.DirFS(in(fruit[0] + "-steps"))))
	if typed := shots["002-type.png"]; len(shots) != 5 || typed == nil || bytes.Equal(typed, shots["001-key.png"]) {
		t.Errorf("the screenshots are %q", shots.Names())
	}
	from := copied(t, dir)
	// The editors take turns, so tasks may be added side by side.
	concurrently(t, len(fruit)-1, func(n int) []outcome {
		i := n + 1
		return []outcome{
			execute(exec.Command(binary, capture(fruit[i], "--from", from)...)),
			execute(exec.Command(binary, append([]string{"task", "add", dir, in(fruit[i])}, task(i)...)...)),
		}
	})

	// No task inherits another's edit: each passes its own end state, and no other's.
	seed := seedOfBundle(dir)
	for i, name := range fruit {
		end := onDisk(t, seed.With(memfs.Files{"Documents/list.txt": []byte(strings.Replace(list, name, fmt.Sprintf("%d %s", i+2, name), 1))}))
		rea(t, 0, "verify", dir, "--task", name, "--home", end)
		rea(t, 2, "verify", dir, "--task", fruit[(i+1)%len(fruit)], "--home", end)
	}
	rea(t, 0, "check", dir, "--parallel", "4")
	if listed := rea(t, 0, "task", "list", dir); strings.Count(listed.stdout, " held ") != len(fruit) {
		t.Errorf("want %d witnesses held in %s", len(fruit), listed)
	}
}

// concurrently runs jobs three at a time, and stops the test if one of their commands fails.
func concurrently(t *testing.T, count int, job func(n int) []outcome) {
	t.Helper()
	var group errgroup.Group
	group.SetLimit(3)
	for n := range count {
		group.Go(func() error {
			for _, got := range job(n) {
				if got.code != 0 {
					return errors.New(got.String())
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}
