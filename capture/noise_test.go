package capture

import (
	"os"
	"path/filepath"
	"testing"

	"rea/evidence"
)

func TestTheReplayWaitsForASaveThatAnEarlyWriteCouldPassFor(t *testing.T) {
	b := newBench(t, nil)
	// The save comes later than the files take to settle after the first write.
	opts := b.options(`exec xterm -geometry 100x30 -e sh -c 'read -r line; echo "$line" >words; sleep 5; echo "$line" >note; cat'`)
	opts.Private = true
	s := b.open(opts)
	_, err := s.Checkpoint(t.Context(), evidence.CheckpointSeed)
	must(err)
	t.Setenv("DISPLAY", s.Display())
	xdotool(t, "type", "new\n")
	b.eventually("the note was saved", func() bool {
		note, _ := os.ReadFile(filepath.Join(s.desktop.sandboxedHome(), "note"))
		return len(note) > 0
	})
	_, err = s.Checkpoint(t.Context(), evidence.CheckpointEnd)
	must(err)
	b.stop(s)

	must(MeasureNoise(t.Context(), b.output))
	b.wantFile(b.stop(s).Replay(), evidence.CheckpointEnd, "note", "new\n")
}
