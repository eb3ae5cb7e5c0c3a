package procs

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

// The orphan is first seen after its launcher has gone, so only the mark can tell whose it is.
func TestAnOrphanThatIsFirstSeenInAnExecIsNotLost(t *testing.T) {
	script := `exec 3<&0; setsid ` + strings.Repeat("env ", 10) + `sh -c 'echo $$; read _ <&3' &`
	for round := range 100 {
		stdin, release := pipe(t)
		said, stdout := pipe(t)
		cmd := exec.Command("sh", "-c", script)
		cmd.Stdin, cmd.Stdout = stdin, stdout
		family := testenv.Must(Launch(cmd))
		_ = stdout.Close()
		<-family.exited
		family.Pids()

		var orphan int
		testenv.Must(fmt.Fscan(said, &orphan))
		if got := family.Pids(); !slices.Equal(got, []int{orphan}) {
			t.Fatalf("in round %d the family is %v; want %d alone", round, got, orphan)
		}
		_ = release.Close()
	}
}

// Were one of these left unjudged, it would be read again at every look.
func TestAStrangerIsJudgedForGood(t *testing.T) {
	for name, environment := range map[string][]string{
		"no environment": {},
		"a long one":     {"LONG=" + strings.Repeat("x", 100_000)},
		"another's mark": {markName + "another"},
	} {
		stdin, _ := pipe(t)
		said, stdout := pipe(t)
		stranger := exec.Command("sh", "-c", "echo $$; read _")
		stranger.Stdin, stranger.Stdout, stranger.Env = stdin, stdout, environment
		testenv.Must(0, stranger.Start())
		t.Cleanup(func() { _, _ = stranger.Process.Kill(), stranger.Wait() })
		var pid int
		testenv.Must(fmt.Fscan(said, &pid))

		family := testenv.Must(Launch(exec.Command("true")))
		<-family.exited
		if got := family.Pids(); len(got) != 0 || !family.strangers[pid] {
			t.Errorf("with %s: the family is %v, and the stranger is judged: %v", name, got, family.strangers[pid])
		}
	}
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	testenv.Must(0, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}
