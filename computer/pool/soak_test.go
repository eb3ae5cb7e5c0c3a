package pool

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

// `make soak` sets both.
var (
	soakEpisodes = flag.Int("soak.episodes", 14, "how many episodes the soak plays")
	soakBundles  = flag.String("soak.bundles", "", "a pattern for the folders of real applications' bundles, played beside the terminal's")
)

// The kinds of episode, which the soak plays in turn.
var kinds = []string{"right", "wrong", "late", "random", "abandoned", "right", "killed"}

// A soak plays episodes, and knows what each must earn.
type soak struct {
	client
	t             *testing.T
	bundles, late []*bundle.Bundle

	mu     sync.Mutex
	counts map[string]int
}

func TestSoak(t *testing.T) {
	terminal.LeavesNothing(t)
	const size = 2
	late := quick(t, "late", 1500*time.Millisecond)
	late.Tasks[0].Input = terminal.Enter("(sleep 1; " + terminal.Solution + ") &")
	s := &soak{t: t, late: []*bundle.Bundle{late}, counts: map[string]int{}}
	for _, dir := range testenv.Must(filepath.Glob(*soakBundles)) {
		s.bundles = append(s.bundles, testenv.Must(bundle.Open(dir)))
	}
	if s.bundles == nil {
		s.bundles = append(s.bundles, quick(t, "notes", 100*time.Millisecond))
	}
	s.client = serve(t, &Server{Wait: time.Hour, Expiry: 3 * time.Second}, size, slices.Concat(s.bundles, s.late)...)

	// The first episodes fill what is meant to fill, such as the graders.
	warmUp := min(*soakEpisodes/3, 100)
	s.play(0, warmUp)
	before := s.holdings(size)
	for from := warmUp; from < *soakEpisodes; from += 100 {
		s.play(from, min(from+100, *soakEpisodes))
		t.Logf("%v", s.counts)
	}
	after := s.holdings(size)
	t.Logf("after %d episodes %v, and after %d %v", warmUp, before, *soakEpisodes, after)
	for name, slack := range map[string]int64{"heap": 16 << 20, "goroutines": 10, "descriptors": 6, "processes": 4, "disk": 4 << 20} {
		if after[name] > before[name]+slack {
			t.Errorf("%s grew from %d to %d", name, before[name], after[name])
		}
	}
}

// play plays the numbered episodes, two at a time.
func (s *soak) play(from, to int) {
	numbers := make(chan int)
	var clients sync.WaitGroup
	for range 2 {
		clients.Go(func() {
			for number := range numbers {
				outcome := s.episode(number)
				s.mu.Lock()
				s.counts[outcome]++
				s.mu.Unlock()
			}
		})
	}
	for number := from; number < to; number++ {
		numbers <- number
	}
	close(numbers)
	clients.Wait()
}

func (s *soak) episode(number int) (outcome string) {
	random, kind := rand.New(rand.NewPCG(1, uint64(number))), kinds[number%len(kinds)]
	b := s.bundles[number/len(kinds)/3%len(s.bundles)]
	if kind == "late" {
		b = s.late[0]
	}
	task := b.Tasks[0]
	e := s.begin(object{"task": b.Manifest.Name + "/" + task.Name})
	if e.status != http.StatusOK {
		s.t.Errorf("episode %d does not begin: %+v", number, e.Error)
		return "unbegun"
	}
	steps, want := slices.Clone(task.Input), 1.0
	switch kind {
	case "wrong":
		steps, want = misspelt(steps), 0
	case "random":
		steps, want = randomInput(random), 0
	case "abandoned":
		steps = steps[:random.IntN(len(steps)+1)]
	}
	killAt := random.IntN(len(steps) + 1)
	for i, a := range steps {
		if kind == "killed" && i == killAt {
			s.kill(e)
		}
		if got := s.step(e, testenv.Must(a.Anthropic())); got.status != http.StatusOK && kind != "killed" {
			s.t.Errorf("episode %d (%s, %s), step %d: %+v", number, b.Manifest.Name, kind, i+1, got.Error)
		}
	}
	if kind == "abandoned" {
		return kind
	}
	if kind == "killed" && killAt == len(steps) {
		s.kill(e)
	}
	if got := s.finish(e); kind == "killed" && got.Reward != nil || kind != "killed" && !got.earns(want) {
		s.t.Errorf("episode %d (%s, %s) gives %d, passed %t: %+v %+v", number, b.Manifest.Name, kind, got.status, got.Passed, got.Error, got.Results)
		return "misgraded"
	}
	return kind
}

