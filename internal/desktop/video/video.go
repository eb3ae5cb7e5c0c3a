// Package video films a screen as H.264 and makes a GIF preview of the film, both through ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"rea/internal/desktop/sandbox"
)

const (
	framesPerSecond = 10
	interval        = time.Second / framesPerSecond
)

// FFmpeg is the program that encodes.
var FFmpeg = sandbox.Part{Program: "ffmpeg", Package: "ffmpeg"}

// Source is a screen. If it also has a method Pointer() (image.Point, error), the film shows the pointer.
type Source interface {
	Image(ctx context.Context) (image.Image, error)
}

// Recording is a film being made. One of Stop and Abort must be called.
type Recording struct {
	temp    *sandbox.Temp
	encoder *exec.Cmd
	frames  io.WriteCloser
	written atomic.Int64
	log     bytes.Buffer

	stop    context.CancelFunc
	filming sync.WaitGroup
	once    sync.Once
}

// Start begins to film a source.
func Start(source Source) (*Recording, error) {
	if err := sandbox.Require(FFmpeg); err != nil {
		return nil, err
	}
	first, err := source.Image(context.Background())
	if err != nil {
		return nil, err
	}
	r := new(Recording)
	if r.temp, err = sandbox.TempDir(); err != nil {
		return nil, err
	}
	size := first.Bounds().Size()
	r.encoder = ffmpeg(context.Background(), &r.log,
		"-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt.Sprintf("%dx%d", size.X, size.Y),
		"-framerate", strconv.Itoa(framesPerSecond), "-i", "-",
		// One thread and a quick preset leave the processor to the application being filmed.
		"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-sws_flags", "fast_bilinear", "-pix_fmt", "yuv420p",
		"-c:v", "libx264", "-preset", "superfast", "-crf", "24", "-threads", "1", "-movflags", "+faststart", r.draft())
	if r.frames, err = r.encoder.StdinPipe(); err == nil {
		err = r.encoder.Start()
	}
	if err != nil {
		return nil, errors.Join(err, r.temp.Remove())
	}
	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	r.filming.Go(func() { r.film(ctx, source, first) })
	return r, nil
}

func ffmpeg(ctx context.Context, log io.Writer, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, FFmpeg.Program, append([]string{"-loglevel", "error", "-y"}, args...)...)
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for us to handle.
	return cmd
}

func (r *Recording) draft() string { return filepath.Join(r.temp.Path, "film.mp4") }

// film keeps to the clock by repeating a frame when the screen is slow to read. Time that the encoder
// loses is cut from the film instead: repeats would put a starved encoder further behind for ever.
func (r *Recording) film(ctx context.Context, source Source, picture image.Image) {
	frame := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	start := time.Now()
	for last := false; ; {
		paint(frame, picture, source)
		repeats, began := max(time.Since(start)-r.Length(), 0)/interval+1, time.Now()
		for range repeats {
			if _, err := r.frames.Write(frame.Pix); err != nil {
				return // Stop reports why the encoder has gone.
			}
			r.written.Add(1)
		}
		start = start.Add(max(time.Since(began)-interval, 0))
		if last {
			return
		}
		select {
		case <-time.After(time.Until(start.Add(r.Length()))):
		case <-ctx.Done():
		}
		last = ctx.Err() != nil
		picture = next(source, picture)
	}
}

// Length is how long the film is so far.
func (r *Recording) Length() time.Duration { return time.Duration(r.written.Load()) * interval }

// next returns the screen now. One that cannot be read keeps its last picture, so the film of a crash is still a film.
func next(source Source, last image.Image) image.Image {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if picture, err := source.Image(ctx); err == nil {
		return picture
	}
	return last
}

// Stop ends the film on the screen as it is now, and returns it as an MP4 file.
func (r *Recording) Stop() (mp4 []byte, err error) {
	r.once.Do(func() {
		if err = r.finish(); err != nil {
			err = failure(err, &r.log)
		} else {
			mp4, err = os.ReadFile(r.draft())
		}
		err = errors.Join(err, r.temp.Remove())
	})
	return mp4, err
}

// Abort drops the film. After Stop it does nothing.
func (r *Recording) Abort() {
	r.once.Do(func() {
		_ = r.encoder.Process.Kill()
		_ = r.finish()
		_ = r.temp.Remove()
	})
}

func (r *Recording) finish() error {
	r.stop()
	r.filming.Wait()
	_ = r.frames.Close()
	return r.encoder.Wait()
}

func failure(err error, log *bytes.Buffer) error {
	return fmt.Errorf("ffmpeg failed: %s", cmp.Or(strings.TrimSpace(log.String()), err.Error()))
}

// Still returns the screen as a PNG file, or nil if it cannot be seen.
func Still(ctx context.Context, source Source) []byte {
	var encoded bytes.Buffer
	if picture, err := source.Image(ctx); err != nil || png.Encode(&encoded, picture) != nil {
		return nil
	}
	return encoded.Bytes()
}
