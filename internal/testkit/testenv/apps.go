package testenv

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// An App is one real application's task in testdata: its starting home, its
// demonstration, and labelled end states.
type App struct {
	Name, Dir    string
	Package      string   `json:"package"`
	DesktopEntry string   `json:"desktop_entry"`
	Executable   string   `json:"executable"`
	Arguments    []string `json:"arguments"`
	WindowClass  string   `json:"window_class"`
	// Home names the folder that holds start and plain, where several tasks share them.
	Home string `json:"home"`
	Task struct {
		Name, Prompt, Answer string
		Infeasible           bool
	}
	Labels map[string]Label
}

// A Label says whether an end state is right, and how it was made.
type Label struct {
	Right               bool                   `json:"right"`
	How                 string                 `json:"how"`
	Deleted             []string               `json:"deleted"`
	Reply               string                 `json:"reply"`
	Modes               map[string]layout.Mode `json:"modes"`
	PublishedChecksPass *bool                  `json:"published_checks_pass"`
}

// Apps loads every application of a set: "apps", "field" or "office".
func Apps(set string) []App {
	var apps []App
	for _, file := range Must(filepath.Glob(Path("testdata", set, "*", "app.json"))) {
		apps = append(apps, LoadApp(set, filepath.Base(filepath.Dir(file))))
	}
	return apps
}

// LoadApp loads testdata/SET/NAME.
func LoadApp(set, name string) App {
	app := App{Name: name, Dir: Path("testdata", set, name)}
	for file, into := range map[string]any{"app.json": &app, "task.json": &app.Task, "states/labels.json": &app.Labels} {
		if err := json.Unmarshal(Must(os.ReadFile(app.Path(file))), into); err != nil {
			panic(err)
		}
	}
	return app
}

// Path names a file in the application's folder.
func (a App) Path(name string) string { return filepath.Join(a.Dir, name) }

// Files reads a folder of the application's, such as "start".
func (a App) Files(folder string) memfs.Files { return Must(memfs.Load(os.DirFS(a.Path(folder)))) }

// Seed is the home that the labelled states start from.
func (a App) Seed() memfs.Files {
	if _, err := os.Stat(a.Path("seed")); err == nil {
		return a.Files("seed")
	}
	return a.Files(filepath.Join(a.Home, "start"))
}

// Plain is the seed after a save with no edit, or nil if none was recorded.
func (a App) Plain() fs.FS {
	for _, folder := range []string{filepath.Join(a.Home, "plain"), "states/wrong-no-edit"} {
		if _, err := os.Stat(a.Path(folder)); err == nil {
			return a.Seed().With(a.Files(folder))
		}
	}
	return nil
}

// States names the labelled end states, in order.
func (a App) States() []string { return slices.Sorted(maps.Keys(a.Labels)) }

// State lays a labelled end state over a seed, to give a whole home.
func (a App) State(seed memfs.Files, name string) memfs.Files {
	label := a.Labels[name]
	home := seed.With(nil, label.Deleted...)
	if _, err := os.Stat(a.Path("states/" + name)); err == nil {
		maps.Copy(home, a.Files("states/"+name))
	}
	if label.Modes != nil {
		home[layout.File] = layout.Layout{Modes: label.Modes}.Bytes()
	}
	return home
}
