// Package harbor writes a bundle's tasks as Harbor tasks: a Dockerfile with the application, the seed
// and this program, tests that grade with the Python evaluator, and the witness as the solution.
package harbor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
	"rea/internal/host/program"
)

// Options describe the tasks' image.
type Options struct {
	// Base is the image to build on. By default it is that of the captured release.
	Base string
	// Image, if set, names an image that is built from the tasks' Dockerfile beforehand, for runners that build none.
	Image string
}

// A Target is an export.Target.
type Target struct {
	base, image string
}

var imageName = regexp.MustCompile(`^[A-Za-z0-9][\w./:@-]*$`)

// New refuses a base with which no image could be built.
func New(options Options) (*Target, error) {
	if options.Base != "" && !imageName.MatchString(options.Base) {
		return nil, fault.Invalid("%q cannot name an image", options.Base).At("--base").
			WithHint("name a Debian or Ubuntu image, such as ubuntu:24.04")
	}
	if options.Image != "" && !imageName.MatchString(options.Image) {
		return nil, fault.Invalid("%q cannot name an image", options.Image).At("--image").WithHint("write it as REGISTRY/NAME:TAG")
	}
	return &Target{base: options.Base, image: options.Image}, nil
}

// Write makes dir the Harbor task of a bundle's only task, or a folder of one for each.
func (t *Target) Write(ctx context.Context, b *bundle.Bundle, dir string) (names, warnings []string, err error) {
	if len(b.Tasks) == 0 {
		return nil, nil, fault.Invalid("a Harbor task needs a prompt and checks").At("--target").WithHint("add --prompt TEXT or --task FILE")
	}
	environment, err := t.environment(b)
	if err != nil {
		return nil, nil, err
	}
	files := memfs.Files{}
	var binaries []string
	for _, task := range b.Tasks {
		own, err := environment.task(ctx, b, task)
		if err != nil {
			return nil, nil, err
		}
		folder := task.Name
		if len(b.Tasks) == 1 {
			folder = "."
		}
		for name, data := range environment.files.With(own) {
			files[path.Join(folder, name)] = data
		}
		binaries = append(binaries, path.Join(folder, "environment/rea"))
		if !hasSolution(task) {
			warnings = append(warnings, fmt.Sprintf("task %s has no solution, since no input was recorded; capture with --private or --record-input", task.Name))
		}
	}
	if !environment.rea.Static {
		warnings = append(warnings, "this rea is not static, so the base image needs a C library as new as the one it was built with; "+program.BuildHint)
	}
	err = atomicfs.CreateDir(dir, func(root *os.Root) error {
		return cmp.Or(writeFiles(root, files), writeProgram(root, binaries, environment.rea.Data), ctx.Err())
	})
	return slices.Sorted(slices.Values(append(files.Names(), binaries...))), warnings, err
}

func writeFiles(root *os.Root, files memfs.Files) error {
	if err := atomicfs.WriteTree(root, ".", files); err != nil {
		return err
	}
	for name, data := range files {
		if memfs.IsProgram(data) && !strings.Contains(name, "environment/seed/") { // layout.sh gives those their modes.
			if err := root.Chmod(name, 0o755); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeProgram puts rea at each name. The tasks share one copy where the file system allows.
func writeProgram(root *os.Root, names []string, data []byte) error {
	for i, name := range names {
		if i > 0 && root.Link(names[0], name) == nil {
			continue
		}
		if err := root.WriteFile(name, data, 0o755); err != nil {
			return err
		}
	}
	return nil
}
