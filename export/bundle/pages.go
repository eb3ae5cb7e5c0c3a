package bundle

import (
	"bytes"
	"encoding/json"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rea/export/check"
	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/internal/parse/packed"
	"rea/redact"
)

// An envPage is what the templates know of the environment.
type envPage struct {
	*Manifest
	Tasks []*Task
	// NamingHome are the seed's files that hold the path [Home].
	NamingHome []string

	Computer, Driver, Framework, Protocol string
	ReadySeconds, SeedFiles               int

	seed     memfs.Files
	programs map[string][]byte
}

func newEnvPage(b *Bundle, seed memfs.Files) (*envPage, error) {
	programs, err := b.programs()
	manifest := b.Manifest
	manifest.GradesLayout = slices.ContainsFunc(b.Tasks, (*Task).hasLayout)
	return &envPage{
		Manifest: &manifest, Tasks: b.Tasks, NamingHome: namingHome(seed), seed: seed, SeedFiles: len(seed),
		Computer: computerName, Driver: driverName, ReadySeconds: readySeconds,
		Framework: FrameworkVersion, Protocol: protocolVersion, programs: programs,
	}, err
}

// namingHome returns the files that another home would need respelled.
func namingHome(files memfs.Files) []string {
	elsewhere := redact.New(redact.Identity{}, redact.Pair{Old: Home, New: "/"})
	names := files.Names()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	naming := make([]string, len(names))
	for i, name := range names {
		data := files[name]
		// Plain text shows the path as it is. All else that may hold it has a NUL, or is gzip.
		if name == DconfFile || !bytes.Contains(data, []byte(Home)) && bytes.IndexByte(data, 0) < 0 && !packed.IsGzip(data) {
			continue
		}
		group.Go(func() error {
			if _, report, err := elsewhere.Bytes(name, data); err == nil && len(report.Respelled) > 0 {
				naming[i] = name
			}
			return nil
		})
	}
	_ = group.Wait()
	return slices.DeleteFunc(naming, func(name string) bool { return name == "" })
}

// Module is imported under its stem, so a bare name could shadow the standard library's.
func (p *envPage) Module() string { return strings.ReplaceAll(p.Name, "-", "_") + "_app.py" }

func (p *envPage) Class() string {
	words := strings.Split(p.Name, "-")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	class := strings.Join(words, "")
	if class[0] <= '9' {
		return "App" + class
	}
	return class + "App"
}

func (p *envPage) OwnedPaths() []string { return append([]string{}, p.Paths...) }
func (p *envPage) Command() []string    { return p.Launch.Command() }
func (p *envPage) CommandLine() string  { return "sh -c " + escape.Shell(p.Command()[2]) }

// WindowMatch leaves out the instance, which follows the program's name and so its packaging.
func (p *envPage) WindowMatch() map[string]string {
	return map[string]string{"class": p.Launch.Window.Class}
}

func (p *envPage) Variables() map[string]string {
	variables := map[string]string{}
	for _, withheld := range p.Privacy.Withheld {
		variables[withheld.File] = withheld.Variable
	}
	return variables
}

// LaysOut reports whether the seed has empty folders, links or modes.
func (p *envPage) LaysOut() bool { return len(p.Seed.Names()) > 0 }

// SeedsMore reports whether a boot also writes withheld files or dconf keys.
func (p *envPage) SeedsMore() bool {
	return len(p.Privacy.Withheld)+len(p.DconfGroups) > 0
}

// Readers are the programs that data/get runs for the tasks, under names that give no task away.
func (p *envPage) Readers() (json.RawMessage, error) {
	var tasks []check.Task
	for _, task := range p.Tasks {
		tasks = append(tasks, task.Task)
	}
	return check.PythonReaders(tasks...)
}

// A verifierPage is what verify.py's template knows.
type verifierPage struct {
	*envPage
	Task     *Task
	Prompt   string
	Baseline json.RawMessage
	// NamesHome is set where a graded file holds the path [Home], at the seed or at the end.
	NamesHome bool
}

func newVerifierPage(env *envPage, task *Task, prompt string, baseline json.RawMessage) (*verifierPage, error) {
	page := &verifierPage{envPage: env, Task: task, Prompt: prompt, Baseline: baseline}
	end, err := memfs.Load(task.End)
	if err != nil {
		return nil, err
	}
	written, _ := end.Since(env.seed)
	maps.DeleteFunc(written, func(name string, _ []byte) bool { return !task.grades(name) })
	page.NamesHome = slices.ContainsFunc(env.NamingHome, task.grades) || len(namingHome(written)) > 0
	return page, nil
}

func (p *verifierPage) Checks() []check.Check { return append([]check.Check{}, p.Task.Checks...) }

// HasGuards reports whether some check passes on the seed.
func (t *Task) HasGuards() bool {
	return slices.ContainsFunc(t.Checks, func(c check.Check) bool { return !slices.Contains(t.FailingOnSeed, c.ID) })
}

// grades reports whether some check reads the file. One that names no file reads all.
func (t *Task) grades(name string) bool {
	return slices.ContainsFunc(t.Checks, func(c check.Check) bool { return c.File == "" || memfs.Under(name, c.File) || name == c.MovedTo })
}
