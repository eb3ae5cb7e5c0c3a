package video

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
)

// Preview makes a small looping GIF of a whole film, sped up to last ten seconds at most, with a pause at its end.
func Preview(ctx context.Context, film []byte) ([]byte, error) {
	const longest, rate, width = 10.0, 5, 720
	// Cloning the last frame first makes sure that thinning the frames cannot drop it.
	speed := max(1, seconds(film)/longest)
	filter := fmt.Sprintf("tpad=stop_mode=clone:stop_duration=%.2f,setpts=PTS/%.3f,fps=%d,scale='min(%d,iw)':-1:flags=area,"+
		"split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none:diff_mode=rectangle", 1.5*speed, speed, rate, width)
	var gif, log bytes.Buffer
	cmd := ffmpeg(ctx, &log, "-f", "mp4", "-i", "-", "-filter_complex", filter, "-f", "gif", "-")
	cmd.Stdin, cmd.Stdout = bytes.NewReader(film), &gif
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, failure(err, &log)
	}
	return gif.Bytes(), nil
}

// seconds reads a film's length from its header. It is zero if there is none.
func seconds(mp4 []byte) float64 {
	_, header, _ := bytes.Cut(mp4, []byte("mvhd"))
	if len(header) < 20 || header[0] != 0 {
		return 0
	}
	ticksPerSecond, ticks := binary.BigEndian.Uint32(header[12:]), binary.BigEndian.Uint32(header[16:])
	return float64(ticks) / float64(max(ticksPerSecond, 1))
}
