package builder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/capture"
	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/fault"
)

type filesInput struct {
	computerID
	Directory string `json:"directory" jsonschema:"A folder that stands for the whole home: its Documents/a.txt becomes ~/Documents/a.txt. It is only read"`
}

func (m *machine) addFiles(c *call, in filesInput) (any, error) {
	if m.source.Kind == fromBundle {
		return nil, fault.Invalid("a bundle computer's files are its seed").WithHint(`start a computer of kind "request"`)
	}
	if m.capturing() {
		return nil, fault.Invalid("the application already has its home").WithHint("call stop_build_capture, add the files, and capture again")
	}
	entries, err := os.ReadDir(in.Directory)
	if err != nil {
		return nil, fault.Invalid("%w", err).At("directory").WithHint("name a folder that holds the starting files")
	}
	names := []string{}
	for _, entry := range entries {
		names = append(names, "~/"+entry.Name())
	}
	m.home = os.DirFS(in.Directory)
	c.next = `Call start_build_capture. An argument such as "~/Documents/a.txt" opens that file at every launch.`
	return map[string]any{"home": names}, nil
}

type captureInput struct {
	computerID
	Arguments  []string `json:"arguments,omitempty" jsonschema:"Up to 32 arguments for the application, such as ~/Documents/a.txt. The bundle launches with them too"`
	StatePaths []string `json:"state_paths,omitempty" jsonschema:"Up to 16 paths in the home that belong to the task, such as ~/Documents, where that cannot be inferred"`
}

func (*captureInput) refine(schema *jsonschema.Schema) {
	schema.Properties["arguments"].MaxItems, schema.Properties["state_paths"].MaxItems = new(32), new(16)
}

func (m *machine) startCapture(c *call, in captureInput) (any, error) {
	if m.capturing() {
		return nil, fault.Invalid("a capture is already running").WithHint("call stop_build_capture first")
	}
	if m.witness != nil && m.witness.UnderWay() {
		return nil, fault.Invalid("a witness is under way on this computer").WithHint("finish its stages, or start another computer")
	}
	c.progress("opening the application")
	started, err := startTake(m.life, c, m.captureOptions(in))
	if err != nil {
		return nil, err
	}
	err = m.dropTake()
	if m.take = started; m.computer == nil {
		err = errors.Join(err, m.closeDesk())
	}
	if err != nil {
		return nil, err
	}
	frame, err := started.desk.look(c, nil)
	c.next = `Bring the application to the state in which the task starts, save, and mark the checkpoint "seed".`
	return map[string]any{"home": sandbox.Home, "frame": frame}, err
}

func (m *machine) captureOptions(in captureInput) capture.Options {
	options := capture.Options{DesktopEntry: m.source.DesktopEntry, Arguments: in.Arguments, Home: m.home}
	for _, path := range in.StatePaths {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
			path = "~/" + path
		}
		options.StatePaths = append(options.StatePaths, path)
	}
	if m.source.Electron && !slices.Contains(in.Arguments, "--no-sandbox") {
		options.Arguments = append(options.Arguments, "--no-sandbox")
	}
	if m.bundle != nil {
		options.Home, options.DesktopEntry = m.bundle.Seed, m.bundle.Manifest.Application.DesktopEntry
		if len(in.Arguments) == 0 || options.DesktopEntry == "" {
			options.Argv = slices.Concat(m.bundle.Manifest.LocalLaunch().Argv, in.Arguments)
		}
	}
	return options
}

type markInput struct {
	computerID
	Name string `json:"name" jsonschema:"seed, end, end-TASK for one task of several, near-TASK for a saved state that must fail, or pre-sign-in and post-sign-in around a sign-in"`
}

func (*markInput) refine(schema *jsonschema.Schema) {
	schema.Properties["name"].Pattern = `^[a-z0-9][a-z0-9._-]{0,62}$`
}

func (m *machine) mark(c *call, in markInput) (any, error) {
	t, err := m.runningTake()
	if err != nil {
		return nil, err
	}
	if err := t.ended(); err != nil {
		return nil, err
	}
	if in.Name == evidence.CheckpointSeed {
		return t.markSeed(c)
	}
	c.progress("waiting for the files to settle")
	if err := t.session.Settle(c); err != nil {
		return nil, err
	}
	summary, err := t.session.Checkpoint(c, in.Name)
	if err != nil {
		return nil, err
	}
	if t.demonstrated = t.seeded; evidence.IsEnd(in.Name) {
		c.next = "If changed_files has the file that you saved, call stop_build_capture, or go on to another task's end."
		if !t.seeded {
			c.notes.add(`there is no checkpoint "seed", so your input was not recorded and the task will have no witness`)
		}
	}
	return summary, nil
}

func (t *take) markSeed(c *call) (any, error) {
	c.progress("restarting the application on the seed")
	summary, err := t.session.Checkpoint(c, evidence.CheckpointSeed)
	if err != nil {
		return nil, err
	}
	t.seeded = true
	// A fresh computer has its pointer in the middle, and a click with no point must mean the same there.
	if err := t.desk.driver.Reset(); err != nil {
		return nil, err
	}
	frame, err := t.desk.look(c, nil)
	c.next = `The application has restarted, and this is the screen that every agent will start on. Do the task, save, and mark "end".`
	return struct {
		capture.Summary
		Frame map[string]any `json:"frame"`
	}{summary, frame}, err
}
