package bundle

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"rea/internal/fault"
	"rea/internal/host/program"
)

// contentPath is where, under an application's address, a computer answers verify.py's requests for content.
const contentPath = "/agentenv/ext/content"

func (m *Manifest) programFile(architecture string) string {
	return path.Join(envFolder(m.Name), "rea-"+architecture+".gz")
}

// ProgramFiles are the names under which a bundle may hold a compressed rea.
func (m *Manifest) ProgramFiles() (names []string) {
	for _, architecture := range architectures {
		names = append(names, m.programFile(architecture))
	}
	return names
}

// NeedsProgram reports whether some task has a check that Python cannot grade without rea.
func (b *Bundle) NeedsProgram() bool {
	return slices.ContainsFunc(b.Tasks, func(task *Task) bool { return task.NeedsProgram() })
}

// programs reads a bundle's copies of rea. They are only ever written out again, and never run.
func (r *reader) programs(m *Manifest) (map[string][]byte, error) {
	programs := map[string][]byte{}
	for _, architecture := range architectures {
		data, err := r.file(m.programFile(architecture))
		if err == nil {
			programs[architecture] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return programs, nil
}

// programs returns the compressed copies of rea that the bundle is to hold, by architecture.
func (b *Bundle) programs() (map[string][]byte, error) {
	programs := map[string][]byte{}
	if !b.NeedsProgram() {
		return programs, nil
	}
	maps.Copy(programs, b.held)
	own, err := program.Running()
	if own == nil && err == nil && len(programs)+len(b.Programs) == 0 {
		own, err = program.Find()
	}
	if err != nil {
		return nil, err
	}
	// The checks were proven by this rea, so the copies of another build must go.
	if own != nil && !bytes.Equal(programs[own.Architecture], own.Compressed()) {
		programs = map[string][]byte{own.Architecture: own.Compressed()}
	}
	for _, given := range b.Programs {
		programs[given.Architecture] = given.Compressed()
	}
	if d := b.Manifest.Install.Download; d != nil && d.Architecture != "" {
		maps.DeleteFunc(programs, func(architecture string, _ []byte) bool { return architecture != d.Architecture })
		if len(programs) == 0 {
			return nil, fault.Invalid("the application's download is for %s, and this rea is not", d.Architecture).At("--program").
				WithHint("add a rea for %s with --program FILE; %s", d.Architecture, program.BuildHint)
		}
	}
	return programs, nil
}

func (p *envPage) HoldsProgram() bool       { return len(p.programs) > 0 }
func (p *envPage) ContentExtension() string { return program.Extension }
func (p *envPage) ContentPath() string      { return contentPath }

// Architectures are those that the bundle can run on.
func (p *envPage) Architectures() []string {
	if p.HoldsProgram() {
		return slices.Sorted(maps.Keys(p.programs))
	}
	if d := p.Install.Download; d != nil && d.Architecture != "" {
		return []string{d.Architecture}
	}
	return architectures
}
