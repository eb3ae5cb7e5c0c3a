package builder

import (
	"errors"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/capture"
	"rea/computer"
	"rea/computer/witness"
	"rea/export/bundle"
	"rea/internal/fault"
)

type startInput struct {
	Source     source             `json:"source" jsonschema:"{kind: request, desktop_entry, install} or {kind: bundle, path}"`
	Screenshot *screenshotOptions `json:"screenshot,omitempty" jsonschema:"How to take the first screenshot"`
}

type source struct {
	Kind string `json:"kind" jsonschema:"request or bundle"`

	DesktopEntry string   `json:"desktop_entry,omitempty" jsonschema:"request: an id from /usr/share/applications, or the path of a .desktop file"`
	Install      *install `json:"install,omitempty" jsonschema:"request: how the bundle's computer gets the application. Nothing is installed on this machine"`
	WindowClass  string   `json:"window_class,omitempty" jsonschema:"request: the main window's WM_CLASS, if another is taken for it"`
	Electron     bool     `json:"electron,omitempty" jsonschema:"request: launch with --no-sandbox, if Electron is not recognised"`

	Path     string            `json:"path,omitempty" jsonschema:"bundle: its folder"`
	Settings map[string]string `json:"settings,omitempty" jsonschema:"bundle: each withheld file in base64, by its variable; by default the server's environment gives them"`
}

const fromRequest, fromBundle = "request", "bundle"

var sourceKinds = map[string]shape{
	fromRequest: {[]string{"kind", "desktop_entry", "install"}, []string{"window_class", "electron"}},
	fromBundle:  {[]string{"kind", "path"}, []string{"settings"}},
}

func (*startInput) refine(schema *jsonschema.Schema) {
	fields := schema.Properties["source"].Properties
	fields["kind"].Enum = enum(fromRequest, fromBundle)
	refineInstall(fields["install"])
}

func (s *server) start(c *call, in startInput) (any, error) {
	if err := sourceKinds[in.Source.Kind].admit(in.Source, "source", "a source of kind "+in.Source.Kind); err != nil {
		return nil, err
	}
	m := s.newMachine(in.Source)
	result, err := m.start(c, in.Screenshot)
	// A client that has given up will never learn the id with which to close the computer.
	if err != nil || c.Err() != nil {
		return nil, errors.Join(err, c.Err(), m.close())
	}
	s.keep(m)
	return result, nil
}

func (m *machine) start(c *call, screenshot *screenshotOptions) (map[string]any, error) {
	result := map[string]any{"computer_id": m.id, "kind": m.source.Kind}
	open := m.admitRequest
	if m.source.Kind == fromBundle {
		open = m.boot
	}
	if err := open(c, result); err != nil {
		return nil, err
	}
	d, err := m.screen(c)
	if err != nil {
		return nil, err
	}
	result["frame"], err = d.look(c, screenshot)
	return result, err
}

func (m *machine) admitRequest(c *call, _ map[string]any) error {
	how := m.source.Install
	if err := how.admit(); err != nil {
		return err
	}
	if err := capture.Installed(m.source.DesktopEntry); err != nil {
		return how.missing(err)
	}
	c.next = "The desktop is empty. add_build_files gives it starting files; start_build_capture opens the application."
	return nil
}

func (m *machine) boot(c *call, result map[string]any) (err error) {
	if m.bundle, err = bundle.Open(m.source.Path); err != nil {
		return err
	}
	variables := []string{}
	for _, withheld := range m.bundle.Manifest.Privacy.Withheld {
		variables = append(variables, withheld.Variable)
	}
	for _, name := range slices.Sorted(maps.Keys(m.source.Settings)) {
		if !slices.Contains(variables, name) {
			return fault.Invalid("the bundle has no setting %q", name).At("source.settings").WithHint("its settings are %q", variables)
		}
	}
	c.progress("booting the bundle")
	if m.computer, err = computer.Boot(c, m.bundle, computer.Options{Settings: m.source.Settings, Warn: c.notes.add}); err != nil {
		return err
	}
	if m.desk, err = openDesk(m.computer); err != nil {
		return err
	}
	m.witness = witness.NewLive(m.computer)

	tasks, prompt := []map[string]string{}, bundle.Prompts(m.bundle)
	for _, task := range m.bundle.Tasks {
		tasks = append(tasks, map[string]string{"name": task.Name, "prompt": prompt(task)})
	}
	result["environment"], result["tasks"] = m.bundle.Manifest.Name, tasks
	c.next = `Before any input, call check_build_task with stage "seed" and a new directory.`
	return m.desk.rest(c)
}
