package video

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rea/internal/desktop/sandbox"
)

// Join makes one film of the MP4 files at some absolute paths, in the order of the numbers in their names.
func Join(ctx context.Context, segments []string) (mp4 []byte, err error) {
	if err := sandbox.Require(FFmpeg); err != nil {
		return nil, err
	}
	temp, err := sandbox.TempDir()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, temp.Remove()) }()
	segments = slices.SortedFunc(slices.Values(segments), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	// Under names of ours, nothing in the list needs quoting.
	var list []byte
	for i, segment := range segments {
		name := fmt.Sprintf("%d.mp4", i)
		if err := os.Symlink(segment, filepath.Join(temp.Path, name)); err != nil {
			return nil, err
		}
		list = fmt.Appendln(list, "file", name)
	}
	listFile, joined := filepath.Join(temp.Path, "segments.txt"), filepath.Join(temp.Path, "film.mp4")
	if err := os.WriteFile(listFile, list, 0o600); err != nil {
		return nil, err
	}
	var log bytes.Buffer
	if err := ffmpeg(ctx, &log, "-f", "concat", "-i", listFile, "-c", "copy", "-movflags", "+faststart", joined).Run(); err != nil {
		return nil, failure(err, &log)
	}
	return os.ReadFile(joined)
}
