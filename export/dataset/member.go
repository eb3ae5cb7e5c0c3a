package dataset

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/parse/limit"
)

// maxBundleBytes bounds what is read of one bundle.
const maxBundleBytes = 4 << 30

// bundleParts are the entries at a bundle's root that are published.
var bundleParts = []string{"README.md", "rea.json", "artifacts", "envs", "evals", "tasks", "witness"}

// A member is a bundle in a dataset.
type member struct {
	*bundle.Bundle
	// Name is the environment's, with a number if an earlier bundle has it too.
	Name   string
	Title  string
	Folder string
	// Packed is set where the dataset holds Folder as a tar file.
	Packed bool
}

func (d *dataset) add(ctx context.Context, whole *bundle.Bundle, several bool) (err error) {
	b := whole
	if d.Approved {
		if b, err = d.approvedPart(whole); err != nil || len(b.Tasks) == 0 {
			return err
		}
	}
	m := &member{Bundle: b, Name: b.Manifest.Name, Title: cmp.Or(b.Manifest.Application.Title, b.Manifest.Name), Folder: "bundle"}
	for n := 2; slices.ContainsFunc(d.Bundles, func(other *member) bool { return other.Name == m.Name }); n++ {
		m.Name = fmt.Sprint(b.Manifest.Name, "-", n)
	}
	prefix := ""
	if several {
		m.Folder, prefix = path.Join("bundles", m.Name), m.Name+"_"
	}
	d.Bundles = append(d.Bundles, m)
	if b == whole {
		err = d.copyBundle(m)
	} else {
		err = d.renderBundle(ctx, m)
	}
	if err != nil {
		return fmt.Errorf("in %s: %w", b.Dir, err)
	}
	d.markPacked(m)
	for _, task := range b.Tasks {
		e, err := d.entry(m, task, prefix+task.Name+"_")
		if err != nil {
			return fmt.Errorf("task %q: %w", task.Name, err)
		}
		d.Tasks = append(d.Tasks, e)
	}
	return nil
}

// copyBundle copies the bundle as it is on disk, so that a README that was
// edited by hand is kept.
func (d *dataset) copyBundle(m *member) error {
	root, err := os.OpenRoot(m.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	budget := maxBundleBytes
	return fs.WalkDir(root.FS(), ".", func(name string, file fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case !published(m, name):
			if name != "runs" {
				d.warn("%s is no part of a bundle, and was left out", path.Join(m.Dir, name))
			}
			return skip(file)
		case file.IsDir():
			return nil
		case !file.Type().IsRegular():
			return fault.Invalid("%q is a link or a special file", name).WithHint("remove it: a bundle holds only files and folders")
		}
		data, err := limit.ReadFile(root.FS(), name, limit.Policy{})
		if budget -= len(data); budget < 0 {
			return fault.Invalid("the bundle is larger than %d GiB", maxBundleBytes>>30)
		}
		d.files[path.Join(m.Folder, name)] = data
		return err
	})
}

// published leaves out what a person or a tool has put beside the bundle's own files.
func published(m *member, name string) bool {
	folder, base := path.Split(name)
	switch {
	case folder == "":
		return slices.Contains(bundleParts, base)
	case folder == "envs/"+m.Manifest.Name+"/", path.Dir(path.Dir(name)) == "artifacts":
		// Compiled Python records where its source was.
		return base != "__pycache__" && base[0] != '.'
	}
	return true
}

func skip(file fs.DirEntry) error {
	if file.IsDir() {
		return fs.SkipDir
	}
	return nil
}
