// Package video films a screen as H.264 and makes a GIF preview of the film, both through ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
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

	"rea/internal/atomicfs"
	"rea/internal/sandbox"
)

// FramesPerSecond is the rate of every film.
const FramesPerSecond = 10

const interval = time.Second / FramesPerSecond

// FFmpeg is the program that encodes.
var FFmpeg = sandbox.Part{Program: "ffmpeg", Package: "ffmpeg"}

// Source is a screen. If it also has a method Pointer() (image.Point, error), the film shows the pointer.
type Source interface {
	Image(ctx context.Context) (image.Image, error)
}

// Recording is a film being made. Its file appears only when Stop succeeds.
type Recording struct {
	path    string
	temp    *sandbox.Temp
	encoder *exec.Cmd
	frames  io.WriteCloser
	written atomic.Int64
	log     bytes.Buffer

	stop    context.CancelFunc
	filming sync.WaitGroup
	once    sync.Once
	err     error
}

// Start begins to film a source into an MP4 file.
func Start(source Source, path string) (*Recording, error) {
	if err := sandbox.Require(FFmpeg); err != nil {
		return nil, err
	}
	first, err := source.Image(context.Background())
	if err != nil {
		return nil, err
	}
	r := &Recording{path: path}
	if r.temp, err = sandbox.TempDir(); err != nil {
		return nil, err
	}
	size := first.Bounds().Size()
	r.encoder = ffmpeg(context.Background(), &r.log,
		"-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt.Sprintf("%dx%d", size.X, size.Y),
		"-framerate", strconv.Itoa(FramesPerSecond), "-i", "-",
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

// Stop ends the film on the screen as it is now, and writes the file.
func (r *Recording) Stop() error {
	r.once.Do(func() {
		if err := r.finish(); err != nil {
			r.err = failure(err, &r.log)
		} else {
			r.err = publish(r.draft(), r.path)
		}
		r.err = errors.Join(r.err, r.temp.Remove())
	})
	return r.err
}

// Abort ends the film and writes nothing. After Stop it does nothing.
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

func publish(draft, path string) error {
	data, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	return atomicfs.WriteFile(path, data, 0o644)
}
