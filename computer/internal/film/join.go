package film

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rea/internal/video"
)

// Join makes the video out of segments that were recorded elsewhere, in the order of their numbers.
func (f *Film) Join(ctx context.Context, segments []string) error {
	segments = slices.SortedFunc(slices.Values(segments), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	// Under names of ours, nothing in the list needs quoting.
	var list strings.Builder
	for i, segment := range segments {
		name := fmt.Sprintf("%d.mp4", i)
		if err := os.Symlink(segment, filepath.Join(f.temp.Path, name)); err != nil {
			return err
		}
		fmt.Fprintln(&list, "file", name)
	}
	listFile := filepath.Join(f.temp.Path, "segments.txt")
	if err := os.WriteFile(listFile, []byte(list.String()), 0o600); err != nil {
		return err
	}
	join := exec.CommandContext(ctx, video.FFmpeg.Program, "-v", "error", "-f", "concat", "-i", listFile, "-c", "copy", "-movflags", "+faststart", f.path())
	if output, err := join.CombinedOutput(); err != nil {
		return fmt.Errorf("ffmpeg: %w: %s", err, bytes.TrimSpace(output))
	}
	return nil
}
