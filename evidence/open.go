package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rea/internal/fault"
	"rea/internal/files/store"
)

// maxRecord bounds capture.json, whose long lists are content objects.
const maxRecord = 64 << 20

// Capture is an opened capture folder.
type Capture struct {
	Result
	Record Record
	// Dir is the folder that was opened.
	Dir string

	objects             *store.Reader
	moves               moves
	idle, plain, replay *Capture
}

// Open reads the capture at dir. It checks the record's id and the hash of
// every object that the record names, and reads nothing outside dir.
// The files of an XDG folder are named as if it were in its usual place.
func Open(dir string) (*Capture, error) { return openWithNoise(dir, true) }

// OpenLazily is [Open], but checks an object only when it is read. It is for
// a quick look at a capture that may hold very many.
func OpenLazily(dir string) (*Capture, error) { return openWithNoise(dir, false) }

func openWithNoise(dir string, verify bool) (*Capture, error) {
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer root.Close()
		if _, err = root.Lstat(RecordFile); errors.Is(err, fs.ErrNotExist) {
			err = errors.New("it has no " + RecordFile)
		}
	}
	if err != nil {
		return nil, fault.Invalid("%s is not a capture: %w", dir, err).At(dir).
			WithHint("name the folder that `rea capture --output` wrote; it holds %s", RecordFile)
	}
	c, err := open(root, dir, verify)
	if err != nil {
		return nil, fault.Invalid("capture %s: %w", dir, err).At(dir).
			WithHint("use an unchanged copy of the capture, with a rea at least as new as the one that made it")
	}
	if c.idle, err = c.openNoise(root, IdleFolder, verify); err != nil {
		return nil, err
	}
	if c.plain, err = c.openNoise(root, PlainFolder, verify); err != nil {
		return nil, err
	}
	if c.replay, err = c.openNoise(root, ReplayFolder, verify); err != nil {
		return nil, err
	}
	return c, nil
}

func open(root *os.Root, dir string, verify bool) (*Capture, error) {
	c := &Capture{Dir: dir}
	err := c.readRecord(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", RecordFile, err)
	}
	if c.objects, err = store.NewReader(root); err != nil {
		return nil, err
	}
	steps := []func() error{c.mergeOverflow, c.moveFolders, c.validate}
	if verify {
		steps = append(steps, c.verifyObjects)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Capture) readRecord(root *os.Root) error {
	f, err := store.OpenRegular(root, RecordFile)
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxRecord+1))
	if err != nil {
		return err
	}
	if len(data) > maxRecord {
		return fmt.Errorf("it is larger than %d MiB", maxRecord>>20)
	}
	if c.Record, err = ParseRecord(data); err != nil {
		return err
	}
	if c.Record.Operation != CaptureOperation {
		return fmt.Errorf("it records %q, not a capture", c.Record.Operation)
	}
	// A newer format may not fit our types, so its version is the better complaint.
	err = json.Unmarshal(c.Record.Result, &c.Result)
	if c.Version != Version && (err == nil || c.Version != 0) {
		return fmt.Errorf("it is of format version %d, and this rea reads version %d", c.Version, Version)
	}
	return err
}

func (c *Capture) mergeOverflow() error {
	budget := int64(store.MaxObject)
	for i := range c.Checkpoints {
		cp := &c.Checkpoints[i]
		for _, id := range cp.Overflow {
			data, err := c.objects.Read(id, budget)
			if err != nil {
				return err
			}
			budget -= int64(len(data))
			var more Delta
			if err := json.Unmarshal(data, &more); err != nil {
				return fmt.Errorf("object %s: %w", id, err)
			}
			cp.Changes = append(cp.Changes, more.Changes...)
			cp.Retained = append(cp.Retained, more.Retained...)
		}
	}
	return nil
}

func (c *Capture) openNoise(root *os.Root, folder string, verify bool) (*Capture, error) {
	sub, err := root.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // a capture need not have noise evidence
	}
	dir := filepath.Join(c.Dir, folder)
	var noise *Capture
	if err == nil {
		defer sub.Close()
		noise, err = open(sub, dir, verify)
	}
	if err == nil && !slices.Contains(noise.Record.Links, c.Record.ID) {
		err = errors.New("it was made for another capture")
	}
	if err != nil {
		return nil, fault.Invalid("capture %s: %w", dir, err).At(dir).
			WithHint("delete that folder: it only measures noise, and the capture works without it")
	}
	return noise, nil
}

// Idle is a run in which the application was started on this capture's seed and
// left alone, from its checkpoint "seed" to "end". It is nil if there was none.
func (c *Capture) Idle() *Capture { return c.idle }

// Plain is a run in which this capture's seed was saved with no edit, from its
// checkpoint "seed" to "end". It is nil if no such save could be made.
func (c *Capture) Plain() *Capture { return c.plain }

// Replay is a run of the recorded input on this capture's seed, with the same
// checkpoints from "seed" on. It is nil if there was none.
func (c *Capture) Replay() *Capture { return c.replay }

// Content returns the bytes of a content object.
func (c *Capture) Content(id ID) ([]byte, error) { return c.objects.Read(id, store.MaxObject) }
