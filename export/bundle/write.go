package bundle

import (
	"context"
	"io/fs"
	"os"
	"path"

	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
	"rea/internal/parse/jsonfile"
)

// Write makes the folder dir, which must be missing or empty, and returns the
// names of its files. However it ends, dir holds the whole bundle or none of it.
func (b *Bundle) Write(ctx context.Context, dir string) ([]string, error) {
	files, err := b.Render(ctx)
	if err != nil {
		return nil, err
	}
	err = atomicfs.CreateDir(dir, func(root *os.Root) error {
		if err := b.fill(root, files); err != nil {
			return err
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return memfs.List(files, ".")
}

// fill writes rendered files, and the seed's folder even if the seed is empty.
func (b *Bundle) fill(root *os.Root, files fs.FS) error {
	if err := root.MkdirAll(seedFolder(b.Manifest.Name), 0o755); err != nil {
		return err
	}
	return atomicfs.WriteTree(root, ".", files)
}

// Render returns every file of the bundle but those under runs/. The same bundle gives
// the same bytes. It runs the tasks' readers, if they have any, in the sandbox.
func (b *Bundle) Render(ctx context.Context) (fs.FS, error) {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return nil, err
	}
	out := output{files: memfs.Files{}}
	idx := index{Version: formatVersion, Manifest: b.Manifest, Tasks: []indexedTask{}}
	for _, task := range b.Stored() {
		idx.Tasks = append(idx.Tasks, out.witness(task, seed))
	}
	if err := idx.validate(); err != nil {
		return nil, fault.Invalid("%w", err)
	}
	out.json(manifestFile, idx)
	out.tree(seedFolder(b.Manifest.Name), seed)

	env, err := newEnvPage(b, seed)
	if err != nil {
		return nil, err
	}
	for architecture, compressed := range env.programs {
		out.put(b.Manifest.programFile(architecture), compressed, nil)
	}
	folder := envFolder(b.Manifest.Name)
	out.page("README.md", "README.md", env)
	out.page(path.Join(folder, "env.toml"), "env.toml", env)
	out.page(path.Join(folder, "SKILL.md"), "SKILL.md", env)
	out.python(path.Join(folder, env.Module()), "app.py", env)
	out.install(&b.Manifest)
	out.json(path.Join("tasks", smokeTask+".json"), b.Manifest.smokeSteps())
	if len(b.Tasks) > 0 { // agentenv refuses an eval of no tasks.
		out.page(path.Join("evals", b.Manifest.Name+".toml"), "eval.toml", env)
	}
	prompt := Prompts(b)
	for _, task := range b.Tasks {
		baseline, err := b.Baseline(ctx, task)
		if err != nil {
			return nil, err
		}
		out.tree(path.Join(folder, check.PlainFolder), baseline.Plain)
		verifier, err := newVerifierPage(env, task, prompt(task), baseline.JSON)
		if err != nil {
			return nil, err
		}
		out.json(path.Join("tasks", task.Name+".json"), b.Manifest.taskSteps(task, prompt(task)))
		out.python(path.Join("artifacts", artifactName(task), "verify.py"), "verify.py", verifier)
	}
	return out.files, out.err
}

// An output collects files, and the first error in making one.
type output struct {
	files memfs.Files
	err   error
}

func (o *output) put(name string, data []byte, err error) {
	if o.err == nil {
		o.err = err
	}
	if len(data) > 0 {
		o.files[name] = data
	}
}

func (o *output) tree(folder string, files memfs.Files) {
	for name, data := range files {
		o.files[path.Join(folder, name)] = data
	}
}

func (o *output) json(name string, value any) {
	data, err := jsonfile.Format(value, "  ")
	o.put(name, data, err)
}

// witness writes a task's folder under witness/, and returns its entry in rea.json.
func (o *output) witness(task *Task, seed memfs.Files) indexedTask {
	folder := witnessFolder(task.Name)
	source, err := task.Format()
	o.put(path.Join(folder, taskFile), source, err)
	o.put(path.Join(folder, beforeFile), task.Before, nil)
	o.put(path.Join(folder, afterFile), task.After, nil)
	if len(task.Input) > 0 {
		o.put(path.Join(folder, inputFile), action.Format(task.Input), nil)
	}
	indexed := indexedTask{Name: task.Name, TaskRecord: task.TaskRecord, States: map[string]indexedState{}}
	for name, state := range task.States() {
		files, err := memfs.Load(state)
		o.put(name, nil, err)
		written, deleted := files.Since(seed)
		o.tree(path.Join(folder, name), written)
		indexed.States[name] = indexedState{Deleted: deleted}
	}
	return indexed
}