// misspelt drops the last letter of the text that is typed last, or of what a shell is to echo.
func misspelt(steps []action.Action) []action.Action {
	for i, a := range slices.Backward(steps) {
		if a.Kind == action.Type {
			steps[i].Text = strings.Replace(a.Text[:len(a.Text)-1], "Ana", "An", 1)
			break
		}
	}
	return steps
}

func randomInput(random *rand.Rand) (steps []action.Action) {
	chords := []string{"Escape", "Enter", "Tab", "ctrl+s", "ctrl+a", "ctrl+o", "alt+f", "alt+F4", "Delete", "CapsLock", "Down"}
	for range 6 {
		at := []action.Point{{X: random.IntN(1280), Y: random.IntN(800)}}
		steps = append(steps, []action.Action{
			{Kind: action.Click, Points: at},
			{Kind: action.Click, Points: at, Button: "right"},
			{Kind: action.PointerDown, Points: at},
			{Kind: action.Type, Text: fmt.Sprint(random.IntN(1000))},
			{Kind: action.Key, Keys: testenv.Must(action.ParseChord(chords[random.IntN(len(chords))]))},
		}[random.IntN(5)])
	}
	return steps
}

// kill kills the X server of an episode's computer, as a machine that is short of memory might.
func (s *soak) kill(e reply) {
	s.server.mu.Lock()
	pc := s.server.byID[e.ID].computer
	s.server.mu.Unlock()
	_, number, _, _ := x11.ParseDisplay(pc.Display())
	socket := testenv.Must(unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0))
	defer unix.Close(socket)
	testenv.Must(0, unix.Connect(socket, &unix.SockaddrUnix{Name: x11.SocketPath(number)}))
	pid := int(testenv.Must(unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)).Pid)
	if !slices.Contains(descendants(), pid) {
		s.t.Errorf("the X server %d is not one of ours", pid)
		return
	}
	testenv.Must(0, unix.Kill(pid, unix.SIGKILL))
	for pc.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

// holdings measures what the pool holds while it lends all its computers to the first bundle.
func (s *soak) holdings(size int) map[string]int64 {
	for range size {
		defer s.server.Pool.Return(testenv.Must(s.server.Pool.Take(s.t.Context(), s.bundles[0], time.Hour)))
	}
	http.DefaultClient.CloseIdleConnections()
	runtime.GC()
	runtime.GC() // The second empties the sync.Pools.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var disk int64
	_ = filepath.WalkDir(os.TempDir(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, _ := entry.Info(); info != nil {
				disk += info.Size()
			}
		}
		return nil
	})
	return map[string]int64{
		"heap": int64(memory.HeapAlloc), "goroutines": int64(runtime.NumGoroutine()), "disk": disk,
		"descriptors": int64(len(testenv.Must(os.ReadDir("/proc/self/fd")))), "processes": int64(len(descendants())),
	}
}

// descendants lists the processes below this one.
func descendants() []int {
	children := map[string][]int{}
	for _, name := range testenv.Must(filepath.Glob("/proc/[0-9]*/status")) {
		status, _ := os.ReadFile(name) // The process has gone.
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		parent, _, _ := strings.Cut(rest, "\n")
		children[parent] = append(children[parent], testenv.Must(strconv.Atoi(filepath.Base(filepath.Dir(name)))))
	}
	all := children[strconv.Itoa(os.Getpid())]
	for i := 0; i < len(all); i++ {
		all = append(all, children[strconv.Itoa(all[i])]...)
	}
	return all
}
